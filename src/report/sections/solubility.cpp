#include <algorithm>
#include <cmath>
#include <format>

#include "chem/features.hpp"
#include "core/error.hpp"
#include "report/explanation.hpp"
#include "report/klopman.hpp"
#include "report/sections/sections.hpp"

// Figures 3 to 5 of Lee et al. 2023, drawn again with this study's models.
namespace mogat::report {
namespace {

constexpr double kNone = store::kAbsent;

struct PaperMolecule {
  const char* name;
  const char* smiles;
  double predicted;  // by the paper's MoGAT
};

constexpr auto kMolecules = std::to_array<PaperMolecule>({
    {"Methyl hydrazine", "CNN", 1.339},
    {"Ethylamine", "CCN", 0.409},
    {"Inositol", "OC1C(O)C(O)C(O)C(O)C1O", 0.516},
    {"Cyclohexanol", "OC1CCCCC1", -0.618},
    {"Methylcyclohexane", "CC1CCCCC1", -4.341},
    {"Valeraldehyde", "CCCCC=O", -0.732},
    {"1-Hexene", "CCCCC=C", -3.091},
    {"Rosuvastatin", "CC(C)c1nc(N(C)S(C)(=O)=O)nc(-c2ccc(F)cc2)c1/C=C/[C@@H](O)C[C@@H](O)CC(=O)O",
     kNone},
    {"Escitalopram", "CN(C)CCC[C@@]1(c2ccc(F)cc2)OCc2cc(C#N)ccc21", kNone},
    {"Ranolazine", "COc1ccccc1OCC(O)CN1CCN(CC(=O)Nc2c(C)cccc2C)CC1", kNone},
});

struct Subject {
  PaperMolecule paper;
  chem::Structure structure;
  Molecule molecule;
  double measured = kNone;  // a mean, if ESOL has it twice
  int trained = 0;          // the splits that train or validate on it
};

struct Explained {
  std::string model;
  std::vector<Explanation> molecules;
};

std::vector<Subject> find_subjects(const Standings& standings) {
  const auto& table = *standings.table;
  std::multimap<std::uint64_t, int> rows;
  for (int row = 0; const auto& smiles : table.smiles) {
    rows.emplace(chem::connectivity_key(chem::parse_smiles(smiles)), row++);
  }
  std::vector<Subject> subjects;
  for (const auto& paper : kMolecules) {
    const auto structure = chem::parse_smiles(paper.smiles);
    auto& subject = subjects.emplace_back(paper, structure, chem::featurise(structure));
    const auto [first, last] = rows.equal_range(chem::connectivity_key(structure));
    std::vector<double> measured;
    for (auto row = first; row != last; ++row) {
      measured.push_back(table.measured.at(row->second, standings.target));
    }
    subject.measured = summarise(measured).mean;
    for (const auto& split : table.splits) {
      const auto trains = [&](auto row) {
        return std::ranges::binary_search(split.train, row.second) ||
               std::ranges::binary_search(split.valid, row.second);
      };
      subject.trained += std::any_of(first, last, trains) ? 1 : 0;
    }
  }
  return subjects;
}

class Figures {
 public:
  Figures(const Standings& standings, std::vector<Subject> subjects, std::vector<Explained> models)
      : standings_(standings), subjects_(std::move(subjects)), models_(std::move(models)) {}

  Drawing models_side_by_side() const {
    draw::Picture picture{.columns = 4};
    for (const int subject : {0, 2}) {
      for (const auto& model : models_) picture.panels.push_back(panel(model, subject));
    }
    return drawing("paper-models", "The molecules of the paper's Figure 3.", picture);
  }

  Drawing replacements() const {
    return of_first_model("paper-replacements", "The replacements of the paper's Figure 4.",
                          {0, 1, 3, 4, 5, 6}, {.columns = 2, .pairs = true});
  }

  Drawing medicines() const {
    return of_first_model("paper-medicines", "The medicines of the paper's Figure 5.", {7, 8, 9},
                          {});
  }

  Table predictions() const {
    Table table{standings_.file_name("paper-molecules"),
                "The paper's molecules, in log mol/L. A kept model is the average of one fit a "
                "split, so a molecule that any split trained or validated on is no test of it.",
                {{"Molecule", {"molecule", "smiles"}, Align::kLeft},
                 {"Seen in training", {"splits_seen_in"}, Align::kLeft},
                 {"Measured", {"measured"}},
                 {"Paper's MoGAT", {"paper"}}}};
    for (const auto& [model, explained] : models_)
      table.columns.push_back({model_label(model), {model}});
    const Digits digits(2);
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      const auto& [paper, structure, molecule, measured, trained] = subjects_[i];
      table.rows.push_back({{paper.name, {paper.name, paper.smiles}},
                            {trained == 0 ? "no" : share(trained), {std::to_string(trained)}},
                            digits.cell(measured),
                            digits.cell(paper.predicted)});
      for (const auto& model : models_)
        table.rows.back().push_back(digits.cell(model.molecules[i].predicted));
    }
    return table;
  }

  Table klopman(const Molecules& molecules) const {
    Table table{
        standings_.file_name("klopman"),
        "Agreement with Klopman's group contributions, as Lee et al. quote them, on the "
        "paper's ten molecules: each group's mean score, and Spearman's ρ over the atoms. "
        "Attention is given as a multiple of an even share, and is set against the size of "
        "Klopman's values because it has no sign. So few molecules give only a rough check.",
        {model_column(), {"Score", {"score"}, Align::kLeft}}};
    std::vector<Cell> reference = {{"Klopman"}, {"contribution"}};
    for (const auto& [label, key, contribution] : kKlopman) {
      table.columns.push_back({std::string(label), {std::string(key)}});
      reference.push_back(Digits(2).cell(contribution));
    }
    table.columns.insert(table.columns.end(), {{"ρ", {"spearman"}}, {"Atoms", {"atoms"}}});
    reference.resize(table.columns.size());
    table.rows.push_back(reference);
    for (const auto& [model, explained] : models_) {
      for (const auto& [score, found] :
           {std::pair("contribution", contribution_agreement(molecules, explained)),
            std::pair("attention", attention_agreement(molecules, explained))}) {
        if (found.atoms == 0) continue;
        std::vector<Cell> row = {model_cell(model), {score}};
        for (const double mean : found.means) row.push_back(Digits(2).cell(mean));
        row.insert(row.end(), {Digits(2).cell(found.correlation), count_cell(found.atoms)});
        table.rows.push_back(row);
      }
    }
    return table;
  }

 private:
  std::string share(int trained) const {
    return std::format("{} of {}", trained, counted(std::ssize(standings_.table->splits), "split"));
  }

  draw::Panel panel(const Explained& model, int index) const {
    const auto& [paper, structure, molecule, measured, trained] = subjects_[index];
    auto panel =
        explained_panel(structure, std::format("{}, {}", paper.name, model_label(model.model)),
                        model.molecules[index]);
    auto note = trained == 0 ? "not seen in training" : "seen in " + share(trained);
    panel.lines.push_back(std::isnan(measured) ? note
                                               : "measured " + Digits(2)(measured) + ", " + note);
    return panel;
  }

  Drawing of_first_model(const char* name, const char* caption, const std::vector<int>& subjects,
                         draw::Picture picture) const {
    for (const int subject : subjects) picture.panels.push_back(panel(models_[0], subject));
    return drawing(name, caption, picture);
  }

  Drawing drawing(const char* name, const char* caption, draw::Picture picture) const {
    picture.unit = standings_.unit();
    return {standings_.file_name(name), caption, render(picture, draw::Format::kSvg)};
  }

  const Standings& standings_;
  std::vector<Subject> subjects_;
  std::vector<Explained> models_;
};

// Tried in order, until `wanted` of them are explained.
struct Candidates {
  std::vector<std::string> names;
  std::size_t wanted = 1;
};

// The paper's two. Failing those, the best network that can be explained, as `hybrid` cannot.
Candidates models_to_explain(const Standings& standings, const store::Study& study) {
  std::vector<std::string> names;
  for (const char* name : {"mogat", "attentivefp"}) {
    if (standings.find(name) != nullptr) names.emplace_back(name);
  }
  if (!names.empty()) return {names, names.size()};
  for (const auto& entry : standings.compared()) {
    const auto space = std::ranges::find(study.models, entry.name(), &store::ModelSpace::name);
    if (space != study.models.end() && space->network) names.push_back(entry.name());
  }
  return {names};
}

}  // namespace

Section solubility_section(const Standings& standings, const store::Study& study,
                           const Explainer& explain) {
  Section section{"Explanations"};
  const auto [names, wanted] = models_to_explain(standings, study);
  if (!standings.is_built_in("esol") || names.empty()) return section;
  if (!standings.finished) {
    section.blocks.emplace_back(
        Paragraph{"The models are kept, and explained, once the study is finished."});
    return section;
  }
  const auto subjects = find_subjects(standings);
  Molecules molecules;
  for (const auto& subject : subjects) molecules.push_back(&subject.molecule);
  std::vector<Explained> models;
  for (const auto& name : names) {
    if (models.size() == wanted) break;
    try {
      models.push_back({name, explain(standings.table->name, name, molecules)});
    } catch (const InputError& error) {
      section.blocks.emplace_back(
          Paragraph{std::format("{} is not explained: {}.", model_label(name), error.what())});
    }
  }
  if (models.empty()) return section;
  const Figures figures(standings, subjects, models);
  section.blocks.insert(
      section.blocks.end(),
      {Paragraph{join({kAttentionMeaning, kOrderMeaning, kContributionMeaning}, " ")},
       figures.models_side_by_side(), figures.replacements(), figures.medicines(),
       figures.predictions(), figures.klopman(molecules)});
  return section;
}

}  // namespace mogat::report
