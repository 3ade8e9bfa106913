#include "store/json.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace mogat::store {
namespace {

using Json = nlohmann::json;

// Each record names its fields once, for both directions.
template <class T, class Record>
concept Is = std::is_same_v<std::remove_const_t<T>, Record>;

void fields(Is<Range> auto& x, auto f) { f("low", x.low, "high", x.high, "log", x.log); }
void fields(Is<Hyperparameter> auto& x, auto f) {
  f("key", x.key, "default", x.standard, "allowed", x.allowed, "search", x.search, "choices",
    x.choices);
}
void fields(Is<ModelSpace> auto& x, auto f) {
  f("name", x.name, "hyperparameters", x.space.hyperparameters, "network", x.network);
}
void fields(Is<Rung> auto& x, auto f) { f("epochs", x.epochs, "promoted", x.promoted); }
void fields(Is<Study> auto& x, auto f) {
  f("models", x.models, "trials", x.trials, "epochs", x.epochs, "sampler", x.sampler, "pruner",
    x.pruner, "rungs", x.rungs, "seed", x.seed, "comparison", x.comparison);
}
void fields(Is<Parts> auto& x, auto f) { f("train", x.train, "valid", x.valid, "test", x.test); }
void fields(Is<Table> auto& x, auto f) {
  f("name", x.name, "digest", x.digest, "split_kind", x.split_kind, "target_names", x.target_names,
    "units", x.units, "smiles", x.smiles, "names", x.names, "rows", x.rows, "targets",
    x.measured.columns, "measured", x.measured.values, "left_out_lines", x.left_out_lines,
    "left_out_causes", x.left_out_causes, "splits", x.splits);
}
void fields(Is<Run> auto& x, auto f) {
  f("command", x.command, "started", x.started, "ranks", x.ranks, "versions", x.versions,
    "hardware", x.hardware);
}
void fields(Is<SearchKey> auto& x, auto f) {
  f("dataset", x.dataset, "model", x.model, "split", x.split);
}
void fields(Is<JobKey> auto& x, auto f) {
  fields(x.search, f);
  f("trial", x.trial, "max_epochs", x.max_epochs);
}
void fields(Is<Outcome> auto& x, auto f) {
  f("failure", x.failure, "epochs", x.epochs, "valid_rmse", x.valid_rmse, "valid_r2", x.valid_r2,
    "flops", x.flops, "executed_flops", x.executed_flops, "parameters", x.parameters, "seconds",
    x.seconds, "rank", x.rank, "device", x.device);
}
void fields(Is<std::monostate> auto& /*x*/, auto /*f*/) {}
void fields(Is<Began> auto& x, auto f) {
  f("study", x.study, "run", x.run, "datasets", x.datasets, "tables", x.tables, "planned_jobs",
    x.planned_jobs);
}
void fields(Is<Started> auto& x, auto f) {
  fields(x.job, f);
  f("rank", x.rank);
}
void fields(Is<Lost> auto& x, auto f) {
  fields(x.job, f);
  f("cause", x.cause, "alone", x.alone);
}
void fields(Is<Ended> auto& x, auto f) {
  fields(x.job.key, f);
  fields(x.job.outcome, f);
  f("config", x.job.config, "offset", x.predictions.offset, "size", x.predictions.size);
}
void fields(Is<Searched> auto& x, auto f) {
  fields(x.search, f);
  f("trials", x.trials, "superseded", x.superseded);
}

// In the order of Event's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Event>> kEventNames = {
    "", "study", "start", "lost", "end", "searched"};

template <class T>
Json write(const T& value);
template <class T>
void read(const Json& json, T& value);

struct WriteFields {
  Json* object;
  void operator()(const char* name, const auto& value, const auto&... rest) const {
    (*object)[name] = write(value);
    if constexpr (sizeof...(rest) > 0) (*this)(rest...);
  }
};

struct ReadFields {
  const Json* object;
  void operator()(const char* name, auto& value, auto&... rest) const {
    read(object->at(name), value);
    if constexpr (sizeof...(rest) > 0) (*this)(rest...);
  }
};

template <class T>
concept List = requires(T list) { list.emplace_back(); };

template <class T>
Json write(const T& value) {
  if constexpr (requires { fields(value, WriteFields{}); }) {
    auto object = Json::object();
    fields(value, WriteFields{&object});
    return object;
  } else if constexpr (List<T>) {
    auto array = Json::array();
    for (const auto& item : value) array.push_back(write(item));
    return array;
  } else if constexpr (Is<T, Event>) {
    Json object = std::visit([](const auto& event) { return write(event); }, value);
    object["event"] = kEventNames[value.index()];
    if (std::holds_alternative<Began>(value)) object["format_version"] = kFormatVersion;
    return object;
  } else if constexpr (Is<T, Config>) {
    auto object = Json::object();
    for (const auto& [key, item] : value.values) object[key] = write(item);
    return object;
  } else if constexpr (Is<T, Value>) {
    return std::visit([](const auto& item) { return Json(item); }, value);
  } else if constexpr (Is<T, std::optional<Range>>) {
    return value ? write(*value) : Json();
  } else {
    return value;  // NaN is written as null
  }
}

template <std::size_t kIndex = 1>
void read_event(const Json& json, std::string_view name, Event& event) {
  if (name == kEventNames[kIndex]) return read(json, event.emplace<kIndex>());
  if constexpr (kIndex + 1 < kEventNames.size()) read_event<kIndex + 1>(json, name, event);
}

template <class T>
void read(const Json& json, T& value) {
  if constexpr (requires { fields(value, ReadFields{}); }) {
    fields(value, ReadFields{&json});
  } else if constexpr (List<T>) {
    value.clear();
    for (const auto& item : json) read(item, value.emplace_back());
  } else if constexpr (Is<T, Event>) {
    check_format(json.value("format_version", kFormatVersion));
    read_event(json, json.at("event").get_ref<const std::string&>(), value);
  } else if constexpr (Is<T, Config>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      read(item, value.values[key]);
    }
  } else if constexpr (Is<T, Value>) {
    value = json.is_string()         ? Value(json.get<std::string>())
            : json.is_number_float() ? Value(json.get<double>())
                                     : Value(json.get<std::int64_t>());
  } else if constexpr (Is<T, std::optional<Range>>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (Is<T, double>) {
    value = json.is_null() ? kAbsent : json.get<double>();
  } else {
    json.get_to(value);
  }
}

}  // namespace

template <class T>
std::string encode(const T& value) {
  return write(value).dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class T>
T decode(std::string_view text) {
  T value{};
  try {
    read(Json::parse(text), value);
  } catch (const Json::exception& error) {
    throw InputError(std::string("damaged: ") + error.what());
  }
  return value;
}

void check_format(int version) {
  if (version <= kFormatVersion) return;
  throw InputError("format " + std::to_string(version) + " needs a later release of MoGAT");
}

template std::string encode(const Event&);
template std::string encode(const Study&);
template std::string encode(const Config&);
template std::string encode(const std::vector<Run>&);
template std::string encode(const std::map<std::string, std::string>&);
template Event decode(std::string_view);
template Study decode(std::string_view);
template Config decode(std::string_view);
template std::vector<Run> decode(std::string_view);
template std::map<std::string, std::string> decode(std::string_view);

}  // namespace mogat::store
