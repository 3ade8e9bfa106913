#pragma once

#include <string>
#include <vector>

#include "chem/smiles.hpp"

namespace mogat::draw {

enum class Format { kSvg, kPng, kPdf };

inline constexpr int kMostPanels = 48;

// One molecule under its heading. It is drawn once for each kind of score that it has, or plainly
// in a picture without scores.
struct Panel {
  chem::Structure structure;
  std::string heading;
  std::vector<std::string> lines;
  std::vector<double> attention;      // one an atom
  std::vector<double> order_weights;  // one a round
  std::vector<double> contributions;  // one an atom
};

// All panels share one colour scale for attention, and one for contributions.
struct Picture {
  std::vector<Panel> panels;  // 1 to kMostPanels
  int columns = 3;
  bool pairs = false;  // every second molecule is turned to match the one before it
  std::string unit;    // of the contributions
};

// The bytes of the file.
std::string render(const Picture& picture, Format format);

// "CH3", "OH", "N+"
std::vector<std::string> atom_labels(const chem::Structure& structure);

// A small SVG of a molecule alone, quick enough to make for thousands.
std::string sketch(const chem::Structure& structure);

}  // namespace mogat::draw
