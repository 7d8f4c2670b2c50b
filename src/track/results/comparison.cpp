#include "track/results/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <tuple>
#include <utility>

#include "support/error.hpp"
#include "support/json.hpp"
#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

constexpr std::string_view kComparisonFormat = "gradus-comparison";
constexpr int kComparisonVersion = 1;
constexpr std::array<std::string_view, 7> kVerdictNames = {
    "failed", "slower", "inconclusive", "removed", "added", "faster", "same"};

Json::Value number_or_null(std::optional<double> number) {
  return number ? Json::Value(*number) : Json::Value();
}

std::optional<double> optional_number(const Json::Value& value) {
  return value.isNull() ? std::nullopt : std::optional(value.asDouble());
}

Json::Value side_to_json(const Side& side) {
  Json::Value json;
  json["label"] = side.label;
  json["commit"] = side.commit.empty() ? Json::Value() : side.commit;
  json["uncommitted"] = side.uncommitted;
  return json;
}

Side parse_side(const Json::Value& json) {
  return {json["label"].asString(), json["commit"].asString(), json["uncommitted"].asBool()};
}

Json::Value compared_to_json(const ComparedBenchmark& benchmark) {
  Json::Value json;
  json["name"] = benchmark.name;
  json["verdict"] = std::string(to_string(benchmark.verdict));
  json["ratio"] = benchmark.estimate ? benchmark.estimate->ratio : Json::Value();
  json["low"] = benchmark.estimate ? benchmark.estimate->low : Json::Value();
  json["high"] = benchmark.estimate ? benchmark.estimate->high : Json::Value();
  json["old_ns"] = number_or_null(benchmark.old_ns);
  json["new_ns"] = number_or_null(benchmark.new_ns);
  json["pairs"] = Json::UInt64{benchmark.pairs};
  if (!benchmark.note.empty()) json["note"] = benchmark.note;
  if (!benchmark.method.empty()) json["method"] = benchmark.method;
  if (benchmark.undecided) json["undecided"] = true;
  return json;
}

ComparedBenchmark parse_compared(const Json::Value& json) {
  if (!json["name"].isString()) fail("a benchmark has no name");
  const std::string verdict = json["verdict"].asString();
  const auto* const known = std::find(kVerdictNames.begin(), kVerdictNames.end(), verdict);
  if (known == kVerdictNames.end()) fail("'{}' is not a verdict", verdict);
  ComparedBenchmark benchmark{.name = json["name"].asString(),
                              .verdict = static_cast<Verdict>(known - kVerdictNames.begin()),
                              .old_ns = optional_number(json["old_ns"]),
                              .new_ns = optional_number(json["new_ns"]),
                              .pairs = json["pairs"].asUInt(),
                              .note = json["note"].asString(),
                              .method = json["method"].asString(),
                              .undecided = json["undecided"].asBool()};
  if (const std::optional<double> ratio = optional_number(json["ratio"])) {
    if (!std::isfinite(*ratio) || *ratio <= 0) fail("{} has a ratio of {}", benchmark.name, *ratio);
    benchmark.estimate = {*ratio, json["low"].asDouble(),
                          optional_number(json["high"]).value_or(kUnbounded)};
  }
  return benchmark;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  return kVerdictNames.at(std::to_underlying(verdict));
}

Verdict judge(const Estimate& estimate, double threshold_percent) {
  const double limit = ratio_of_percent(threshold_percent);
  if (estimate.low > limit) return Verdict::slower;
  if (estimate.high < 1 / limit) return Verdict::faster;
  if (estimate.low >= 1 / limit && estimate.high <= limit) return Verdict::same;
  return Verdict::inconclusive;
}

std::string_view to_string(Outcome outcome) {
  return std::array{"passed", "failed", "undecided"}.at(std::to_underlying(outcome));
}

bool Comparison::is_finding(const ComparedBenchmark& benchmark) const {
  if (benchmark.verdict == Verdict::failed) return !benchmark.undecided;
  return benchmark.verdict <= (strict ? Verdict::removed : Verdict::slower);
}

Outcome Comparison::outcome() const {
  if (std::ranges::any_of(benchmarks, [&](const auto& one) { return is_finding(one); })) {
    return Outcome::failed;
  }
  const bool open = interrupted || std::ranges::any_of(benchmarks, &ComparedBenchmark::undecided);
  return open ? Outcome::undecided : Outcome::passed;
}

std::optional<double> Comparison::geometric_mean() const {
  std::vector<double> logarithms;
  for (const ComparedBenchmark& one : benchmarks) {
    if (one.estimate) logarithms.push_back(std::log(one.estimate->ratio));
  }
  return logarithms.empty() ? std::nullopt : std::optional(std::exp(mean(logarithms)));
}

const ComparedBenchmark* Comparison::worst_possible() const {
  const auto worst = std::ranges::max_element(benchmarks, {}, &ComparedBenchmark::highest_ratio);
  return worst == benchmarks.end() || worst->highest_ratio() == 0 ? nullptr : &*worst;
}

std::size_t Comparison::count(Verdict verdict) const {
  return std::count_if(benchmarks.begin(), benchmarks.end(),
                       [&](const ComparedBenchmark& one) { return one.verdict == verdict; });
}

void sort_worst_first(std::vector<ComparedBenchmark>& benchmarks) {
  const auto rank = [](const ComparedBenchmark& one) {
    return std::tuple(one.verdict, !one.undecided, one.estimate ? -one.estimate->ratio : 0);
  };
  std::stable_sort(benchmarks.begin(), benchmarks.end(),
                   [&](const auto& left, const auto& right) { return rank(left) < rank(right); });
}

std::string current_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

Json::Value to_json(const Comparison& comparison) {
  Json::Value json;
  json["format"] = std::string(kComparisonFormat);
  json["version"] = kComparisonVersion;
  json["old"] = side_to_json(comparison.old_side);
  json["new"] = side_to_json(comparison.new_side);
  json["paired"] = comparison.paired;
  json["clock"] = comparison.clock == Clock::real ? "real" : "cpu";
  json["threshold_percent"] = comparison.threshold_percent;
  json["tolerance_percent"] = number_or_null(comparison.tolerance_percent);
  json["outcome"] = std::string(to_string(comparison.outcome()));
  json["geometric_mean"] = number_or_null(comparison.geometric_mean());
  const ComparedBenchmark* worst = comparison.worst_possible();
  json["worst_possible"] = worst == nullptr ? Json::Value() : worst->highest_ratio();
  json["notices"] = json_array(comparison.notices);
  json["strict"] = comparison.strict;
  json["shard"] = to_string(comparison.shard);
  json["date"] = comparison.date;
  json["context"] = comparison.context;
  json["seconds"] = comparison.seconds;
  json["interrupted"] = comparison.interrupted;
  json["budget_needed"] = number_or_null(comparison.budget_needed);
  Json::Value& rows = json["benchmarks"] = Json::arrayValue;
  for (const ComparedBenchmark& one : comparison.benchmarks) rows.append(compared_to_json(one));
  return json;
}

bool is_comparison(const Json::Value& root) {
  if (!root.isObject() || !root["benchmarks"].isArray()) return false;
  const Json::Value& first = root["benchmarks"][0];
  return root["format"] == std::string(kComparisonFormat) ||
         (first.isObject() && first["verdict"].isString());
}

Comparison parse_comparison(const Json::Value& root, std::string_view source) {
  if (!is_comparison(root)) fail("{} is not the JSON of gradus compare", source);
  try {
    const int version = root.get("version", 1).asInt();
    if (version > kComparisonVersion) fail("its version, {}, needs a newer gradus", version);
    Comparison comparison{.old_side = parse_side(root["old"]),
                          .new_side = parse_side(root["new"]),
                          .paired = root.get("paired", true).asBool(),
                          .clock = root["clock"] == "cpu" ? Clock::cpu : Clock::real,
                          .threshold_percent = root.get("threshold_percent", 2).asDouble(),
                          .tolerance_percent = optional_number(root["tolerance_percent"]),
                          .strict = root["strict"].asBool(),
                          .shard = parse_shard(root.get("shard", "1/1").asString()),
                          .date = root["date"].asString(),
                          .seconds = root["seconds"].asDouble(),
                          .interrupted = root["interrupted"].asBool(),
                          .budget_needed = optional_number(root["budget_needed"])};
    if (root["context"].isObject()) comparison.context = root["context"];
    for (const Json::Value& notice : root["notices"])
      comparison.notices.push_back(notice.asString());
    for (const Json::Value& row : root["benchmarks"]) {
      comparison.benchmarks.push_back(parse_compared(row));
    }
    return comparison;
  } catch (const std::exception& error) {
    fail("cannot read the comparison in {}: {}", source, error.what());
  }
}

}  // namespace gradus::track
