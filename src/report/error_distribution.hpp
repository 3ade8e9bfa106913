#pragma once

#include <optional>
#include <span>

namespace mogat::report {

// The generalised error distribution of the paper's Figure 2b and Table 3, SciPy's `gennorm`:
//   density(x) = beta / (2 alpha Γ(1 / beta)) exp(-(|x - mu| / alpha)^beta)
struct ErrorDistribution {
  double mu;     // location
  double alpha;  // scale
  double beta;   // shape: 2 is normal, 1 is Laplace, and less has heavier tails still

  // By maximum likelihood. Absent for fewer than 20 errors, and when the likelihood has no peak
  // in beta, as for errors that are uniform or mostly equal.
  static std::optional<ErrorDistribution> fit(std::span<const double> errors);

  double density(double error) const;
};

}  // namespace mogat::report
