#pragma once

#include <span>
#include <string>

#include "chem/smiles.hpp"
#include "draw/canvas.hpp"

// The part of drawing that RDKit does.
namespace mogat::draw {

struct AtomMark {
  Colour colour;
  std::string note;
};

// A copy with coordinates. What it shares with `like`, itself laid out, lies the same way.
chem::Structure lay_out(const chem::Structure& structure, const chem::Structure& like = nullptr);

// `marks` has one entry an atom, or none.
void paint(Canvas& canvas, const Box& box, const chem::Structure& laid_out,
           std::span<const AtomMark> marks);

}  // namespace mogat::draw
