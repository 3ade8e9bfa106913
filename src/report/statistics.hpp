#pragma once

#include <optional>
#include <span>
#include <vector>

// docs/statistics.md explains the methods. A figure that the data cannot give is NaN.
namespace mogat::report {

inline constexpr double kSignificance = 0.05;
inline constexpr double kPower = 0.8;

struct Summary {
  double mean;
  double deviation;  // of a sample: divided by n - 1
};

// NaNs are left out.
Summary summarise(std::span<const double> values);

struct Interval {
  double low;
  double high;
};

// The corrected resampled t-test of Nadeau and Bengio (2003). Splits share molecules, so their
// scores are correlated and the variance of the mean is (1 / splits + overlap) s², not s² / splits.
struct PairedTest {
  int splits;
  double overlap;  // test rows / training rows
  Summary difference;

  static PairedTest of(std::span<const double> differences, double overlap);

  // False for one split, and for splits that merely repeat each other.
  bool possible() const;
  double standard_error() const;
  double p_value() const;  // two-sided
  Interval interval(double significance = kSignificance) const;
  double effect_size() const;  // Cohen's d for pairs

  // The chance that the test finds a true difference of the size observed.
  double power(double significance) const;
  // The least true difference that it finds with a chance of kPower.
  double detectable_gap(double significance) const;
  // The fewest splits that give that chance to the difference observed. Absent when no number
  // does: the overlap term stays however many are run.
  std::optional<int> splits_needed(double significance) const;
};

// Holm's step-down adjustment. A NaN stays NaN, but counts towards the size of the family.
std::vector<double> holm(std::span<const double> p_values);

// From 1. Equal values share the mean of their ranks.
std::vector<double> ranks(std::span<const double> values);

double spearman(std::span<const double> x, std::span<const double> y);

// The share of the scores' variance that lies between groups, less the share that chance alone
// would put there (epsilon squared). In [0, 1].
double explained_share(const std::vector<std::vector<double>>& groups);

}  // namespace mogat::report
