#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/hyperparameters.hpp"
#include "report/document.hpp"
#include "report/statistics.hpp"
#include "store/results.hpp"

// How numbers and models appear in prose and in cells. A NaN is a dash, and an empty CSV field.
namespace mogat::report {

using store::kFloor;

// "MoGAT" for "mogat". An unknown name stays as it is.
std::string model_label(std::string_view model);
std::string model_colour(std::string_view model);
Cell model_cell(std::string_view model);
Column model_column();

// "a, b and c"
std::string listed(std::vector<std::string> items);
// "1 split", "1,128 molecules"
std::string counted(std::int64_t count, std::string_view noun);
// "RMSE (kcal/mol)"; without a unit, "RMSE"
std::string with_unit(std::string_view quantity, std::string_view unit);

// The fewest digits that read back as the same number.
std::string exact(double value);
// "0.00316", "200"
std::string brief(double value);
std::string brief(const Value& value);
// "p = 0.13", "p < 0.001"
std::string p_phrase(double p);

Cell count_cell(std::int64_t count);
Cell p_cell(double p);
// "36.2 M". Zero counts as absent: nothing that computes costs nothing.
Cell amount_cell(double amount);

// Writes related numbers with the same decimals.
class Digits {
 public:
  explicit Digits(int decimals = 3) : decimals_(decimals) {}
  // Enough to tell apart errors of about this size.
  static Digits for_size(double size);

  std::string operator()(double value) const;
  std::string operator()(Summary summary) const;    // "0.583 ± 0.041"
  std::string operator()(Interval interval) const;  // "−0.013 to 0.069"

  Cell cell(double value) const;
  Cell cell(Summary summary) const;
  Cell cell(Interval interval) const;

 private:
  int decimals_;  // negative: with an exponent
};

}  // namespace mogat::report
