#include "track/lineup.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <unordered_map>

#include "support/error.hpp"
#include "track/median.hpp"
#include "track/selection.hpp"

namespace gradus::track {
namespace {

bool is_on_both(const Entrant& entrant) {
  return entrant.standing[kOld].runnable() && entrant.standing[kNew].runnable();
}

std::vector<Entrant> merge_names(const BothSides<std::vector<std::string>>& names) {
  std::vector<Entrant> entrants;
  std::unordered_map<std::string, std::size_t> positions;
  for (const SideIndex side : {kNew, kOld}) {
    std::unordered_map<std::string, std::size_t> occurrences;
    for (const std::string& registered : names[side]) {
      const std::string name = numbered_name(registered, ++occurrences[registered]);
      const auto [position, is_new] = positions.try_emplace(name, entrants.size());
      if (is_new) entrants.push_back({name, registered});
      entrants[position->second].standing[side].kind = Standing::untried;
    }
  }
  return entrants;
}

// Unknown for a library that was built without its version. Before 1.8.4 none is written.
std::optional<bool> divides_by_threads(const Json::Value& context) {
  const Json::Value& version = context["library_version"];
  if (!version.isString()) return true;
  const std::string text = version.asString();
  int major = 0;
  int minor = 0;
  std::sscanf(text.c_str() + (text.starts_with('v') ? 1 : 0), "%4d.%4d", &major, &minor);
  if (major == 0) return std::nullopt;
  return major == 1 && minor < 9;
}

}  // namespace

Comparison begin_comparison(const CompareOptions& options, const BothSides<std::string>& labels) {
  return {.old_side = {labels[kOld]},
          .new_side = {labels[kNew]},
          .clock = options.clock,
          .threshold_percent = options.threshold_percent,
          .strict = options.strict,
          .shard = options.shard,
          .date = current_date()};
}

Standing standing_of(const Measurement& measurement, Clock clock) {
  if (measurement.error) return {Standing::failed, *measurement.error};
  if (const auto& times = measurement.times(clock); !times.empty())
    return {Standing::timed, "", median(times)};
  if (measurement.skipped) return {Standing::untimed, "skipped: " + *measurement.skipped};
  return {Standing::untimed, "has no usable time"};
}

Lineup line_up(const BothSides<std::vector<std::string>>& names,
               const BothSides<std::string>& labels, const CompareOptions& options) {
  std::vector<Entrant> all = merge_names(names);
  if (std::none_of(all.begin(), all.end(), is_on_both)) {
    fail("{} and {} have no benchmark in common: one starts with '{}', the other with '{}'",
         labels[kOld], labels[kNew], names[kOld].at(0), names[kNew].at(0));
  }
  std::vector<std::string> all_names(all.size());
  std::transform(all.begin(), all.end(), all_names.begin(),
                 [](const Entrant& entrant) { return entrant.name; });
  const std::vector<bool> picked = apply_filter(options.filter, all_names);

  Lineup lineup;
  std::size_t on_both = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!picked[i] || (!options.only.empty() && all[i].name != options.only)) continue;
    if (is_on_both(all[i])) ++on_both;
    if (options.shard.contains(all[i].registered_name)) lineup.entrants.push_back(all[i]);
  }
  lineup.suite_size = std::max(lineup.suite_size, on_both);
  return lineup;
}

ComparedBenchmark judge_without_ratio(const Entrant& entrant) {
  const auto& [before, after] = entrant.standing;
  const auto verdict = [&](Verdict kind, std::string note) {
    return ComparedBenchmark{.name = entrant.name,
                             .verdict = kind,
                             .old_ns = entrant.standing[kOld].ns,
                             .new_ns = entrant.standing[kNew].ns,
                             .note = std::move(note)};
  };
  if (after.kind == Standing::failed) return verdict(Verdict::failed, after.cause);
  if (after.kind == Standing::absent) return verdict(Verdict::removed, "");
  if (before.kind == Standing::absent) {
    return verdict(Verdict::added, after.kind == Standing::untried ? "not run" : after.cause);
  }
  // The change that repairs a benchmark must be able to pass the gate.
  if (before.kind == Standing::failed) {
    return verdict(Verdict::inconclusive, "the old side failed: " + before.cause);
  }
  if (before.kind == Standing::untimed && after.kind == Standing::timed) {
    return verdict(Verdict::added, "old side " + before.cause);
  }
  if (before.kind == Standing::timed && after.kind == Standing::untimed) {
    return verdict(Verdict::removed, "new side " + after.cause);
  }
  return verdict(Verdict::inconclusive, after.cause.empty() ? "not run" : after.cause);
}

BothSides<double> thread_factors(const Json::Value& old_context, const Json::Value& new_context,
                                 double threads, Clock clock) {
  if (threads == 1 || clock == Clock::cpu) return {1, 1};
  const std::optional<bool> old_divides = divides_by_threads(old_context);
  const std::optional<bool> new_divides = divides_by_threads(new_context);
  if (!old_divides || !new_divides || old_divides == new_divides) return {1, 1};
  return {*old_divides ? threads : 1, *new_divides ? threads : 1};
}

}  // namespace gradus::track
