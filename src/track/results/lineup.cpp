#include "track/results/lineup.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/error.hpp"
#include "track/results/selection.hpp"
#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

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

}  // namespace

Comparison begin_comparison(const CompareOptions& options, const BothSides<std::string>& labels) {
  return {.old_side = {labels[kOld]},
          .new_side = {labels[kNew]},
          .clock = options.clock,
          .threshold_percent = options.threshold_percent,
          .tolerance_percent = options.tolerance_percent(),
          .strict = options.strict,
          .shard = options.shard,
          .date = current_date()};
}

Standing standing_of(const Measurement& measurement, Clock clock) {
  if (measurement.error) return {Standing::failed, *measurement.error};
  if (const auto& times = measurement.times(clock); !times.empty())
    return {Standing::timed, "", median(times)};
  if (measurement.skipped) return {Standing::skipped, "skipped: " + *measurement.skipped};
  return {Standing::failed, "it has no usable time"};
}

Lineup line_up(const BothSides<std::vector<std::string>>& names,
               const BothSides<std::string>& labels, const CompareOptions& options) {
  std::vector<Entrant> all = merge_names(names);
  if (std::ranges::none_of(all, &Entrant::runnable_on_both)) {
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
    if (all[i].runnable_on_both()) ++on_both;
    if (options.shard.contains(all[i].registered_name)) lineup.entrants.push_back(all[i]);
  }
  lineup.suite_size = std::max(lineup.suite_size, on_both);
  return lineup;
}

std::string joined_notes(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : "; ") + second;
}

ComparedBenchmark judge_without_ratio(const Entrant& entrant) {
  const auto& [before, after] = entrant.standing;
  const auto verdict = [&](Verdict kind, std::string note, bool undecided = false) {
    return ComparedBenchmark{.name = entrant.name,
                             .verdict = kind,
                             .old_ns = entrant.standing[kOld].ns,
                             .new_ns = entrant.standing[kNew].ns,
                             .note = std::move(note),
                             .undecided = undecided};
  };
  if (before.kind == Standing::died && after.kind == Standing::died) {
    return verdict(Verdict::failed, after.cause, true);
  }
  if (after.broken()) {
    return verdict(Verdict::failed,
                   joined_notes(after.cause, before.broken() ? "the old side fails too" : ""));
  }
  if (after.kind == Standing::absent) return verdict(Verdict::removed, "");
  if (before.kind == Standing::absent) {
    const bool untried = after.kind == Standing::untried;  // It might yet fail.
    return verdict(Verdict::added, untried ? "not run" : after.cause, untried);
  }
  // The change that repairs a benchmark must be able to pass the gate.
  if (before.broken()) {
    return verdict(Verdict::inconclusive, "the old side failed: " + before.cause);
  }
  if (before.kind == Standing::skipped && after.kind == Standing::timed) {
    return verdict(Verdict::added, "old side " + before.cause);
  }
  if (before.kind == Standing::timed && after.kind == Standing::skipped) {
    return verdict(Verdict::removed, "new side " + after.cause);
  }
  if (entrant.runnable_on_both()) return verdict(Verdict::inconclusive, "not run", true);
  return verdict(Verdict::inconclusive, after.cause);
}

void finish_comparison(Comparison& comparison) {
  const double tolerance = ratio_of_percent(comparison.tolerance_percent.value());
  for (ComparedBenchmark& one : comparison.benchmarks) {
    if (!one.estimate || one.verdict == Verdict::slower) continue;
    // The spread of a file's repetitions can be wide even against itself, and no more can be run.
    const bool alike =
        !comparison.paired &&
        one.estimate->ratio <= std::min(tolerance, ratio_of_percent(kDefaultTolerancePercent));
    one.undecided = one.estimate->high > tolerance && !alike;
  }
  sort_worst_first(comparison.benchmarks);
}

}  // namespace gradus::track
