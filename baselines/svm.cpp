#include <svm.h>

#include <algorithm>
#include <cmath>

#include "baselines/baselines.hpp"
#include "baselines/per_target.hpp"
#include "model/descriptor_scaling.hpp"

namespace mogat {
namespace {

// f(x) = bias + sum_i coefficient_i exp(-gamma |x - support_i|²), on standardised descriptors.
struct SupportVectors {
  Scaling scaling;
  double gamma = 0;
  double bias = 0;
  std::vector<double> coefficients;
  std::vector<float> supports;  // a row each

  // A missing descriptor takes the training mean.
  std::vector<float> standardise(const Molecule& molecule) const {
    std::vector<float> row(kDescriptors);
    for (int i = 0; i < kDescriptors; ++i) {
      const double z = (molecule.descriptors[i] - scaling.mean[i]) / scaling.deviation[i];
      row[i] =
          std::isnan(z) ? 0 : static_cast<float>(std::clamp(z, -kDescriptorClip, kDescriptorClip));
    }
    return row;
  }

  // LIBSVM's own prediction walks sparse lists, at several times the cost.
  std::vector<double> predict(const Molecules& molecules) const {
    std::vector<double> sums(molecules.size(), bias);
    for (std::size_t m = 0; m < molecules.size() && !coefficients.empty(); ++m) {
      const auto row = standardise(*molecules[m]);
      for (std::size_t s = 0; s < coefficients.size(); ++s) {
        const float* support = &supports[s * kDescriptors];
        float distance = 0;
#pragma omp simd reduction(+ : distance)
        for (int i = 0; i < kDescriptors; ++i) {
          distance += (row[i] - support[i]) * (row[i] - support[i]);
        }
        sums[m] += coefficients[s] * std::exp(-gamma * distance);
      }
    }
    return sums;
  }

  std::int64_t parameters() const { return std::ssize(coefficients) + 1; }

  bool is_sound() const {
    return scaling.mean.size() == kDescriptors && scaling.deviation.size() == kDescriptors &&
           supports.size() == coefficients.size() * kDescriptors;
  }

  static void fields(auto& self, auto& archive) {
    archive(self.scaling, self.gamma, self.bias, self.coefficients, self.supports);
  }
};

SupportVectors solve(const Config& config, const Column& train, const Column& /*valid*/,
                     std::uint64_t /*seed*/, const std::function<void(double)>& /*report*/) {
  SupportVectors fitted{descriptor_scaling(train.molecules), config.real("gamma")};
  if (train.values.empty()) return fitted;

  std::vector<svm_node> nodes;
  std::vector<svm_node*> rows;
  nodes.reserve(train.molecules.size() * (kDescriptors + 1));
  for (const auto* molecule : train.molecules) {
    rows.push_back(nodes.data() + nodes.size());
    int index = 0;
    for (const float value : fitted.standardise(*molecule)) nodes.push_back({++index, value});
    nodes.push_back({.index = -1});
  }
  auto values = train.values;
  const svm_problem problem{static_cast<int>(rows.size()), values.data(), rows.data()};
  const svm_parameter settings{.svm_type = EPSILON_SVR,
                               .kernel_type = RBF,
                               .gamma = fitted.gamma,
                               .cache_size = 400,
                               .eps = 1e-3,
                               .C = config.real("c"),
                               .p = config.real("epsilon"),
                               .shrinking = 1};
  [[maybe_unused]] static const bool quiet =
      (svm_set_print_string_function([](const char*) {}), true);
  const std::unique_ptr<svm_model, void (*)(svm_model*)> model(
      svm_train(&problem, &settings), [](svm_model* raw) { svm_free_and_destroy_model(&raw); });

  fitted.bias = -model->rho[0];
  fitted.coefficients.assign(model->sv_coef[0], model->sv_coef[0] + model->l);
  for (int s = 0; s < model->l; ++s) {
    for (int i = 0; i < kDescriptors; ++i) {
      fitted.supports.push_back(static_cast<float>(model->SV[s][i].value));
    }
  }
  return fitted;
}

}  // namespace

ModelSpec svm_spec() {
  return {.name = "svm",
          .space = {{
              {"c", 10.0, {1e-3, 1e4}, Range{0.5, 100, true}},
              {"gamma", 0.001, {1e-6, 10}, Range{1e-4, 1e-2, true}},
              {"epsilon", 0.05, {0, 10}, Range{0.01, 0.3, true}},
          }},
          .needs_descriptors = true,
          .make = [](const Config& config, int targets) {
            return std::make_unique<PerTarget<SupportVectors>>(config, targets, solve);
          }};
}

}  // namespace mogat
