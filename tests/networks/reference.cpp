#include "tests/networks/reference.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <ranges>

namespace mogat::reference {
namespace {

using Vector = at::Tensor;
using Vectors = std::vector<Vector>;
using Name = const std::string&;

Vector zeros(std::int64_t width) { return at::zeros({width}, at::kDouble); }
Vector vector_of(const auto& values) {
  return at::tensor(std::vector<double>(values.begin(), values.end()));
}
Vector leaky(const Vector& x) { return at::leaky_relu(x, 0.01); }
Vector sum(const Vectors& terms, std::int64_t width) {
  return terms.empty() ? zeros(width) : at::stack(terms).sum(0);
}
Vectors each(Vectors items, const auto& function) {
  for (auto& item : items) item = function(item);
  return items;
}
Vectors relu(const Vectors& items) {
  return each(items, [](const Vector& x) { return x.relu(); });
}
std::string numbered(Name name, int k) { return name + "." + std::to_string(k) + "."; }

struct Graph {
  struct Edge {
    int from, to;
    Vector features;
  };

  explicit Graph(const Molecule& molecule) : size(static_cast<int>(molecule.atoms.size())) {
    for (const auto& atom : molecule.atoms) x.push_back(vector_of(atom.features()));
    for (const auto& [u, v, type] : molecule.bonds) {
      edges.push_back({u, v, vector_of(type.features())});
      edges.push_back({v, u, vector_of(type.features())});
    }
  }

  // message(edge, its number) for each edge into v.
  Vectors into(int v, const auto& message) const {
    Vectors result;
    for (std::size_t e = 0; e < edges.size(); ++e) {
      if (edges[e].to == v) result.push_back(message(edges[e], e));
    }
    return result;
  }
  Vectors for_atoms(const auto& state) const {
    Vectors result(size);
    for (int v = 0; v < size; ++v) result[v] = state(v);
    return result;
  }

  // [u][v], with distances by Floyd and Warshall.
  std::vector<Vectors> pair_features() const {
    std::vector distance(size, std::vector(size, 99));
    std::vector pairs(size, Vectors(size, zeros(kBondFeatures)));
    for (int v = 0; v < size; ++v) distance[v][v] = 0;
    for (const auto& [u, v, features] : edges) {
      distance[u][v] = 1;
      pairs[u][v] = features;
    }
    for (int via = 0; via < size; ++via) {
      for (auto& from : distance) {
        for (int v = 0; v < size; ++v) from[v] = std::min(from[v], from[via] + distance[via][v]);
      }
    }
    const auto limits = vector_of(std::array{1, 2, 3, 4, 5, 6, 7});
    for (int u = 0; u < size; ++u) {
      for (int v = 0; v < size; ++v)
        pairs[u][v] = at::cat({pairs[u][v], (limits >= distance[u][v]).to(at::kDouble)});
    }
    return pairs;
  }

  int size;
  Vectors x;
  std::vector<Edge> edges;
};

class Textbook {
 public:
  Textbook(const Config& config, const Weights& weights, bool training)
      : config_(config),
        weights_(weights),
        training_(training),
        width_(config.integer("width")),
        layers_(config.integer("layers")) {}

  Vector attentive(const Graph& graph, bool every_order) {
    auto h = each(graph.x, [&](const Vector& x) { return leaky(lin("rounds.embed.", x)); });
    Vectors orders;
    Vectors attention;
    for (int k = 0; k < layers_; ++k) {
      h = graph.for_atoms([&](int v) {
        const auto messages = graph.into(v, [&](const Graph::Edge& edge, auto) {
          return k > 0
                     ? h[edge.from].relu()
                     : leaky(lin("rounds.message.", at::cat({graph.x[edge.from], edge.features})));
        });
        return attend(numbered("rounds", k), k > 0 ? h[v].relu() : h[v], messages, h[v]);
      });
      if (!every_order && k + 1 < layers_) continue;
      auto g = sum(relu(h), width_);
      for (int step = 0; step < config_.integer("readout_steps"); ++step) {
        g = attend(numbered("readouts", every_order ? k : 0), g.relu(), relu(h), g);
      }
      orders.push_back(g);
      attention.push_back(last_weights_);
    }
    if (!every_order) return lin("head.", orders[0]);
    const auto all = at::stack(orders);
    const auto a = each(
        orders, [&](const Vector& g) { return (times(all, g) / std::sqrt(width_)).softmax(0); });
    const auto w = at::stack(a).mean(0);
    last_weights_ = at::stack(attention, 1).mv(w);
    return lin("head.", times(all.t(), w));
  }

  Vectors hybrid(const std::vector<Graph>& graphs, const Molecules& molecules) {
    auto predicted = gcn(graphs);
    for (std::size_t m = 0; m < molecules.size(); ++m) {
      const auto z = (vector_of(molecules[m]->descriptors) - weights_.at("descriptors.mean")) /
                     weights_.at("descriptors.deviation");
      const auto hidden = lin("descriptors.hidden.", z.clamp(-5, 5)).relu();
      predicted[m] = predicted[m] + lin("descriptors.head.", hidden);
    }
    return predicted;
  }

  Vectors gcn(const std::vector<Graph>& graphs) {
    auto h = graphs | std::views::transform(&Graph::x) | std::ranges::to<std::vector>();
    for (int k = 0; k < layers_; ++k) {
      const auto name = numbered("layers", k);
      for (std::size_t m = 0; m < graphs.size(); ++m) {
        h[m] = graphs[m].for_atoms([&](int v) {
          const auto around =
              graphs[m].into(v, [&](const Graph::Edge& edge, auto) { return h[m][edge.from]; });
          return lin(name + "convolve.", h[m][v] + sum(around, h[m][v].size(0))).relu() +
                 lin(name + "residual.", h[m][v]).relu();
        });
      }
      normalise(name + "norm.", h);
    }
    std::vector<Vectors> hidden(1);
    for (const auto& atoms : h) {
      const auto gated =
          each(atoms, [&](const Vector& x) { return lin("gate.", x).sigmoid() * x; });
      hidden[0].push_back(
          lin("hidden.", at::cat({sum(gated, width_), at::stack(atoms).amax(0)})).relu());
    }
    normalise("norm.", hidden);
    return each(hidden[0], [&](const Vector& x) { return lin("head.", x); });
  }

  Vectors weave(const std::vector<Graph>& graphs) {
    std::vector<Vectors> wide;
    for (const auto& graph : graphs) {
      auto a = graph.x;
      auto p = graph.pair_features();
      for (int k = 0; k < layers_; ++k) {
        const auto name = numbered("atoms", k);
        const auto next = graph.for_atoms([&](int v) {
          const auto partners =
              graph.for_atoms([&](int u) { return lin(name + "partner.", p[u][v]).relu(); });
          return lin(name + "update.",
                     at::cat({lin(name + "own.", a[v]).relu(), sum(partners, width_)}))
              .relu();
        });
        if (k + 1 < layers_) weave_pairs(numbered("pairs", k), a, p);
        a = next;
      }
      wide.push_back(each(a, [&](const Vector& x) { return lin("widen.", x).tanh(); }));
    }
    normalise("norm.", wide);
    const auto centres = vector_of(
        std::array{-1.645, -1.08, -.739, -.468, -.228, 0., .228, .468, .739, 1.08, 1.645});
    const auto widths =
        vector_of(std::array{.283, .17, .134, .118, .114, .114, .114, .118, .134, .17, .283});
    Vectors predicted;
    for (const auto& atoms : wide) {
      const auto bins = each(atoms, [&](const Vector& x) {
        const auto heights =
            (((x - centres.unsqueeze(1)) / widths.unsqueeze(1)).square() / -2).exp();
        return (heights / heights.sum(0)).flatten();
      });
      predicted.push_back(lin("head.", lin("gather.", sum(bins, 0)).tanh()));
    }
    return predicted;
  }

  Vector mpnn(const Graph& graph) {
    auto h = each(graph.x, [&](const Vector& x) { return lin("embed.", x).relu(); });
    Vectors matrices;
    for (const auto& edge : graph.edges) {
      matrices.push_back(
          lin("edge_matrix.", lin("edge_hidden.", edge.features).relu()).view({width_, width_}));
    }
    for (int k = 0; k < layers_; ++k) {
      h = graph.for_atoms([&](int v) {
        const auto messages = graph.into(
            v, [&](const Graph::Edge& edge, auto e) { return times(matrices[e], h[edge.from]); });
        return gru("gru.", (sum(messages, width_) + weights_.at("message.bias")).relu(), h[v]);
      });
    }
    auto x = zeros(2 * width_);
    Vectors hidden(3, zeros(width_));
    Vectors cell(3, zeros(width_));
    for (int step = 0; step < config_.integer("readout_steps"); ++step) {
      for (int k = 0; k < 3; ++k) {
        const auto gates = lin(numbered("set2set", k), at::cat({x, hidden[k]})).chunk(4);
        cell[k] = gates[1].sigmoid() * cell[k] + gates[0].sigmoid() * gates[3].tanh();
        x = hidden[k] = gates[2].sigmoid() * cell[k].tanh();
      }
      x = at::cat({x, times(at::stack(h, 1), times(at::stack(h), x).softmax(0))});
    }
    return lin("head.", lin("hidden.", x).relu());
  }

  Vector dmpnn(const Graph& graph) {
    Vectors input;
    for (const auto& edge : graph.edges)
      input.push_back(lin("input.", at::cat({graph.x[edge.from], edge.features})));
    auto h = relu(input);
    for (int k = 1; k < layers_; ++k) {
      auto next = input;
      for (std::size_t e = 0; e < h.size(); ++e) {
        const auto heard = graph.into(graph.edges[e].from, [&](const Graph::Edge& other, auto f) {
          return other.from == graph.edges[e].to ? zeros(width_) : h[f];
        });
        next[e] = (input[e] + lin("message.", sum(heard, width_))).relu();
      }
      h = next;
    }
    const auto atoms = graph.for_atoms([&](int v) {
      const auto heard = graph.into(v, [&](const Graph::Edge&, auto e) { return h[e]; });
      return lin("output.", at::cat({sum(heard, width_), graph.x[v]})).relu();
    });
    return lin("head.", lin("hidden.", sum(atoms, width_) / 100).relu());
  }

  Result result(const Vectors& predicted) const {
    const auto* weights = last_weights_.data_ptr<double>();
    return {at::stack(predicted), multiply_adds_, {weights, weights + last_weights_.numel()}};
  }

 private:
  Vector times(const at::Tensor& matrix, const Vector& x) {
    multiply_adds_ += static_cast<double>(matrix.numel());
    return matrix.mv(x);
  }

  // The product splits some matrices by the parts of their input.
  Vector lin(Name name, const Vector& x) {
    Vectors parts;
    for (const char* part : {"weight", "first", "second", "forth", "back", "own"}) {
      if (weights_.contains(name + part)) parts.push_back(weights_.at(name + part));
    }
    const auto y = times(at::cat(parts, 1), x);
    return weights_.contains(name + "bias") ? y + weights_.at(name + "bias") : y;
  }

  Vector gru(Name name, const Vector& input, const Vector& h) {
    const auto x = lin(name + "input.", input).split(width_);
    const auto u = lin(name + "hidden.", h).split(width_);
    const auto r = (x[0] + u[0]).sigmoid();
    const auto z = (x[1] + u[1]).sigmoid();
    const bool before = config_.values.contains("reset") && config_.text("reset") == "before";
    const auto n = (x[2] + (before ? lin(name + "candidate.", r * h) : r * u.at(2))).tanh();
    return (1 - z) * n + z * h;
  }

  Vector attend(Name name, const Vector& query, const Vectors& messages, const Vector& h) {
    auto context = zeros(width_);
    if (!messages.empty()) {
      const auto scores = each(messages, [&](const Vector& m) {
        return leaky(lin(name + "score.", at::cat({query, m})));
      });
      const auto values = each(messages, [&](const Vector& m) { return lin(name + "value.", m); });
      last_weights_ = at::cat(scores).softmax(0);
      context = at::elu(times(at::stack(values, 1), last_weights_));
    }
    return gru(name + "gru.", context, h);
  }

  void weave_pairs(Name name, const Vectors& a, std::vector<Vectors>& p) {
    const auto l = each(a, [&](const Vector& x) { return lin(name + "left.", x); });
    const auto m = each(a, [&](const Vector& x) { return lin(name + "right.", x); });
    for (std::size_t u = 0; u < a.size(); ++u) {
      for (std::size_t v = 0; v < a.size(); ++v) {
        p[u][v] = lin(name + "update.",
                      at::cat({l[u] + m[v], m[u] + l[v], lin(name + "own.", p[u][v])}).relu())
                      .relu();
      }
    }
  }

  void normalise(Name name, std::vector<Vectors>& groups) const {
    Vectors all;
    for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
    const auto mean = training_ ? at::stack(all).mean(0) : weights_.at(name + "mean");
    const auto variance =
        training_ ? (at::stack(all) - mean).square().mean(0) : weights_.at(name + "variance");
    for (auto& group : groups) {
      group = each(group, [&](const Vector& x) {
        return (x - mean) / (variance + 1e-5).sqrt() * weights_.at(name + "scale") +
               weights_.at(name + "shift");
      });
    }
  }

  const Config& config_;
  const Weights& weights_;
  bool training_;
  std::int64_t width_;
  int layers_;
  double multiply_adds_ = 0;
  Vector last_weights_ = zeros(0);
};

}  // namespace

Weights weights_of(const nn::Parameters& parameters) {
  Weights weights;
  for (const auto& entry : parameters.entries()) {
    weights[entry.name] = entry.tensor.detach().to(at::kDouble).requires_grad_();
  }
  return weights;
}

Result run(const std::string& model, const Config& config, const Weights& weights,
           const Molecules& molecules, bool training) {
  Textbook textbook(config, weights, training);
  std::vector<Graph> graphs;
  for (const auto* molecule : molecules) graphs.emplace_back(*molecule);
  if (model == "gcn") return textbook.result(textbook.gcn(graphs));
  if (model == "hybrid") return textbook.result(textbook.hybrid(graphs, molecules));
  if (model == "weave") return textbook.result(textbook.weave(graphs));
  Vectors predicted;
  for (const auto& graph : graphs) {
    if (model == "mogat" || model == "attentivefp") {
      predicted.push_back(textbook.attentive(graph, model == "mogat"));
    } else if (model == "mpnn") {
      predicted.push_back(textbook.mpnn(graph));
    } else if (model == "dmpnn") {
      predicted.push_back(textbook.dmpnn(graph));
    } else {
      throw std::logic_error("write the float64 version of " + model + " in " __FILE__);
    }
  }
  return textbook.result(predicted);
}

}  // namespace mogat::reference
