#include <array>

#include "kernels/kernels.hpp"
#include "ops/fused/fused.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {
namespace {

Tensor sum_rows(std::span<const kernels::Term> terms, std::int64_t rows,
                kernels::Finish finish = {}) {
  auto y = fresh({rows, terms[0].rows.width});
  kernels::sum(terms, finish, view(y));
  return y;
}

Tensor gradient_of_sum(const Tensor& y, const Tensor& dy, kernels::Finish finish) {
  if (finish.activation == Activation::none && finish.dropout == 0) return dy;
  auto dsum = fresh(y.sizes());
  kernels::finish_back(view(y), view(dy), finish, view(dsum), false);
  return dsum;
}

// Calls visit(row, entry, sum, slope): own[row] + theirs[read], and the slope of the leaky ReLU
// there.
void for_scores(const Scores& scores, kernels::Links links, const auto& visit) {
  const float* own = data(scores.own);
  const float* theirs = data(scores.theirs);
  for (std::int64_t r = 0, rows = scores.own.size(0); r < rows; ++r) {
    for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
      const float sum = own[r] + theirs[links.index[e]];
      visit(r, e, sum, sum > 0 ? 1 : kLeakySlope);
    }
  }
}

}  // namespace

Tensor Fused::combine(const std::vector<Term>& terms, Activation activation,
                      const Dropout& dropout) const {
  kernels::Finish finish{activation, static_cast<float>(dropout.rate)};
  if (dropout.rate > 0) finish.key = *dropout.key.data_ptr<int>() + dropout.site;
  std::vector<Tensor> inputs;
  std::vector<kernels::Term> views;
  for (const auto& [rows, links] : terms) {
    inputs.push_back(rows.contiguous());
    views.push_back({view(inputs.back()), view(links)});
  }
  const auto rows = terms[0].links != nullptr ? terms[0].links->rows() : inputs[0].size(0);
  const auto y = sum_rows(views, rows, finish);
  return record(std::move(inputs), y, [=](const Tensor& dy, Gradients& d) {
    Tensor dsum;
    for (std::size_t i = 0; i < views.size(); ++i) {
      if (!d.wanted(i)) continue;
      if (views[i].links.offsets == nullptr && views[i].rows.stride != 0) {
        const auto [dx, add] = d.target(i);
        kernels::finish_back(view(y), view(dy), finish, view(dx), add);
        continue;
      }
      if (!dsum.defined()) dsum = gradient_of_sum(y, dy, finish);
      if (views[i].links.offsets != nullptr) {
        kernels::scatter_add(view(dsum), views[i].links, view(d.sum(i)));
      } else {
        kernels::add_column_sums(view(dsum), data(d.sum(i)));
      }
    }
  });
}

Attended Fused::attend(const Scores& scores, const Tensor& values, const Links& links,
                       Activation activation) const {
  const auto reads = view(&links);
  const auto rows = links.rows();
  const auto weights = zeroed({links.entries()});
  float* const weight = data(weights);
  if (scores.queries.defined()) {
    kernels::link_dots(view(scores.queries), view(values), reads, weight);
  } else {
    for_scores(scores, reads,
               [&](auto, auto e, float sum, float slope) { weight[e] = sum * slope; });
  }
  kernels::softmax(reads, rows, weight);
  const auto weighted_sum = [=](const Tensor& by, kernels::Finish finish) {
    return sum_rows(std::array{kernels::Term{view(values), reads.weighted(data(by))}}, rows,
                    finish);
  };
  const auto y = weighted_sum(weights, {activation});

  enum Place { kValues, kOwn, kTheirs, kQueries };
  const auto backward = [=](const Tensor& dy, Gradients& d) {
    const auto dsum = gradient_of_sum(y, dy, {activation});
    const auto dscores = fresh(weights.sizes());
    float* const dscore = data(dscores);
    kernels::link_dots(view(dsum), view(values), reads, dscore);
    kernels::softmax_back(reads, rows, weight, dscore);
    kernels::scatter_add(view(dsum), reads.weighted(weight), view(d.sum(kValues)));
    if (scores.queries.defined()) {
      kernels::scatter_add(view(scores.queries), reads.weighted(dscore), view(d.sum(kValues)));
      d.give(kQueries, weighted_sum(dscores, {}));
      return;
    }
    float* const down = data(d.sum(kOwn));
    float* const dtheirs = data(d.sum(kTheirs));
    for_scores(scores, reads, [&](auto r, auto e, float, float slope) {
      down[r] += slope * dscore[e];
      dtheirs[reads.index[e]] += slope * dscore[e];
    });
  };
  return {record({values, scores.own, scores.theirs, scores.queries}, y, backward), weights};
}

Tensor Fused::maximum(const Tensor& x, const Links& links) const {
  const auto reads = view(&links);
  const auto y = fresh({links.rows(), x.size(1)});
  kernels::maximum(view(x), reads, view(y));
  return record({x}, y, [=](const Tensor& dy, Gradients& d) {
    kernels::maximum_back(view(x), reads, view(y), view(dy), view(d.sum(0)));
  });
}

Tensor Fused::histogram(const Tensor& x, const Links& links) const {
  const auto reads = view(&links);
  const auto y = fresh({links.rows(), std::ssize(kBumps) * x.size(1)});
  kernels::histogram(view(x), reads, view(y));
  return record({x}, y, [=](const Tensor& dy, Gradients& d) {
    kernels::histogram_back(view(x), reads, view(dy), view(d.sum(0)));
  });
}

}  // namespace mogat::ops
