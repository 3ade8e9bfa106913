#include "draw/molecule.hpp"

#include <GraphMol/Depictor/RDDepictor.h>
#include <GraphMol/FMCS/FMCS.h>
#include <GraphMol/MolDraw2D/MolDraw2DCairo.h>
#include <GraphMol/MolDraw2D/MolDraw2DSVG.h>
#include <GraphMol/MolDraw2D/MolDraw2DUtils.h>
#include <GraphMol/RWMol.h>

#include <boost/make_shared.hpp>

namespace mogat::draw {
namespace {

constexpr double kBondLength = 27;  // at most; a large molecule shrinks to fit

// Left to itself, RDKit replaces the context that it was given with a bitmap of its own.
class CanvasDrawer : public RDKit::MolDraw2DCairo {
 public:
  CanvasDrawer(const Canvas& canvas, const Box& box)
      : MolDraw2DCairo(static_cast<int>(box.width), static_cast<int>(box.height),
                       canvas.context()) {
    needs_init_ = false;
  }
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
    options.atomHighlightsAreCircles = true;
    options.highlightRadius = 0.5;
    options.baseFontSize = 0.5;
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
  // Without FreeType, labels are text and not outlines: quicker, and a third of the size.
  RDKit::MolDraw2DSVG drawer(260, 170, -1, -1, /*noFreetype=*/true);
  set_options(drawer.drawOptions());
  drawer.drawOptions().minFontSize = 9;
  drawer.drawMolecule(mol);
  drawer.finishDrawing();
  return drawer.getDrawingText();
}

}  // namespace mogat::draw
