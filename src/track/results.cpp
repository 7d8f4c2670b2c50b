#include "track/results.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "support/error.hpp"
#include "support/json.hpp"

namespace gradus::track {
namespace {

double nanoseconds_in(const std::string& unit) {
  if (unit == "ns") return 1;
  if (unit == "us") return 1e3;
  if (unit == "ms") return 1e6;
  if (unit == "s") return 1e9;
  fail("its time_unit is '{}', not ns, us, ms or s", unit);
}

void add_time(std::vector<double>& times, const Json::Value& row, const char* key) {
  if (row[key].isNull()) return;
  if (!row[key].isNumeric()) fail("its {} is not a number", key);
  const double time = row[key].asDouble() * nanoseconds_in(row.get("time_unit", "ns").asString());
  if (std::isfinite(time) && time >= 0) times.push_back(time);
}

// Gathers rows into benchmarks.
class RowGatherer {
 public:
  explicit RowGatherer(const Json::Value& rows) {
    for (const Json::Value& row : rows) {
      if (!row.isObject() || !row["name"].isString()) continue;
      if (std::string name = row["name"].asString(); name.ends_with("_stddev")) {
        deviations_.insert(std::move(name));
      }
    }
  }

  void add(const Json::Value& row, Json::ArrayIndex index) {
    if (!row.isObject() || !row["name"].isString()) fail("it has no name");
    const auto [name, statistic] = name_and_statistic(row);
    const bool failed = row["error_occurred"].asBool();
    if (!failed && !statistic.empty() && statistic != "mean" && statistic != "median") return;

    Entry& entry = entry_for(name, statistic, row, index);
    Measurement& measurement = entry.measurement;
    if (failed) {
      measurement.error = row.get("error_message", "error").asString();
    } else if (row["skipped"].asBool()) {
      measurement.skipped = row.get("skip_message", "skipped").asString();
    } else {
      add_times(entry, statistic, row, index);
    }
  }

  std::vector<Measurement> take() {
    std::vector<Measurement> measurements;
    measurements.reserve(entries_.size());
    for (Entry& entry : entries_) measurements.push_back(std::move(entry.measurement));
    return measurements;
  }

 private:
  enum class Source { nothing, mean, median, repetitions };  // From worst to best.
  struct Entry {
    Measurement measurement;
    std::pair<int, int> registration;
    Source source = Source::nothing;
  };
  struct Occurrences {
    std::size_t count = 0;
    std::size_t latest = 0;
  };

  // The statistic is empty for a row that holds one repetition.
  std::pair<std::string, std::string> name_and_statistic(const Json::Value& row) const {
    const std::string name = row["name"].asString();
    const std::string type = row["run_type"].asString();
    if (type == "iteration") return {name, ""};
    const std::size_t cut = std::min(name.rfind('_'), name.size());
    const std::string stem = name.substr(0, cut);
    const std::string suffix = name.substr(std::min(cut + 1, name.size()));
    if (row.isMember("aggregate_name")) {
      return {row.get("run_name", stem).asString(), row["aggregate_name"].asString()};
    }
    // Before 1.5 only the suffix marks an aggregate, and a benchmark may itself be called
    // "rolling_mean". A real mean comes with repetitions or a standard deviation.
    const bool of_repetitions =
        suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
    if (suffix == "BigO" || suffix == "RMS") return {stem, suffix};
    if (of_repetitions && (type == "aggregate" || was_repeated(stem))) return {stem, suffix};
    return {name, ""};
  }

  bool was_repeated(const std::string& name) const {
    const auto seen = names_.find(name);
    return deviations_.contains(name + "_stddev") ||
           (seen != names_.end() && entries_[seen->second.latest].measurement.real_ns.size() > 1);
  }

  Entry& entry_for(const std::string& name, const std::string& statistic, const Json::Value& row,
                   Json::ArrayIndex index) {
    const std::pair registration(row.get("family_index", -1).asInt(),
                                 row["per_family_instance_index"].asInt());
    Occurrences& seen = names_[name];
    if (seen.count > 0) {
      Entry& latest = entries_[seen.latest];
      const bool starts_over = statistic.empty() && row.get("repetition_index", 1).asInt() == 0;
      const bool is_another = registration.first < 0 ? starts_over
                                                     : registration != latest.registration &&
                                                           (starts_over || statistic == "mean");
      if (!is_another) return latest;
    }
    seen = {seen.count + 1, entries_.size()};
    return entries_.emplace_back(
        Entry{{.name = numbered_name(name, seen.count), .row = index}, registration});
  }

  static void add_times(Entry& entry, const std::string& statistic, const Json::Value& row,
                        Json::ArrayIndex index) {
    if (!row.isMember("real_time") && !row.isMember("cpu_time")) fail("it has no real_time");
    Source source = statistic == "mean" ? Source::mean : Source::median;
    if (statistic.empty()) source = Source::repetitions;
    if (source < entry.source) return;
    Measurement& measurement = entry.measurement;
    if (source > entry.source) {
      entry.source = source;
      measurement.real_ns.clear();
      measurement.cpu_ns.clear();
      measurement.row = index;
      measurement.threads = std::max(1.0, row["threads"].asDouble());
      if (source == Source::repetitions) measurement.iterations = row["iterations"].asDouble();
    }
    add_time(measurement.real_ns, row, "real_time");
    add_time(measurement.cpu_ns, row, "cpu_time");
  }

  std::vector<Entry> entries_;
  std::unordered_map<std::string, Occurrences> names_;
  std::unordered_set<std::string> deviations_;
};

std::string plain_text(const Json::Value& value) {
  if (value.isNumeric()) return fmt::format("{}", value.asDouble());  // 4.0 is 4.
  if (value.isConvertibleTo(Json::stringValue)) return value.asString();
  std::string text = to_json_text(value, JsonLayout::one_line);
  text.pop_back();
  return text;
}

std::string describe_caches(const Json::Value& caches) {
  std::vector<std::string> parts;
  for (const Json::Value& cache : caches) {
    if (!cache.isObject() || !cache["size"].isNumeric()) return plain_text(caches);
    parts.push_back(fmt::format("L{} {} {:g} KiB shared by {}", plain_text(cache["level"]),
                                plain_text(cache["type"]), cache["size"].asDouble() / 1024,
                                plain_text(cache["num_sharing"])));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Results parse_results(const Json::Value& root, std::string_view source) {
  if (!root.isObject() || !root["benchmarks"].isArray()) {
    fail("{} is not Google Benchmark's JSON: it has no list of \"benchmarks\"", source);
  }
  const Json::Value& rows = root["benchmarks"];
  RowGatherer gatherer(rows);
  Json::ArrayIndex index = 0;
  try {
    for (const Json::Value& row : rows) {
      gatherer.add(row, index);
      ++index;
    }
  } catch (const std::exception& error) {
    fail("{}: cannot read row {} of \"benchmarks\": {}", source, index + 1, error.what());
  }
  Results results{.benchmarks = gatherer.take()};
  if (root["context"].isObject()) results.context = root["context"];
  return results;
}

Results read_results(const std::filesystem::path& path) {
  Results results = parse_results(read_json(path), path.string());
  if (results.benchmarks.empty()) fail("{} holds no benchmarks", path.string());
  return results;
}

std::string numbered_name(const std::string& name, std::size_t occurrence) {
  return occurrence == 1 ? name : fmt::format("{} #{}", name, occurrence);
}

Json::Value hardware_of(const Json::Value& context) {
  Json::Value hardware(Json::objectValue);
  if (!context.isObject()) return hardware;
  for (const char* key : {"cpu_model", "num_cpus"}) {
    if (context.isMember(key)) hardware[key] = plain_text(context[key]);
  }
  if (!context["caches"].empty()) hardware["caches"] = describe_caches(context["caches"]);
  return hardware;
}

std::vector<std::string> hardware_differences(const Json::Value& old_context,
                                              const Json::Value& new_context) {
  const Json::Value before = hardware_of(old_context);
  const Json::Value after = hardware_of(new_context);
  std::vector<std::string> differences;
  for (const std::string& key : before.getMemberNames()) {
    if (!after.isMember(key) || before[key] == after[key]) continue;
    differences.push_back(
        fmt::format("{}: {} against {}", key, before[key].asString(), after[key].asString()));
  }
  return differences;
}

}  // namespace gradus::track
