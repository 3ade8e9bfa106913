#include "draw/molecule.hpp"

#include <GraphMol/Depictor/RDDepictor.h>
#include <GraphMol/FMCS/FMCS.h>
#include <GraphMol/MolDraw2D/MolDraw2DCairo.h>
#include <GraphMol/MolDraw2D/MolDraw2DSVG.h>
#include <GraphMol/MolDraw2D/MolDraw2DUtils.h>
#include <GraphMol/RWMol.h>

#include <array>
#include <boost/make_shared.hpp>
#include <cmath>
#include <format>
#include <map>
#include <numbers>

namespace mogat::draw {
namespace {

constexpr double kBondLength = 27;        // at most; a large molecule shrinks to fit
constexpr double kMarkedBondLength = 42;  // with room for a number beside each atom

// Left to itself, RDKit replaces the context that it was given with a bitmap of its own.
class CanvasDrawer : public RDKit::MolDraw2DCairo {
 public:
  CanvasDrawer(const Canvas& canvas, const Box& box)
      : MolDraw2DCairo(static_cast<int>(box.width), static_cast<int>(box.height), canvas.context()),
        context_(canvas.context()) {
    needs_init_ = false;
  }

  // Only atoms' marks are ellipses. RDKit's have hundreds of corners, which take 13 kB each in SVG.
  void drawEllipse(const Point2D& corner, const Point2D& opposite, bool /*raw*/) override {
    const auto centre = (corner + opposite) / 2;
    setColour(colour());
    cairo_new_path(context_);
    cairo_arc(context_, centre.x, centre.y, std::abs(corner.x - centre.x), 0, 2 * std::numbers::pi);
    cairo_fill(context_);
  }

 private:
  cairo_t* context_;
};

// RDKit writes each line as an element with a style of its own, which takes most of a sketch's time
// and size. This gathers the plain lines into one path a colour.
class SketchDrawer : public RDKit::MolDraw2DSVG {
 public:
  // Without FreeType, labels are text and not outlines.
  SketchDrawer() : MolDraw2DSVG(260, 170, -1, -1, /*noFreetype=*/true) {}

  void drawLine(const Point2D& from, const Point2D& to, bool raw) override {
    if (!raw || !dash().empty()) return MolDraw2DSVG::drawLine(from, to, raw);
    const auto [red, green, blue, alpha] = colour();
    // In quarters of a pixel, because whole numbers are quicker to write.
    std::format_to(std::back_inserter(paths_[{red, green, blue}]), "M{} {}L{} {}",
                   std::lround(4 * from.x), std::lround(4 * from.y), std::lround(4 * to.x),
                   std::lround(4 * to.y));
  }

  // The unfilled ones only smooth the corners between bonds, which round ends do as well.
  void drawPolygon(const std::vector<Point2D>& corners, bool raw) override {
    if (fillPolys() || !raw || corners.size() > 3) MolDraw2DSVG::drawPolygon(corners, raw);
  }

  std::string finish() const {
    auto svg = getDrawingText();
    for (const auto& [rgb, path] : paths_) {
      svg += std::format(
          "<path transform='scale(.25)' stroke='rgb({:.0f}% {:.0f}% {:.0f}%)' stroke-width='5.5' "
          "stroke-linecap='round' d='{}'/>",
          100 * rgb[0], 100 * rgb[1], 100 * rgb[2], path);
    }
    return svg + "</svg>";
  }

 private:
  std::map<std::array<double, 3>, std::string> paths_;
};

// Elements and bond orders are ignored, so that a replaced atom stays in its place.
RDKit::ROMOL_SPTR shared_skeleton(const RDKit::ROMol& first, const RDKit::ROMol& second) {
  RDKit::MCSParameters parameters;
  parameters.setMCSAtomTyperFromEnum(RDKit::AtomCompareAny);
  parameters.setMCSBondTyperFromEnum(RDKit::BondCompareAny);
  parameters.BondCompareParameters.RingMatchesRingOnly = true;
  parameters.BondCompareParameters.CompleteRingsOnly = true;
  parameters.Timeout = 1;
  const auto found = RDKit::findMCS(
      {boost::make_shared<RDKit::ROMol>(first), boost::make_shared<RDKit::ROMol>(second)},
      &parameters);
  return found.NumAtoms >= 3 ? found.QueryMol : nullptr;
}

void set_options(RDKit::MolDrawOptions& options) {
  options.clearBackground = false;
  options.includeMetadata = false;
  options.flagCloseContactsDist = -1;
  // Preparing would add hydrogens at stereocentres, which have no score.
  options.prepareMolsBeforeDrawing = false;
  options.fixedBondLength = kBondLength;
  options.bondLineWidth = 1.4;
  RDKit::assignAvalonPalette(options.atomColourPalette);
}

void prepare(RDKit::RWMol& mol) {
  RDKit::MolDraw2DUtils::prepareMolForDrawing(mol, /*kekulize=*/true, /*addChiralHs=*/false);
}

}  // namespace

chem::Structure lay_out(const chem::Structure& structure, const chem::Structure& like) {
  auto mol = std::make_shared<RDKit::RWMol>(*structure);
  if (const auto skeleton = like ? shared_skeleton(*like, *mol) : nullptr) {
    RDDepict::ConstrainedDepictionParams parameters;
    parameters.acceptFailure = true;
    // Copied coordinates could turn a double bond from E to Z.
    parameters.alignOnly = true;
    RDDepict::generateDepictionMatching2DStructure(*mol, *like, -1, skeleton.get(), parameters);
  } else {
    RDDepict::compute2DCoords(*mol, {.canonOrient = true, .useRingTemplates = true});
    RDDepict::straightenDepiction(*mol);
  }
  return mol;
}

void paint(Canvas& canvas, const Box& box, const chem::Structure& laid_out,
           std::span<const AtomMark> marks) {
  RDKit::RWMol mol(*laid_out);
  prepare(mol);
  std::vector<int> atoms;
  std::map<int, RDKit::DrawColour> colours;
  for (int atom = 0; const auto& [colour, note] : marks) {
    if (!note.empty()) mol.getAtomWithIdx(atom)->setProp(RDKit::common_properties::atomNote, note);
    colours[atom] = {colour.red, colour.green, colour.blue};
    atoms.push_back(atom++);
  }
  cairo_save(canvas.context());
  cairo_translate(canvas.context(), box.x, box.y);
  CanvasDrawer drawer(canvas, box);
  auto& options = drawer.drawOptions();
  set_options(options);
  options.fontFile = "BuiltinRobotoRegular";
  if (!marks.empty()) {
    RDKit::assignBWPalette(options.atomColourPalette);
    options.fixedBondLength = kMarkedBondLength;
    options.atomHighlightsAreCircles = true;
    options.highlightRadius = 0.42;
    options.baseFontSize = 0.42;
    options.annotationFontScale = 0.75;
  }
  const std::vector<int> no_bonds;
  drawer.drawMolecule(mol, &atoms, &no_bonds, &colours);
  cairo_restore(canvas.context());
}

std::vector<std::string> atom_labels(const chem::Structure& structure) {
  std::vector<std::string> labels;
  for (const auto* atom : structure->atoms()) {
    auto& label = labels.emplace_back(atom->getSymbol());
    const auto hydrogens = atom->getTotalNumHs();
    if (hydrogens > 0) label += hydrogens == 1 ? "H" : "H" + std::to_string(hydrogens);
    const int charge = atom->getFormalCharge();
    label.append(std::abs(charge), charge > 0 ? '+' : '-');
  }
  return labels;
}

std::string sketch(const chem::Structure& structure) {
  RDKit::RWMol mol(*structure);
  prepare(mol);
  SketchDrawer drawer;
  set_options(drawer.drawOptions());
  drawer.drawOptions().minFontSize = 9;
  drawer.drawMolecule(mol);
  return drawer.finish();
}

}  // namespace mogat::draw
