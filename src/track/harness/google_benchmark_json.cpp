#include "track/harness/google_benchmark_json.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <regex>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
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

// A counter of the same name is a number.
bool is_set(const Json::Value& flag) { return flag.isBool() && flag.asBool(); }

void add_time(Measurement& measurement, const Json::Value& row, Clock clock) {
  const char* key = clock == Clock::real ? "real_time" : "cpu_time";
  if (!row.isMember(key)) return;
  if (!row[key].isNumeric() && !row[key].isNull()) fail("its {} is not a number", key);
  // Tools that rewrite JSON turn NaN into null.
  const double time = row[key].isNull() ? NAN
                                        : row[key].asDouble() *
                                              nanoseconds_in(row.get("time_unit", "ns").asString());
  if (std::isfinite(time) && time >= 0) {
    (clock == Clock::real ? measurement.real_ns : measurement.cpu_ns).push_back(time);
  } else if (clock == Clock::real) {
    measurement.error = std::format("its time is {}", time);
  }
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
    const bool failed = is_set(row["error_occurred"]);
    if (!failed && !statistic.empty() && statistic != "mean" && statistic != "median") return;

    Entry& entry = entry_for(name, statistic, row, index);
    Measurement& measurement = entry.measurement;
    if (failed) {
      measurement.error = row.get("error_message", "error").asString();
    } else if (is_set(row["skipped"])) {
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
    if (row["aggregate_name"].isString()) {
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
    add_time(measurement, row, Clock::real);
    add_time(measurement, row, Clock::cpu);
  }

  std::vector<Entry> entries_;
  std::unordered_map<std::string, Occurrences> names_;
  std::unordered_set<std::string> deviations_;
};

// The library writes a row's counters after its own keys, and a counter may be called "threads" or
// "real_time". The parser would keep the last of two equal keys, so later ones are numbered.
std::string with_distinct_row_keys(std::string_view text) {
  constexpr int kRowDepth = 3;
  std::string distinct;
  std::size_t copied = 0;
  std::unordered_map<std::string_view, std::size_t> keys;
  std::string_view last_string;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t start = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      last_string = text.substr(start, at - start);
    } else if (text[at] == '{' || text[at] == '[') {
      if (++depth == kRowDepth) keys = decltype(keys)();
    } else if (text[at] == '}' || text[at] == ']') {
      --depth;
    } else if (text[at] == ':' && depth == kRowDepth && !last_string.empty()) {
      const std::size_t end = last_string.data() + last_string.size() - text.data();
      if (const std::size_t count = ++keys[std::exchange(last_string, {})]; count > 1) {
        distinct.append(text, copied, end - copied).append(numbered_name("", count));
        copied = end;
      }
    }
  }
  return distinct.append(text, copied);
}

// The first number, such as 450,040 or 1,5e+02, that a locale has put a separator into.
std::string localised_number(std::string_view text) {
  static const std::regex kSeparated("^ ?(-?[0-9]+(([,' ]|[^ -~\t\r\n]+|[.][0-9]{3}[.])[0-9]+)+)");
  constexpr std::size_t kLongest = 40;
  for (std::size_t at = text.find("\":"); at != text.npos; at = text.find("\":", at + 1)) {
    const std::string value(text.substr(at + 2, kLongest));
    if (std::smatch match; std::regex_search(value, match, kSeparated)) return match[1];
  }
  return "";
}

}  // namespace

Json::Value parse_results_json(std::string_view text, std::string_view source) {
  try {
    return parse_json(with_distinct_row_keys(text), source);
  } catch (const std::runtime_error&) {
    const std::string number = localised_number(text);
    if (number.empty()) throw;
    fail(
        "{} is not JSON: the number {} has digit grouping or a decimal comma. Run the benchmark "
        "with LC_ALL=C, or keep it from setting a global locale",
        source, number);
  }
}

Json::Value read_results_json(const std::filesystem::path& path) {
  return parse_results_json(read_file(path, kMaxJsonBytes), path.string());
}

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
  results.random_addresses = results.context.get("aslr_enabled", true) != false;
  return results;
}

Results read_results(const std::filesystem::path& path) {
  Results results = parse_results(read_results_json(path), path.string());
  if (results.benchmarks.empty()) fail("{} holds no benchmarks", path.string());
  return results;
}

}  // namespace gradus::track
