#include "chem/descriptors.hpp"

#include <DataStructs/ExplicitBitVect.h>
#include <GraphMol/Descriptors/BCUT.h>
#include <GraphMol/Descriptors/MQN.h>
#include <GraphMol/Descriptors/MolSurf.h>
#include <GraphMol/Descriptors/Property.h>
#include <GraphMol/Fingerprints/MACCS.h>
#include <GraphMol/PartialCharges/GasteigerCharges.h>
#include <GraphMol/ROMol.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "graph/molecule.hpp"

namespace mogat::chem {
namespace {

namespace rd = RDKit::Descriptors;
using Values = std::vector<double>;

// Saved models depend on this order, so it is not left to RDKit's registry, which grows.
constexpr std::array kProperties = {"exactmw",
                                    "amw",
                                    "lipinskiHBA",
                                    "lipinskiHBD",
                                    "NumRotatableBonds",
                                    "NumHBD",
                                    "NumHBA",
                                    "NumHeavyAtoms",
                                    "NumAtoms",
                                    "NumHeteroatoms",
                                    "NumAmideBonds",
                                    "FractionCSP3",
                                    "NumRings",
                                    "NumAromaticRings",
                                    "NumAliphaticRings",
                                    "NumSaturatedRings",
                                    "NumHeterocycles",
                                    "NumAromaticHeterocycles",
                                    "NumSaturatedHeterocycles",
                                    "NumAliphaticHeterocycles",
                                    "NumSpiroAtoms",
                                    "NumBridgeheadAtoms",
                                    "NumAtomStereoCenters",
                                    "NumUnspecifiedAtomStereoCenters",
                                    "labuteASA",
                                    "tpsa",
                                    "CrippenClogP",
                                    "CrippenMR",
                                    "chi0v",
                                    "chi1v",
                                    "chi2v",
                                    "chi3v",
                                    "chi4v",
                                    "chi0n",
                                    "chi1n",
                                    "chi2n",
                                    "chi3n",
                                    "chi4n",
                                    "hallKierAlpha",
                                    "kappa1",
                                    "kappa2",
                                    "kappa3",
                                    "Phi"};

const auto& properties() {
  static const auto all = [] {
    const rd::Properties registers_them;
    std::vector<boost::shared_ptr<rd::PropertyFunctor>> functors;
    functors.reserve(kProperties.size());
    for (const auto* name : kProperties) functors.push_back(rd::Properties::getProperty(name));
    return functors;
  }();
  return all;
}

Values extreme_charges(const RDKit::ROMol& mol) {
  Values charges(mol.getNumAtoms());
  RDKit::computeGasteigerCharges(mol, charges, /*nIter=*/12, /*throwOnParamFailure=*/true);
  const auto [low, high] = std::ranges::minmax(charges);
  for (double& charge : charges) charge = std::abs(charge);
  return {low, high, std::ranges::min(charges), std::ranges::max(charges)};
}

Values maccs_keys(const RDKit::ROMol& mol) {
  const std::unique_ptr<ExplicitBitVect> keys(
      RDKit::MACCSFingerprints::getFingerprintAsBitVect(mol));
  Values values;
  for (unsigned key = 1; key < keys->size(); ++key) values.push_back(keys->getBit(key) ? 1 : 0);
  return values;
}

// Appends `count` values, which are missing if RDKit cannot compute them.
void append(std::vector<float>& out, std::size_t count, const auto& compute) {
  constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();
  try {
    for (const auto value : compute()) {
      const auto single = static_cast<float>(value);
      out.push_back(std::isfinite(single) ? single : kMissing);
    }
  } catch (const std::exception&) {
    out.insert(out.end(), count, kMissing);
  }
}

}  // namespace

std::vector<float> compute_descriptors(const Structure& structure) {
  // Sums round by atom order, and a tree can split on the last bit: use the canonical order.
  const auto canonical = parse_smiles(canonical_smiles(structure));
  const auto& mol = *canonical;

  std::vector<float> out;
  out.reserve(kDescriptors);
  for (const auto& property : properties())
    append(out, 1, [&] { return Values{(*property)(mol)}; });
  append(out, 12, [&] { return rd::calcSlogP_VSA(mol); });
  append(out, 10, [&] { return rd::calcSMR_VSA(mol); });
  append(out, 14, [&] { return rd::calcPEOE_VSA(mol); });
  append(out, 42, [&] { return rd::calcMQNs(mol); });
  append(out, 8, [&] { return rd::BCUT2D(mol); });
  append(out, 4, [&] { return extreme_charges(mol); });
  append(out, 166, [&] { return maccs_keys(mol); });
  if (out.size() != kDescriptors) throw std::logic_error("this RDKit has other descriptors");
  return out;
}

}  // namespace mogat::chem
