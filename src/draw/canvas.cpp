#include "draw/canvas.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#include <algorithm>
#include <numbers>
#include <stdexcept>

namespace mogat::draw {
namespace {

constexpr double kPixelsPerPoint = 2;
constexpr std::size_t kLongestText = 300;

cairo_status_t append(void* bytes, const unsigned char* data, unsigned size) {
  static_cast<std::string*>(bytes)->append(data, data + size);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t* make_surface(Format format, double width, double height, std::string* bytes) {
  if (format == Format::kSvg) {
    return cairo_svg_surface_create_for_stream(append, bytes, width, height);
  }
  if (format == Format::kPdf) {
    return cairo_pdf_surface_create_for_stream(append, bytes, width, height);
  }
  auto* surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width * kPixelsPerPoint),
                                 static_cast<int>(height * kPixelsPerPoint));
  cairo_surface_set_device_scale(surface, kPixelsPerPoint, kPixelsPerPoint);
  return surface;
}

// Text that is not UTF-8 would put the context out of action for good.
bool can_show(cairo_t* context, const std::string& text) {
  cairo_glyph_t* glyphs = nullptr;
  int count = 0;
  const auto status =
      cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(context), 0, 0, text.c_str(), -1,
                                       &glyphs, &count, nullptr, nullptr, nullptr);
  cairo_glyph_free(glyphs);
  return status == CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cannot draw: ") + cairo_status_to_string(status));
}

}  // namespace

Canvas::Canvas(Format format, double width, double height)
    : format_(format), context_(nullptr, cairo_destroy) {
  auto* surface = make_surface(format, width, height, &bytes_);
  context_.reset(cairo_create(surface));
  cairo_surface_destroy(surface);
  auto* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(context(), options);
  cairo_font_options_destroy(options);
  fill({0, 0, width, height}, {1, 1, 1});
}

double Canvas::width_of(const std::string& text) const {
  cairo_text_extents_t extents;
  cairo_text_extents(context(), text.c_str(), &extents);
  return extents.x_advance;
}

void Canvas::text(std::string text, double x, double y, const Style& style) {
  auto* cairo = context();
  cairo_save(cairo);
  cairo_select_font_face(cairo, "Helvetica", CAIRO_FONT_SLANT_NORMAL,
                         style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, style.size);
  if (!can_show(cairo, text)) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte > '~'; }, '?');
  }
  if (width_of(text) > style.room) {
    auto end = std::min(text.size(), kLongestText);
    const auto inside_letter = [&] { return (text[end] & 0xC0) == 0x80; };
    while (end > 0 && (inside_letter() || width_of(text.substr(0, end) + "…") > style.room)) --end;
    text = text.substr(0, end) + "…";
  }
  cairo_translate(cairo, x, y);
  if (style.upright) cairo_rotate(cairo, -std::numbers::pi / 2);
  cairo_move_to(cairo, -style.anchor * width_of(text), 0.35 * style.size);
  cairo_set_source_rgb(cairo, style.colour.red, style.colour.green, style.colour.blue);
  cairo_show_text(cairo, text.c_str());
  cairo_new_path(cairo);
  cairo_restore(cairo);
}

void Canvas::fill(const Box& box, Colour colour) {
  cairo_set_source_rgb(context(), colour.red, colour.green, colour.blue);
  cairo_rectangle(context(), box.x, box.y, box.width, box.height);
  cairo_fill(context());
}

void Canvas::gradient(const Box& box, std::span<const Colour> colours) {
  auto* pattern = cairo_pattern_create_linear(0, box.y + box.height, 0, box.y);
  double step = 0;
  for (const auto& [red, green, blue] : colours) {
    cairo_pattern_add_color_stop_rgb(pattern, step++ / (std::ssize(colours) - 1), red, green, blue);
  }
  cairo_set_source(context(), pattern);
  cairo_pattern_destroy(pattern);
  cairo_rectangle(context(), box.x, box.y, box.width, box.height);
  cairo_fill(context());
}

std::string Canvas::finish() {
  check(cairo_status(context()));
  auto* surface = cairo_get_target(context());
  if (format_ == Format::kPng) check(cairo_surface_write_to_png_stream(surface, append, &bytes_));
  cairo_surface_finish(surface);
  check(cairo_surface_status(surface));
  return std::move(bytes_);
}

}  // namespace mogat::draw
