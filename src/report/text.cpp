#include "report/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "core/error.hpp"

namespace mogat::report {
namespace {

constexpr const char* kDash = "–";

struct Look {
  std::string_view model;
  std::string_view label;
  std::string_view colour;
};

// Okabe and Ito's colours, and three of Tol's, which readers with any colour vision tell apart.
constexpr std::array<Look, 10> kLooks = {{{"mogat", "MoGAT", "#d55e00"},
                                          {"attentivefp", "AttentiveFP", "#0072b2"},
                                          {"gcn", "GCN", "#009e73"},
                                          {"weave", "Weave", "#cc79a7"},
                                          {"mpnn", "MPNN", "#e69f00"},
                                          {"dmpnn", "D-MPNN", "#56b4e9"},
                                          {"hybrid", "Hybrid", "#882255"},
                                          {"trees", "Trees", "#999933"},
                                          {"svm", "SVM", "#332288"},
                                          {kFloor, "Training mean", "#8a8a8a"}}};

Look look_of(std::string_view model) {
  const auto* look = std::ranges::find(kLooks, model, &Look::model);
  return look == kLooks.end() ? Look{model, model, "#333333"} : *look;
}

std::string grouped(std::int64_t count) {
  auto text = std::to_string(count);
  for (auto end = std::ssize(text) - 3; end > 0; end -= 3) text.insert(end, ",");
  return text;
}

}  // namespace

std::string model_label(std::string_view model) {
  if (model == store::kBlend) return "Blend";
  const bool ensemble = model.ends_with(store::kEnsembleSuffix);
  if (ensemble) model.remove_suffix(store::kEnsembleSuffix.size());
  return std::string(look_of(model).label) + (ensemble ? " ensemble" : "");
}

std::string model_colour(std::string_view model) { return std::string(look_of(model).colour); }
Cell model_cell(std::string_view model) { return {model_label(model), {std::string(model)}}; }
Column model_column() { return {"Model", {"model"}, Align::kLeft}; }

std::string listed(std::vector<std::string> items) {
  if (items.size() < 2) return join(items);
  const auto last = std::move(items.back());
  items.pop_back();
  return join(items) + " and " + last;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return std::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string with_unit(std::string_view quantity, std::string_view unit) {
  return unit.empty() ? std::string(quantity) : std::format("{} ({})", quantity, unit);
}

std::string exact(double value) { return std::isnan(value) ? "" : std::format("{}", value); }

std::string brief(double value) {
  if (std::isnan(value)) return kDash;
  const bool whole = std::abs(value) >= 100 && std::abs(value) < 1e7;
  return whole ? std::format("{:.0f}", value) : std::format("{:.3g}", value);
}

std::string brief(const Value& value) {
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? brief(*real) : to_string(value);
}

std::string p_phrase(double p) { return (p < 0.001 ? "p " : "p = ") + p_cell(p).text; }

Cell count_cell(std::int64_t count) { return {grouped(count), {std::to_string(count)}}; }

Cell p_cell(double p) { return {p < 0.001 ? "< 0.001" : Digits(3)(p), {exact(p)}}; }

Cell amount_cell(double amount) {
  if (!(amount > 0)) return {kDash, {""}};
  double scaled = amount;
  const char* prefix = "";
  for (const char* next : {" k", " M", " G", " T"}) {
    if (scaled < 999.5) break;
    scaled /= 1000;
    prefix = next;
  }
  const int decimals = scaled == amount || scaled >= 99.95 ? 0 : scaled >= 9.995 ? 1 : 2;
  return {Digits(decimals)(scaled) + prefix, {exact(amount)}};
}

Digits Digits::for_size(double size) {
  if (!(size > 0)) return Digits();
  if (size < 1e-4 || size > 1e7) return Digits(-1);
  return Digits(std::max(0, 2 - static_cast<int>(std::floor(std::log10(size / 3)))));
}

std::string Digits::operator()(double value) const {
  if (std::isnan(value)) return kDash;
  const double size = std::abs(value);
  const auto text = decimals_ < 0 || size > 1e9 ? std::format("{:.2e}", size)
                                                : std::format("{:.{}f}", size, decimals_);
  return value < 0 && text.find_first_not_of("0.") != std::string::npos ? "−" + text : text;
}

std::string Digits::operator()(Summary summary) const {
  const auto mean = (*this)(summary.mean);
  return std::isnan(summary.deviation) ? mean : mean + " ± " + (*this)(summary.deviation);
}

std::string Digits::operator()(Interval interval) const {
  if (std::isnan(interval.low)) return kDash;
  return (*this)(interval.low) + " to " + (*this)(interval.high);
}

Cell Digits::cell(double value) const { return {(*this)(value), {exact(value)}}; }

Cell Digits::cell(Summary summary) const {
  return {(*this)(summary), {exact(summary.mean), exact(summary.deviation)}};
}

Cell Digits::cell(Interval interval) const {
  return {(*this)(interval), {exact(interval.low), exact(interval.high)}};
}

}  // namespace mogat::report
