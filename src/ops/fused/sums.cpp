#include "ops/fused/fused.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {
namespace {

Tensor gradient_of_sum(const kernels::Kernels* run, const Tensor& y, const Tensor& dy,
                       kernels::Finish finish) {
  if (finish.activation == Activation::none && finish.dropout == 0) return dy;
  auto dsum = fresh(y.sizes());
  run->finish_back(view(y), view(dy), finish, view(dsum), false);
  return dsum;
}

}  // namespace

Tensor Fused::combine(const std::vector<Term>& terms, Activation activation,
                      const Dropout& dropout) const {
  // The key belongs to the step, which outlives its backward pass.
  const kernels::Finish finish{activation, static_cast<float>(dropout.rate),
                               dropout.rate > 0 ? dropout.key.data_ptr<int>() : nullptr,
                               dropout.site};
  std::vector<Tensor> inputs;
  kernels::Terms views;
  for (const auto& [rows, links] : terms) {
    inputs.push_back(rows.contiguous());
    views.each.at(views.count++) = {view(inputs.back()), view(links)};
  }
  const auto rows = terms[0].links != nullptr ? terms[0].links->rows() : inputs[0].size(0);
  const auto y = fresh({rows, views.each[0].rows.width});
  run_->sum(views, finish, view(y));
  return record(std::move(inputs), y, [=, this](const Tensor& dy, Gradients& d) {
    Tensor dsum;
    for (std::size_t i = 0; i < views.count; ++i) {
      if (!d.wanted(i)) continue;
      const auto& term = views.each[i];
      if (term.links.offsets == nullptr && term.rows.stride != 0) {
        const auto [dx, add] = d.target(i);
        run_->finish_back(view(y), view(dy), finish, view(dx), add);
        continue;
      }
      if (!dsum.defined()) dsum = gradient_of_sum(run_, y, dy, finish);
      if (term.links.offsets != nullptr) {
        run_->scatter_add(view(dsum), term.links, view(d.sum(i)));
      } else {
        run_->add_column_sums(kernels::Matrix::of(view(dsum)), data(d.sum(i)));
      }
    }
  });
}

Attended Fused::attend(const Scores& scores, const Tensor& values, const Links& links,
                       Activation activation) const {
  const auto reads = view(&links);
  const bool by_query = scores.queries.defined();
  const kernels::Scores<const float> sums{data(scores.own), data(scores.theirs)};
  const auto weights = fresh({reads.entries});
  if (by_query) run_->link_dots(view(scores.queries), view(values), reads, data(weights));
  run_->softmax(sums, reads, data(weights));
  const auto weighted_sum = [=, this](const Tensor& by, kernels::Finish finish) {
    auto total = fresh({reads.rows, values.size(1)});
    run_->sum({{kernels::Term{view(values), reads.weighted(data(by))}}, 1}, finish, view(total));
    return total;
  };
  const auto y = weighted_sum(weights, {activation});

  enum Place { kValues, kOwn, kTheirs, kQueries };
  const auto backward = [=, this](const Tensor& dy, Gradients& d) {
    const auto dsum = gradient_of_sum(run_, y, dy, {activation});
    const auto dscores = fresh(weights.sizes());
    const auto dvalues = view(d.sum(kValues));
    kernels::Scores<float> dsums;
    if (!by_query) dsums = {data(d.sum(kOwn)), data(d.sum(kTheirs))};
    run_->link_dots(view(dsum), view(values), reads, data(dscores));
    run_->softmax_back(sums, reads, data(weights), data(dscores), dsums);
    run_->scatter_add(view(dsum), reads.weighted(data(weights)), dvalues);
    if (!by_query) return;
    run_->scatter_add(view(scores.queries), reads.weighted(data(dscores)), dvalues);
    d.give(kQueries, weighted_sum(dscores, {}));
  };
  return {record({values, scores.own, scores.theirs, scores.queries}, y, backward), weights};
}

Tensor Fused::maximum(const Tensor& x, const Links& links) const {
  const auto reads = view(&links);
  const auto y = fresh({links.rows(), x.size(1)});
  run_->maximum(view(x), reads, view(y));
  return record({x}, y, [=, this](const Tensor& dy, Gradients& d) {
    run_->maximum_back(view(x), reads, view(y), view(dy), view(d.sum(0)));
  });
}

Tensor Fused::histogram(const Tensor& x, const Links& links) const {
  const auto reads = view(&links);
  const auto y = fresh({links.rows(), std::ssize(kBumps) * x.size(1)});
  run_->histogram(view(x), reads, view(y));
  return record({x}, y, [=, this](const Tensor& dy, Gradients& d) {
    run_->histogram_back(view(x), reads, view(dy), view(d.sum(0)));
  });
}

}  // namespace mogat::ops
