#include "sweep/tpe.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mogat::sweep {
namespace {

constexpr int kCandidates = 24;
constexpr double kGoodShare = 0.1;
constexpr std::size_t kMostGood = 25;
// Only the latest of the rest are used, so that a proposal's cost has a bound.
constexpr std::size_t kMostOthers = 500;

double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

// Gaussians about the given points, cut off at the cube's faces, over a uniform floor that weighs
// as much as one of them.
class Parzen {
 public:
  Parzen(std::vector<const Point*> centres, std::size_t dimensions, double width)
      : centres_(std::move(centres)), dimensions_(dimensions), width_(width) {
    const double scale = 1 / (width * std::numbers::sqrt2);
    for (const auto* centre : centres_) {
      double volume = 1;
      for (const double x : *centre) {
        volume *= (std::erf(x * scale) + std::erf((1 - x) * scale)) / 2 /
                  (scale * std::numbers::inv_sqrtpi);
      }
      heights_.push_back(1 / volume);
    }
  }

  // Up to a constant factor.
  double density(const Point& point) const {
    double total = 1;
    for (std::size_t i = 0; i < centres_.size(); ++i) {
      double squares = 0;
      for (std::size_t d = 0; d < dimensions_; ++d) {
        const double gap = point[d] - (*centres_[i])[d];
        squares += gap * gap;
      }
      total += heights_[i] * std::exp(-squares / (2 * width_ * width_));
    }
    return total;
  }

  Point draw(Random& random) const {
    const auto pick = random.below(centres_.size() + 1);
    Point point(dimensions_);
    for (std::size_t d = 0; d < dimensions_; ++d) {
      do {
        point[d] = pick == centres_.size() ? random.uniform()
                                           : (*centres_[pick])[d] + width_ * normal(random);
      } while (point[d] < 0 || point[d] > 1);
    }
    return point;
  }

 private:
  std::vector<const Point*> centres_;
  std::vector<double> heights_;
  std::size_t dimensions_;
  double width_;
};

}  // namespace

Point propose_by_tpe(const std::vector<Observation>& observations, Random& random) {
  const auto count = observations.size();
  const auto dimensions = observations.front().point.size();
  const auto share = static_cast<std::size_t>(std::ceil(kGoodShare * count));

  std::vector<std::pair<double, std::size_t>> ranking(count);
  for (std::size_t i = 0; i < count; ++i) ranking[i] = {observations[i].loss, i};
  const auto cut = ranking.begin() + std::min(share, kMostGood) - 1;
  std::ranges::nth_element(ranking, cut);

  std::vector<const Point*> good;
  std::vector<const Point*> others;
  for (auto i = count; i-- > 0;) {
    const auto& [point, loss] = observations[i];
    if (std::isfinite(loss) && std::pair(loss, i) <= *cut) {
      good.push_back(&point);
    } else if (others.size() < kMostOthers) {
      others.push_back(&point);
    }
  }

  // The kernels narrow as the good points gather.
  const double width = std::max(0.02, 0.25 / std::sqrt(good.size() + 1.0));
  const Parzen promising(std::move(good), dimensions, width);
  const Parzen rest(std::move(others), dimensions, width);
  Point best;
  double best_ratio = 0;
  for (int i = 0; i < kCandidates; ++i) {
    auto candidate = promising.draw(random);
    const double ratio = promising.density(candidate) / rest.density(candidate);
    if (ratio > best_ratio) {
      best_ratio = ratio;
      best = std::move(candidate);
    }
  }
  return best;
}

}  // namespace mogat::sweep
