#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace RDKit {  // NOLINT(readability-identifier-naming)
class ROMol;
}

namespace mogat::chem {

inline constexpr unsigned kMaxAtoms = 1000;  // hydrogens are not counted
inline constexpr unsigned kMaxRings = 200;

// A sanitised molecule, with atoms in input order. Hydrogens are implicit, but for those that
// have no heavy atom to belong to, as in "[H][H]".
using Structure = std::shared_ptr<const RDKit::ROMol>;

// Throws InputError: "C1CC" is not a molecule: ring 1 is never closed
Structure parse_smiles(std::string_view smiles);
// Of an MDL molfile, V2000 or V3000. Throws InputError.
std::string mol_block_to_smiles(const std::string& block);
// A quick look at the syntax alone.
bool is_smiles(std::string_view text);

std::string canonical_smiles(const Structure& structure);
// Equal for molecules that differ at most in stereochemistry and isotopes.
std::uint64_t connectivity_key(const Structure& structure);
// Equal for molecules with the same Bemis-Murcko scaffold. A molecule without a ring has none, and
// stands for itself: as one group, such molecules would be half of some datasets.
std::uint64_t scaffold_key(const Structure& structure);

}  // namespace mogat::chem
