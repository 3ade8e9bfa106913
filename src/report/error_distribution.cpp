#include "report/error_distribution.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <vector>

#include "report/statistics.hpp"

namespace mogat::report {
namespace {

constexpr std::size_t kFewestErrors = 20;
constexpr double kLeastBeta = 0.2;
constexpr double kMostBeta = 20;
constexpr int kBits = 17;
constexpr int kMostRounds = 20;

double mean_power(std::span<const double> values, double mu, double beta) {
  double total = 0;
  for (const double value : values) total += std::pow(std::abs(value - mu), beta);
  return total / static_cast<double>(values.size());
}

// For a given mu and beta, the best alpha has a closed form.
double best_alpha(std::span<const double> values, double mu, double beta) {
  return std::pow(beta * mean_power(values, mu, beta), 1 / beta);
}

template <class Function>
double least(Function function, double low, double high) {
  return boost::math::tools::brent_find_minima(function, low, high, kBits).first;
}

}  // namespace

std::optional<ErrorDistribution> ErrorDistribution::fit(std::span<const double> errors) {
  const auto [centre, deviation] = summarise(errors);
  if (errors.size() < kFewestErrors || !(deviation > 0)) return std::nullopt;
  // Standardised, so that the tolerances hold in any unit.
  std::vector<double> z;
  z.reserve(errors.size());
  for (const double error : errors) z.push_back((error - centre) / deviation);

  // The density is symmetric, so mu and beta hardly interact and taking turns converges fast.
  double mu = 0;
  double beta = 1;
  for (int round = 0; round < kMostRounds; ++round) {
    const double last_beta = beta;
    mu = least([&](double m) { return mean_power(z, m, beta); }, -2, 2);
    const auto surprise = [&](double log_beta) {
      const double b = std::exp(log_beta);
      return std::log(best_alpha(z, mu, b) * std::tgamma(1 + 1 / b)) + 1 / b;
    };
    beta = std::exp(least(surprise, std::log(kLeastBeta), std::log(kMostBeta)));
    if (std::abs(beta - last_beta) < 1e-4) break;
  }
  if (beta < 1.01 * kLeastBeta || beta > 0.99 * kMostBeta) return std::nullopt;
  return ErrorDistribution{
      .mu = centre + deviation * mu, .alpha = deviation * best_alpha(z, mu, beta), .beta = beta};
}

double ErrorDistribution::density(double error) const {
  return std::exp(-std::pow(std::abs(error - mu) / alpha, beta)) /
         (2 * alpha * std::tgamma(1 + 1 / beta));
}

}  // namespace mogat::report
