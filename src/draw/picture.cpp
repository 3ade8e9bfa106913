#include "draw/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "draw/canvas.hpp"
#include "draw/molecule.hpp"

namespace mogat::draw {
namespace {

constexpr double kMargin = 12;
constexpr double kLine = 16;
constexpr double kBarRoom = 96;
constexpr double kOrdersHeight = 36;
// Above this, numbers beside the atoms would run into each other.
constexpr std::size_t kMostNotedAtoms = 16;

constexpr Colour kGrey = {0.35, 0.35, 0.35};
// Light enough throughout for black labels, and told apart with any colour vision.
using Ramp = std::array<Colour, 3>;
constexpr Ramp kUnsigned = {{{0.97, 0.98, 0.94}, {0.66, 0.86, 0.60}, {0.13, 0.64, 0.45}}};
constexpr Ramp kSigned = {{{0.29, 0.56, 0.85}, {0.97, 0.97, 0.97}, {0.93, 0.42, 0.28}}};

// A kind of score, and its colours.
struct Scale {
  std::vector<double> Panel::* scores;
  Ramp ramp;
  std::string label;
  double low = 0;
  double high = 0;

  Colour colour(double score) const {
    const double place = 2 * std::clamp((score - low) / (high - low), 0.0, 1.0);
    const auto& from = ramp[place < 1 ? 0 : 1];
    const auto& to = ramp[place < 1 ? 1 : 2];
    const double t = place < 1 ? place : place - 1;
    return {std::lerp(from.red, to.red, t), std::lerp(from.green, to.green, t),
            std::lerp(from.blue, to.blue, t)};
  }

  std::string note(double score) const {
    if (high < 0.01 || high > 1e4) return std::format("{:.2g}", score);
    const int decimals = high > 100 ? 0 : high > 10 ? 1 : high > 0.1 ? 2 : 3;
    // Adding zero turns -0.00 into 0.00.
    const double shift = std::pow(10, decimals);
    return std::format("{:.{}f}", std::round(score * shift) / shift + 0.0, decimals);
  }
};

// The next round number that also has a round half.
double round_up(double value) {
  if (!(value > 0)) return 1;
  const double unit = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1.0, 1.2, 1.6, 2.0, 2.4, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (step * unit >= value * (1 - 1e-6)) return step * unit;
  }
  return 10 * unit;
}

std::vector<Scale> scales_of(const Picture& picture) {
  const auto unit = picture.unit.empty() ? "" : " (" + picture.unit + ")";
  std::vector<Scale> scales;
  for (Scale scale : {Scale{&Panel::attention, kUnsigned, "Attention"},
                      Scale{&Panel::contributions, kSigned, "Contribution" + unit}}) {
    double largest = -1;
    for (const auto& panel : picture.panels) {
      for (const double score : panel.*scale.scores) largest = std::max(largest, std::abs(score));
    }
    if (largest < 0) continue;
    scale.high = round_up(largest);
    scale.low = scale.scores == &Panel::attention ? 0 : -scale.high;
    scales.push_back(scale);
  }
  return scales;
}

void draw_colour_bar(Canvas& canvas, const Box& room, const Scale& scale) {
  const double height = std::min(room.height - 30, 130.0);
  const Box bar{room.x + 8, room.y + (room.height - height) / 2, 12, height};
  canvas.fill({bar.x - 0.6, bar.y - 0.6, bar.width + 1.2, bar.height + 1.2}, kGrey);
  canvas.gradient(bar, scale.ramp);
  for (const double share : {0.0, 0.5, 1.0}) {
    const double y = bar.y + (1 - share) * bar.height;
    canvas.fill({bar.x + bar.width, y - 0.3, 4, 0.6}, kGrey);
    auto tick = std::format("{:.3g}", std::lerp(scale.low, scale.high, share));
    if (tick.starts_with('-')) tick.replace(0, 1, "−");
    canvas.text(tick, bar.x + bar.width + 7, y, {.size = 11, .anchor = 0});
  }
  canvas.text(scale.label, room.x + room.width - 18, room.y + room.height / 2,
              {.upright = true, .room = room.height});
}

// One bar, shared out among the orders.
void draw_order_weights(Canvas& canvas, const Box& room, const std::vector<double>& weights) {
  if (weights.empty()) return;
  const double width = room.width - 70;
  double x = room.x + 35;
  std::string listed = "Order weights";
  for (int order = 0; const double weight : weights) {
    const double shade = 0.82 - 0.55 * order / std::max<double>(1, std::ssize(weights) - 1);
    canvas.fill({x, room.y + 2, std::max(width * weight - 1, 0.0), 6}, {shade, shade, shade});
    listed += std::format("{} {:.2f}", order++ == 0 ? ":" : ",", weight);
    x += width * weight;
  }
  canvas.text(listed, room.x + room.width / 2, room.y + 18,
              {.size = 11, .room = room.width, .colour = kGrey});
}

// Panels stand in bands, and every band has the same rows.
class Sheet {
 public:
  explicit Sheet(const Picture& picture) : picture_(picture), scales_(scales_of(picture)) {
    std::size_t atoms = 0;
    for (const auto& panel : picture.panels) {
      atoms = std::max(atoms, panel.contributions.size());
      heading_ = std::max(heading_, kLine * (1.4 + std::ssize(panel.lines)));
      if (!panel.order_weights.empty()) orders_ = kOrdersHeight;
    }
    const bool large = atoms > kMostNotedAtoms;
    cell_width_ = large ? 340 : 270;
    cell_height_ = large ? 220 : 180;
    columns_ = std::min(picture.columns, static_cast<int>(picture.panels.size()));
  }

  std::string render(Format format) const {
    const auto count = static_cast<int>(picture_.panels.size());
    const int bands = (count + columns_ - 1) / columns_;
    const double band_height =
        heading_ + orders_ + kMargin + cell_height_ * std::max<double>(1, std::ssize(scales_));
    Canvas canvas(format, 2 * kMargin + columns_ * cell_width_ + (scales_.empty() ? 0 : kBarRoom),
                  kMargin + bands * band_height);
    chem::Structure previous;
    for (int i = 0; i < count; ++i) {
      const auto& panel = picture_.panels[i];
      const bool second = picture_.pairs && i % 2 == 1;
      if (!second || panel.structure != picture_.panels[i - 1].structure) {
        previous = lay_out(panel.structure, second ? previous : nullptr);
      }
      const int band = i / columns_;
      const int column = i % columns_;
      draw_panel(canvas, panel, previous, kMargin + column * cell_width_,
                 kMargin + band * band_height, column == columns_ - 1 || i == count - 1);
    }
    return canvas.finish();
  }

 private:
  void draw_panel(Canvas& canvas, const Panel& panel, const chem::Structure& laid_out, double x,
                  double y, bool ends_band) const {
    const double middle = x + cell_width_ / 2;
    const double room = cell_width_ - kMargin;
    canvas.text(panel.heading, middle, y + 8, {.size = 14, .bold = true, .room = room});
    for (double line = 1.7; const auto& text : panel.lines) {
      canvas.text(text, middle, y + kLine * line++, {.room = room, .colour = kGrey});
    }
    Box cell{x, y + heading_, cell_width_, cell_height_};
    if (scales_.empty()) paint(canvas, cell, laid_out, {});
    for (const auto& scale : scales_) {
      draw_scores(canvas, cell, laid_out, panel.*scale.scores, scale);
      if (ends_band)
        draw_colour_bar(canvas, {x + cell.width, cell.y, kBarRoom, cell.height}, scale);
      cell.y += cell_height_;
      if (scale.scores == &Panel::attention) {
        draw_order_weights(canvas, cell, panel.order_weights);
        cell.y += orders_;
      }
    }
  }

  static void draw_scores(Canvas& canvas, const Box& cell, const chem::Structure& laid_out,
                          const std::vector<double>& scores, const Scale& scale) {
    if (scores.empty()) {
      canvas.text("This model has no attention", cell.x + cell.width / 2, cell.y + cell.height / 2,
                  {.colour = kGrey});
      return;
    }
    std::vector<AtomMark> marks;
    marks.reserve(scores.size());
    for (const double score : scores) {
      marks.push_back(
          {scale.colour(score), scores.size() > kMostNotedAtoms ? "" : scale.note(score)});
    }
    paint(canvas, cell, laid_out, marks);
  }

  const Picture& picture_;
  std::vector<Scale> scales_;
  int columns_;
  double cell_width_;
  double cell_height_;
  double heading_ = 0;
  double orders_ = 0;
};

}  // namespace

std::string render(const Picture& picture, Format format) { return Sheet(picture).render(format); }

}  // namespace mogat::draw
