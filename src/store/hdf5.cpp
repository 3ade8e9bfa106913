#include "store/hdf5.hpp"

#include <H5FDcore.h>

#include <algorithm>
#include <array>
#include <highfive/highfive.hpp>

#include "core/error.hpp"
#include "store/json.hpp"

namespace mogat::store {
namespace {

using HighFive::Group;

// The layouts that both directions share. `f` takes a name and the field, or the way to it.

void each_trial_column(auto f) {
  f("dataset", [](auto& job) -> auto& { return job.key.search.dataset; });
  f("model", [](auto& job) -> auto& { return job.key.search.model; });
  f("split", [](auto& job) -> auto& { return job.key.search.split; });
  f("trial", [](auto& job) -> auto& { return job.key.trial; });
  f("max_epochs", [](auto& job) -> auto& { return job.key.max_epochs; });
  f("failure", [](auto& job) -> auto& { return job.outcome.failure; });
  f("epochs", [](auto& job) -> auto& { return job.outcome.epochs; });
  f("valid_rmse", [](auto& job) -> auto& { return job.outcome.valid_rmse; });
  f("valid_r2", [](auto& job) -> auto& { return job.outcome.valid_r2; });
  f("flops", [](auto& job) -> auto& { return job.outcome.flops; });
  f("executed_flops", [](auto& job) -> auto& { return job.outcome.executed_flops; });
  f("parameters", [](auto& job) -> auto& { return job.outcome.parameters; });
  f("seconds", [](auto& job) -> auto& { return job.outcome.seconds; });
  f("rank", [](auto& job) -> auto& { return job.outcome.rank; });
  f("device", [](auto& job) -> auto& { return job.outcome.device; });
}

std::string split_name(std::size_t split) { return "split" + std::to_string(split); }

void each_table_field(auto& table, auto f) {
  f("digest", table.digest);
  f("split_kind", table.split_kind);
  f("target_names", table.target_names);
  f("units", table.units);
  f("smiles", table.smiles);
  f("names", table.names);
  f("row", table.rows);
  f("measured", table.measured);
  f("left_out/line", table.left_out_lines);
  f("left_out/cause", table.left_out_causes);
  for (std::size_t k = 0; k < table.splits.size(); ++k) {
    f("splits/" + split_name(k) + "/train", table.splits[k].train);
    f("splits/" + split_name(k) + "/valid", table.splits[k].valid);
    f("splits/" + split_name(k) + "/test", table.splits[k].test);
  }
}

struct Selection {
  const char* group;
  std::optional<Tested> SearchResult::* trial;
};
constexpr std::array<Selection, 2> kSelections = {
    {{"best", &SearchResult::chosen}, {"default", &SearchResult::untuned}}};

template <class T>
void put(Group& group, const std::string& name, const T& value) {
  group.createDataSet(name, value);
}

// One target makes a vector, and several a matrix.
void put(Group& group, const std::string& name, const Targets& targets) {
  std::vector<std::size_t> shape = {targets.rows()};
  if (targets.columns > 1) shape.push_back(targets.columns);
  group.createDataSet<double>(name, HighFive::DataSpace(shape)).write_raw(targets.values.data());
}

template <class T>
void get(const Group& group, const std::string& name, T& value) {
  // HighFive fails on an empty list of strings.
  if (const auto dataset = group.getDataSet(name); dataset.getElementCount() > 0)
    dataset.read(value);
}

void get(const Group& group, const std::string& name, Targets& targets) {
  const auto dataset = group.getDataSet(name);
  const auto shape = dataset.getDimensions();
  targets.columns = shape.size() > 1 ? std::max<std::size_t>(shape[1], 1) : 1;
  targets.values.resize(dataset.getElementCount());
  dataset.read_raw(targets.values.data());
}

template <class Item, class Function>
auto column(const std::vector<Item>& items, Function value) {
  std::vector<std::remove_cvref_t<decltype(value(items[0]))>> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(value(item));
  return values;
}

void put_trials(Group group, const std::vector<FinishedJob>& jobs) {
  each_trial_column([&](const char* name, auto field) { put(group, name, column(jobs, field)); });
  put(group, "config", column(jobs, [](const auto& job) { return encode(job.config); }));
  put(group, "status", column(jobs, [](const auto& job) {
        return std::string(job.outcome.failed() ? "failed" : "done");
      }));
}

std::vector<FinishedJob> get_trials(const Group& group) {
  std::vector<FinishedJob> jobs;
  std::vector<std::string> configs;
  get(group, "config", configs);
  jobs.reserve(configs.size());
  for (const auto& config : configs) {
    jobs.push_back({.config = decode<Config>(config)});
  }
  each_trial_column([&](const char* name, auto field) {
    decltype(column(jobs, field)) values;
    get(group, name, values);
    for (std::size_t i = 0; i < jobs.size(); ++i) field(jobs[i]) = values.at(i);
  });
  return jobs;
}

void put_scores(Group& group, const Selection& selection, const Table& table,
                const ModelResult& model) {
  const auto targets = table.measured.columns;
  const auto splits = model.splits.size();
  Targets rmse{targets, std::vector(splits * targets, kAbsent)};
  Targets r2 = rmse;
  Targets mae = rmse;
  std::vector flops(splits, kAbsent);
  for (std::size_t k = 0; k < splits; ++k) {
    const auto& tested = model.splits[k].*selection.trial;
    if (!tested) continue;
    for (std::size_t t = 0; t < targets; ++t) {
      rmse.at(k, t) = tested->scores[t].rmse;
      r2.at(k, t) = tested->scores[t].r2;
      mae.at(k, t) = tested->scores[t].mae;
    }
    flops[k] = tested->job.outcome.flops;
    const auto& test = table.splits[k].test;
    auto split = group.createGroup(split_name(k));
    put(split, "row", column(test, [&](auto index) { return table.rows[index]; }));
    put(split, "measured", table.measured.select(test));
    put(split, "predicted", tested->predicted);
  }
  put(group, "rmse", rmse);
  put(group, "r2", r2);
  put(group, "mae", mae);
  put(group, "flops", flops);
  put(group, "finished",
      column(model.splits, [](const auto& split) -> int { return split.finished; }));
}

void put_selection(Group group, const Selection& selection, const Table& table,
                   const ModelResult& model) {
  put_scores(group, selection, table, model);
  put(group, "trial", column(model.splits, [&](const SearchResult& split) {
        const auto& tested = split.*selection.trial;
        return tested ? tested->job.key.trial : -1;
      }));
}

void put_combined(Group group, const Table& table, const ModelResult& model) {
  put_scores(group, kSelections[0], table, model);
  for (std::size_t k = 0; k < model.splits.size(); ++k) {
    const auto& members = model.splits[k].members;
    if (members.empty()) continue;
    Targets weights{.columns = table.measured.columns};
    for (const auto& member : members) weights.values.append_range(member.weights);
    auto listed = group.createGroup(split_name(k) + "/members");
    put(listed, "model", column(members, [](const auto& m) { return m.job.search.model; }));
    put(listed, "trial", column(members, [](const auto& m) { return m.job.trial; }));
    put(listed, "weight", weights);
  }
}

ModelResult get_combined(const Group& group, const std::string& name, const Table& table,
                         int epochs) {
  const auto flops = group.getDataSet("flops").read<std::vector<double>>();
  const auto finished = group.getDataSet("finished").read<std::vector<int>>();
  ModelResult model{name};
  for (int k = 0; k < std::ssize(table.splits); ++k) {
    auto& result = model.splits.emplace_back(finished.at(k) != 0);
    if (!group.exist(split_name(k))) continue;
    const auto split = group.getGroup(split_name(k));
    const auto models = split.getDataSet("members/model").read<std::vector<std::string>>();
    const auto trials = split.getDataSet("members/trial").read<std::vector<int>>();
    Targets weights;
    get(split, "members/weight", weights);
    check_shape(weights, models.size(), table);
    for (std::int32_t i = 0; i < std::ssize(models); ++i) {
      result.members.push_back(
          {{{table.name, models[i], k}, trials.at(i), epochs}, weights.select({&i, 1}).values});
    }
    Targets predicted;
    get(split, "predicted", predicted);
    result.chosen =
        score_on_test({.key = {{table.name, name, k}}, .outcome = {.flops = flops.at(k)}},
                      std::move(predicted), table);
  }
  return model;
}

void get_selection(const Group& group, const Selection& selection, const Results& results,
                   const Table& table, ModelResult& model) {
  const auto trial = group.getDataSet("trial").read<std::vector<int>>();
  const auto finished = group.getDataSet("finished").read<std::vector<int>>();
  for (int k = 0; k < std::ssize(model.splits); ++k) {
    model.splits[k].finished = finished.at(k) != 0;
    if (trial.at(k) < 0) continue;
    const JobKey key{{table.name, model.name, k}, trial[k], results.study.epochs};
    const auto job = std::ranges::lower_bound(results.jobs, key, {}, &FinishedJob::key);
    if (job == results.jobs.end() || job->key != key) throw InputError("a chosen trial is missing");
    Targets predicted;
    get(group, split_name(k) + "/predicted", predicted);
    model.splits[k].*selection.trial = score_on_test(*job, std::move(predicted), table);
  }
}

Table get_table(const Group& group, const std::string& name) {
  Table table{.name = name};
  table.splits.resize(group.getGroup("splits").getNumberObjects());
  each_table_field(table, [&](const std::string& path, auto& value) { get(group, path, value); });
  const auto rows = table.measured.rows();
  bool fits =
      table.smiles.size() == rows && table.names.size() == rows && table.rows.size() == rows;
  for (const auto& [train, valid, test] : table.splits) {
    for (const auto* part : {&train, &valid, &test}) {
      for (const std::size_t index : *part) fits = fits && index < rows;
    }
  }
  if (!fits) throw InputError("the columns of " + name + " differ in length");
  return table;
}

Results get_results(const Group& root) {
  check_format(root.getAttribute("format_version").read<int>());
  Results results{.study = decode<Study>(root.getAttribute("study").read<std::string>()),
                  .runs = decode<std::vector<Run>>(root.getAttribute("runs").read<std::string>()),
                  .jobs = get_trials(root.getGroup("trials")),
                  .planned_jobs = root.getAttribute("planned_jobs").read<std::int64_t>()};
  for (const auto& name : root.getAttribute("datasets").read<std::vector<std::string>>()) {
    auto& [table, models, combined] =
        results.datasets.emplace_back(get_table(root.getGroup("datasets/" + name), name));
    const auto add_combined = [&](const std::string& model) {
      const auto path = join({"combined", name, model}, "/");
      if (!root.exist(path)) return;
      combined.push_back(get_combined(root.getGroup(path), model, table, results.study.epochs));
    };
    add_combined(kBlend);
    for (const auto& space : results.study.models) {
      add_combined(ensemble_name(space.name));
      auto& model = models.emplace_back(space.name, std::vector<SearchResult>(table.splits.size()));
      for (const auto& selection : kSelections) {
        const auto group = root.getGroup(join({selection.group, name, model.name}, "/"));
        get_selection(group, selection, results, table, model);
      }
    }
  }
  return results;
}

struct InMemory {
  static void apply(hid_t access) { H5Pset_fapl_core(access, 1 << 20, /*backing_store=*/false); }
};

}  // namespace

std::string to_hdf5(const Results& results) {
  HighFive::FileAccessProps access;
  access.add(InMemory());
  HighFive::File file("results in memory", HighFive::File::Truncate, access);
  auto root = file.getGroup("/");
  root.createAttribute("format_version", kFormatVersion);
  root.createAttribute("study", encode(results.study));
  root.createAttribute("runs", encode(results.runs));
  root.createAttribute("versions", encode(results.runs.back().versions));
  root.createAttribute("hardware", encode(results.runs.back().hardware));
  root.createAttribute("planned_jobs", results.planned_jobs);
  root.createAttribute("finished", static_cast<int>(results.finished()));
  root.createAttribute(
      "datasets", column(results.datasets, [](const auto& dataset) { return dataset.table.name; }));
  put_trials(root.createGroup("trials"), results.jobs);
  for (const auto& [table, models, combined] : results.datasets) {
    auto group = root.createGroup("datasets/" + table.name);
    each_table_field(table,
                     [&](const std::string& path, const auto& value) { put(group, path, value); });
    for (const auto& model : models) {
      for (const auto& selection : kSelections) {
        const auto path = join({selection.group, table.name, model.name}, "/");
        put_selection(root.createGroup(path), selection, table, model);
      }
    }
    for (const auto& model : combined) {
      put_combined(root.createGroup(join({"combined", table.name, model.name}, "/")), table, model);
    }
  }
  file.flush();
  std::string image(std::max<ssize_t>(H5Fget_file_image(file.getId(), nullptr, 0), 0), '\0');
  if (H5Fget_file_image(file.getId(), image.data(), image.size()) <= 0) {
    throw std::runtime_error("HDF5 could not assemble the results");
  }
  return image;
}

std::string hdf5_version() { return H5_VERS_STR; }

Results read_hdf5(const std::filesystem::path& path) {
  const HighFive::SilenceHDF5 silence;
  try {
    return get_results(HighFive::File(path.string()).getGroup("/"));
  } catch (const std::exception& error) {
    throw InputError("cannot read " + path.string() + ": " + error.what());
  }
}

}  // namespace mogat::store
