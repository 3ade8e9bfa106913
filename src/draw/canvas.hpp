#pragma once

#include <cairo.h>

#include <memory>
#include <span>
#include <string>

#include "draw/picture.hpp"

namespace mogat::draw {

struct Colour {
  double red = 0;
  double green = 0;
  double blue = 0;
};

// In points, from the top left.
struct Box {
  double x;
  double y;
  double width;
  double height;
};

struct Style {
  double size = 12;
  double anchor = 0.5;  // where the text meets its point: 0 its start, 1 its end
  bool bold = false;
  bool upright = false;  // reads from bottom to top
  double room = 1e9;     // longer text is cut short
  Colour colour = {0.1, 0.1, 0.1};
};

// A white page in any of the formats. Text is never read as markup.
class Canvas {
 public:
  Canvas(Format format, double width, double height);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  cairo_t* context() const { return context_.get(); }

  // `y` is the middle of the line.
  void text(std::string text, double x, double y, const Style& style);
  void fill(const Box& box, Colour colour);
  // Evenly spaced colours, from bottom to top.
  void gradient(const Box& box, std::span<const Colour> colours);

  // The bytes of the file. Nothing can be drawn afterwards.
  std::string finish();

 private:
  double width_of(const std::string& text) const;

  Format format_;
  std::string bytes_;  // the surface writes here until it is destroyed
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context_;
};

}  // namespace mogat::draw
