#include <GraphMol/SmilesParse/SmilesWrite.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "chem/audit.hpp"
#include "chem/features.hpp"
#include "chem/load.hpp"
#include "core/archive.hpp"
#include "core/random.hpp"
#include "graph/splits.hpp"

namespace mogat {
namespace {

using Keys = std::vector<std::uint64_t>;

// Equal for graphs that a network of six rounds cannot tell apart.
Keys environments(const Molecule& molecule) {
  Keys ids;
  for (const auto& atom : molecule.atoms) ids.push_back(derive_seed(0, to_bytes(atom)));
  for (int round = 0; round < 6; ++round) {
    auto next = ids;
    for (const auto& [begin, end, type] : molecule.bonds) {
      next[begin] += derive_seed(ids[end], to_bytes(type));
      next[end] += derive_seed(ids[begin], to_bytes(type));
    }
    std::ranges::transform(next, ids.begin(), mix);
  }
  std::ranges::sort(ids);
  return ids;
}

void expect_same(const std::string& one, const std::string& other) {
  SCOPED_TRACE(one + " and " + other);
  const auto first = chem::parse_smiles(one);
  const auto second = chem::parse_smiles(other);
  const auto a = chem::featurise(first, /*descriptors=*/true);
  const auto b = chem::featurise(second, /*descriptors=*/true);
  EXPECT_EQ(environments(a), environments(b));
  EXPECT_EQ(a.morgan, b.morgan);
  EXPECT_TRUE(to_bytes(a.descriptors) == to_bytes(b.descriptors));
  EXPECT_EQ(chem::connectivity_key(first), chem::connectivity_key(second));
  EXPECT_EQ(chem::scaffold_key(first), chem::scaffold_key(second));
}

TEST(Features, IgnoreSmilesAtomOrder) {
  const char* stride = std::getenv("MOGAT_TEST_STRIDE");  // 1 tries every molecule
  for (const auto* name : {"esol", "lipophilicity"}) {
    auto table = chem::open_molecule_table(name);
    table.read_all();
    for (std::size_t i = 0; i < table.rows().size(); i += stride ? std::stoi(stride) : 20) {
      const auto& smiles = table.rows()[i].cells[table.column("smiles")];
      expect_same(smiles, RDKit::MolToRandomSmilesVect(*chem::parse_smiles(smiles), 1, 7).front());
    }
  }
}

TEST(Features, IgnoreRingFormHydrogensAndAtomMaps) {
  expect_same("c1ccc2[nH]ccc2c1", "C1=CC=C2NC=CC2=C1");
  expect_same("CC(=O)O", "[H]OC(=O)C([H])([H])[H]");
  expect_same("C[C@H](N)O", "C[C@]([H])(N)O");
  expect_same("F/C=C/F", "F/C([H])=C(\\[H])F");
  expect_same("CCO", "[CH3:1][CH2:2][OH:3]");
  expect_same("C[N+](=O)[O-]", "CN(=O)=O");
  expect_same("C[C@H]1CC[C@@H](O)CC1", "C[C@@H]1CC[C@H](O)CC1");
}

TEST(Features, TellStereoisomersApartThoughSplitsDoNot) {
  for (const auto& [one, other] :
       {std::pair{"C[C@H](N)O", "C[C@@H](N)O"}, std::pair{"F/C=C/F", "F/C=C\\F"}}) {
    EXPECT_NE(environments(chem::featurise(one)), environments(chem::featurise(other)));
    EXPECT_EQ(chem::connectivity_key(chem::parse_smiles(one)),
              chem::connectivity_key(chem::parse_smiles(other)));
  }
}

TEST(Features, OfAlanineFollowTheTable) {
  const auto alanine = chem::featurise("N[C@@H](C)C(=O)[O-]");
  const AtomType centre{.element = 1,
                        .degree = 3,
                        .hybridisation = 2,
                        .hydrogens = 1,
                        .stereo = AtomType::kCipS | AtomType::kPossibleCentre};
  EXPECT_EQ(alanine.atoms[1], centre);
  EXPECT_EQ(alanine.atoms[5],
            (AtomType{.element = 3, .degree = 1, .charge = -1, .hybridisation = 1}));
  EXPECT_EQ(alanine.bonds[3], (Bond{3, 4, {.order = 1, .conjugated = 1}}));
}

TEST(Scaffolds, AreSharedByDerivativesAndNotByRinglessMolecules) {
  const auto key = [](const char* smiles) {
    return chem::scaffold_key(chem::parse_smiles(smiles));
  };
  EXPECT_EQ(key("c1ccccc1"), key("CCc1ccccc1O"));
  EXPECT_EQ(key("C1CCCCC1"), key("C[C@H]1CCCC[C@H]1O"));
  EXPECT_EQ(key("c1cc[nH]c1"), key("Cn1cccc1"));
  EXPECT_NE(key("c1ccccc1"), key("c1ccncc1"));
  EXPECT_NE(key("CCO"), key("CCCO"));
}

// Every row is in one part, no part is empty, and no group is in two.
void expect_partition(const Split& split, const Keys& groups) {
  std::map<std::uint64_t, const void*> homes;
  std::set<std::int32_t> rows;
  for (const auto* part : {&split.train, &split.valid, &split.test}) {
    EXPECT_FALSE(part->empty());
    EXPECT_TRUE(std::ranges::is_sorted(*part));
    for (const auto row : *part) {
      EXPECT_TRUE(rows.insert(row).second);
      EXPECT_EQ(homes.emplace(groups.at(row), part).first->second, part);
    }
  }
  EXPECT_EQ(rows.size(), groups.size());
}

Keys random_groups(Random& random) {
  Keys groups(kFolds);
  std::ranges::iota(groups, 0);
  const auto kinds = 1 + random.below(200);
  for (auto n = random.below(200); n > 0; --n)
    groups.push_back(random.below(1 + random.below(kinds)));
  return groups;
}

TEST(Splits, KeepGroupsWholeAndTestEachRowOnceARepeat) {
  Random random(1);
  for (int seed = 0; seed < 100; ++seed) {
    const auto groups = random_groups(random);
    expect_partition(holdout_split(groups, seed, seed), groups);
    std::vector<int> tested(groups.size());
    for (int k = kFolds; k < 2 * kFolds; ++k) {
      const auto split = fold_split(groups, seed, k);
      expect_partition(split, groups);
      for (const auto row : split.test) ++tested[row];
    }
    EXPECT_EQ(tested, std::vector(groups.size(), 1));
  }
}

TEST(Splits, DoNotDependOnRowOrder) {
  Random random(2);
  for (const auto make : {holdout_split, fold_split}) {
    auto groups = random_groups(random);
    const auto tested = [&] {
      std::set<std::uint64_t> keys;
      for (const auto row : make(groups, 5, 3).test) keys.insert(groups[row]);
      return keys;
    };
    const auto before = tested();
    random.shuffle(groups);
    EXPECT_EQ(tested(), before);
  }
}

TEST(Splits, DependOnTheSeedAndNotOnTheirNumber) {
  const auto records = chem::read_records({.dataset = "esol"}, {.scaffolds = true});
  for (const std::string kind : {"random", "scaffold", "kfold"}) {
    SCOPED_TRACE(kind);
    const auto two = chem::make_splits(records, {.split = kind, .splits = 2});
    const auto seven = chem::make_splits(records, {.split = kind, .splits = 7});
    EXPECT_TRUE(std::equal(two.begin(), two.end(), seven.begin()));
    EXPECT_NE(seven[0], seven[1]);
    EXPECT_NE(seven[0], seven[kFolds]);
    EXPECT_NE(two, chem::make_splits(records, {.split = kind, .splits = 2, .seed = 1}));
    for (const auto& split : seven) {
      expect_partition(split,
                       kind == "scaffold" ? records.scaffolds : records.dataset.connectivity);
      EXPECT_TRUE(chem::find_leaks(records.dataset, split).empty());
      EXPECT_NEAR(std::ssize(split.valid), 113, 1);
      EXPECT_NEAR(std::ssize(split.test), kind == "kfold" ? 226 : 113, 2);
    }
  }
}

}  // namespace
}  // namespace mogat
