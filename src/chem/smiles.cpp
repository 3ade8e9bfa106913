#include "chem/smiles.hpp"

#include <GraphMol/ChemTransforms/ChemTransforms.h>
#include <GraphMol/Chirality.h>
#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/MolOps.h>
#include <GraphMol/RWMol.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>

#include <algorithm>
#include <format>
#include <set>

#include "core/error.hpp"
#include "core/random.hpp"
#include "table/cells.hpp"

namespace mogat::chem {
namespace {

constexpr std::size_t kMaxSmilesLength = 50'000;

// Features, and so saved models, must not follow RDKit's default or the user's environment.
[[maybe_unused]] const bool kStereoIsPinned =
    (RDKit::Chirality::setUseLegacyStereoPerception(true), true);

// Null for bad syntax.
std::unique_ptr<RDKit::RWMol> parse_syntax(std::string_view text) {
  // RDKit stops without complaint at a line break, and at some bytes beyond ASCII.
  const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (text.empty() || text.size() > kMaxSmilesLength || !std::ranges::all_of(text, printable)) {
    return nullptr;
  }
  // Left to itself, RDKit reads "CC O" as ethane with the name "O".
  const auto space = text.find(' ');
  if (space != std::string_view::npos &&
      !(text.substr(space).starts_with(" |") && text.ends_with('|'))) {
    return nullptr;
  }
  try {
    return RDKit::v2::SmilesParse::MolFromSmiles(
        std::string(text), {.sanitize = false, .parseName = false, .removeHs = false});
  } catch (const std::exception&) {
    return nullptr;
  }
}

// RDKit tells only its log what is wrong with the syntax.
std::string syntax_fault(std::string_view text) {
  if (text.size() > kMaxSmilesLength)
    return std::format("it is over the limit of {} characters", kMaxSmilesLength);
  text = text.substr(0, text.find(" |"));
  if (text.find_first_of(" \t\n") != std::string_view::npos) return "it has a space inside";
  if (std::ranges::count(text, '(') != std::ranges::count(text, ')'))
    return "its parentheses do not match";
  if (std::ranges::count(text, '[') != std::ranges::count(text, ']'))
    return "its brackets do not match";
  std::set<std::string_view> open_rings;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string_view label;
    if (text[i] == '[') {
      i = std::min(text.find(']', i), text.size());
    } else if (text[i] == '%') {
      label = text.substr(i + 1, 2);
      i += 2;
    } else if (text[i] >= '0' && text[i] <= '9') {
      label = text.substr(i, 1);
    } else if (std::string_view("BCNOPSFIlrbcnops()=#$-+./\\:*<>").find(text[i]) ==
               std::string_view::npos) {
      return "it is not valid SMILES";
    }
    if (!label.empty() && open_rings.erase(label) == 0) open_rings.insert(label);
  }
  if (!open_rings.empty()) return std::format("ring {} is never closed", *open_rings.begin());
  return "it is not valid SMILES";
}

// Finding rings and stereocentres takes more than linear time, so size is checked before it.
void check_size(const RDKit::ROMol& mol) {
  const auto atoms = mol.getNumHeavyAtoms();
  if (atoms > kMaxAtoms || mol.getNumAtoms() > 4 * kMaxAtoms) {
    throw InputError(std::format("it is over the limit of {} atoms", kMaxAtoms));
  }
  if (mol.getNumBonds() >= mol.getNumAtoms() + kMaxRings) {
    throw InputError(std::format("it is over the limit of {} rings", kMaxRings));
  }
}

void standardise(RDKit::RWMol& mol) {
  for (auto* atom : mol.atoms()) atom->setAtomMapNum(0);
  RDKit::MolOps::RemoveHsParameters hydrogens;
  hydrogens.removeIsotopes = true;
  hydrogens.removeDummyNeighbors = true;
  hydrogens.removeDefiningBondStereo = true;
  hydrogens.removeNontetrahedralNeighbors = true;
  hydrogens.showWarnings = false;
  RDKit::MolOps::removeHs(mol, hydrogens, /*sanitize=*/true);
  RDKit::MolOps::assignStereochemistry(mol, /*cleanIt=*/true, /*force=*/true,
                                       /*flagPossibleStereoCenters=*/true);
}

std::uint64_t flat_key(const RDKit::ROMol& mol) {
  return derive_seed(0, RDKit::MolToSmiles(mol, /*doIsomericSmiles=*/false));
}

}  // namespace

Structure parse_smiles(std::string_view smiles) {
  smiles = table::trim(smiles);
  if (smiles.empty()) throw InputError("the structure is missing");
  try {
    auto mol = parse_syntax(smiles);
    if (!mol || mol->getNumAtoms() == 0) throw InputError(syntax_fault(smiles));
    check_size(*mol);
    standardise(*mol);
    if (mol->getNumAtoms() > kMaxAtoms)
      throw InputError(std::format("it is over the limit of {} atoms", kMaxAtoms));
    return mol;
  } catch (const RDKit::KekulizeException&) {
    throw InputError(
        table::cite(smiles) +
        " is not a molecule: an aromatic ring has no Kekule form (is an [nH] written n?)");
  } catch (const std::exception& error) {
    throw InputError(table::cite(smiles) + " is not a molecule: " + error.what());
  }
}

std::string mol_block_to_smiles(const std::string& block) {
  try {
    const auto mol = RDKit::v2::FileParsers::MolFromMolBlock(
        block, {.sanitize = false, .removeHs = false, .strictParsing = false});
    if (!mol || mol->getNumAtoms() == 0) throw InputError("it has no atoms");
    check_size(*mol);
    standardise(*mol);
    return RDKit::MolToSmiles(*mol);
  } catch (const std::exception& error) {
    throw InputError("the structure is not a molecule: " + table::cite(error.what()));
  }
}

bool is_smiles(std::string_view text) {
  // One aromatic atom is no molecule, and "c" or "s" may well head a column.
  return (text.size() != 1 || text.front() < 'a') && parse_syntax(text) != nullptr;
}

std::string canonical_smiles(const Structure& structure) { return RDKit::MolToSmiles(*structure); }

std::uint64_t connectivity_key(const Structure& structure) { return flat_key(*structure); }

std::uint64_t scaffold_key(const Structure& structure) {
  if (structure->getRingInfo()->numRings() == 0) return flat_key(*structure);
  // Stereocentres hold explicit hydrogens, which would outlive the side chains that are cut.
  const auto flat = parse_smiles(RDKit::MolToSmiles(*structure, /*doIsomericSmiles=*/false));
  const std::unique_ptr<RDKit::ROMol> scaffold(RDKit::MurckoDecompose(*flat));
  scaffold->clearComputedProps();
  scaffold->updatePropertyCache(/*strict=*/false);
  return flat_key(*scaffold);
}

}  // namespace mogat::chem
