#include "track/gate/paired.hpp"

#include <algorithm>
#include <format>

#include "support/error.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"
#include "track/gate/process_runner.hpp"
#include "track/harness/google_benchmark.hpp"

namespace gradus::track {
namespace {

Conditions conditions_for(const PairRunner& runner, const Lineup& lineup, const Budget& budget,
                          const BothSides<Listing>& listings, const PairedOptions& options) {
  Criteria criteria{options.decide, ratio_of_percent(options.threshold_percent), lineup.suite_size};
  if (!criteria.judge) {
    criteria.judge = [percent = options.threshold_percent](const Estimate& estimate) {
      return judge(estimate, percent);
    };
  }
  return {.criteria = criteria,
          .tolerance = ratio_of_percent(options.tolerance_percent()),
          .clock = options.clock,
          .long_window = budget.long_window(runner.cores()),
          .confirms_over_layouts = runner.has_layouts() && !options.always_over_layouts,
          .samples_over_layouts = runner.has_layouts() && options.always_over_layouts,
          // Two processes a core, in half of the free memory.
          .memory_for_a_process =
              static_cast<double>(runner.free_memory()) / static_cast<double>(4 * runner.cores()),
          .idle = {listings[kOld].idle, listings[kNew].idle}};
}

// A program of another kind may print lines when asked for a list, and then write no report.
void require_results(const std::vector<PairedBenchmark>& benchmarks, const Lineup& lineup,
                     const BothSides<std::string>& labels) {
  for (const SideIndex side : {kOld, kNew}) {
    std::size_t listed = 0;
    std::size_t silent = 0;
    for (std::size_t i = 0; i < benchmarks.size(); ++i) {
      if (!lineup.entrants[i].runnable_on_both()) continue;
      ++listed;
      if (benchmarks[i].entrant().standing[side].kind == Standing::absent) ++silent;
    }
    if (listed > 0 && silent == listed) {
      fail("{} writes no results to --benchmark_out: is it a Google Benchmark program?",
           labels[side]);
    }
  }
}

void add_conclusions(const std::vector<PairedBenchmark>& benchmarks, const Lineup& lineup,
                     Comparison& comparison) {
  std::vector<std::string> strays;
  for (std::size_t i = 0; i < benchmarks.size(); ++i) {
    const auto& [before, after] = benchmarks[i].entrant().standing;
    if (before.kind != Standing::absent || after.kind != Standing::absent) {
      comparison.benchmarks.push_back(benchmarks[i].conclusion());
    } else if (lineup.entrants[i].runnable_on_both()) {
      strays.push_back(lineup.entrants[i].name);
    }
  }
  if (!strays.empty()) {
    comparison.notices.push_back(
        std::format("Both sides list these lines, but run no benchmark of such a name: {}",
                    join(strays, ", ")));
  }
  const std::size_t brief = std::ranges::count_if(benchmarks, [](const PairedBenchmark& one) {
    return one.need() == Need::spare_time && one.evidence().lacks_long_loops();
  });
  if (brief > 0) {
    comparison.notices.push_back(
        std::format("There was no time for long loops on {} of the benchmarks. A larger --budget "
                    "would also show costs that come late there.",
                    brief));
  }
}

// If neither side can time anything, the cause lies outside the change: a missing file, say.
void excuse_if_nothing_runs(const std::vector<PairedBenchmark>& benchmarks,
                            Comparison& comparison) {
  const auto fails_alike = [](const PairedBenchmark& benchmark) {
    const auto& [before, after] = benchmark.entrant().standing;
    return before.broken() == after.broken() && after.kind != Standing::timed;
  };
  if (!std::ranges::all_of(benchmarks, fails_alike)) return;
  for (ComparedBenchmark& one : comparison.benchmarks) {
    if (one.verdict == Verdict::failed) one.undecided = true;
  }
}

// Every benchmark of the old side has failed.
Comparison failure_to_start(const BothSides<std::string>& labels, const Listing& old_listing,
                            const std::string& fault, const PairedOptions& options) {
  Comparison comparison = begin_comparison(options, labels);
  for (Entrant entrant :
       line_up({old_listing.names, old_listing.names}, labels, options).entrants) {
    entrant.standing[kNew] = {Standing::died, fault};
    comparison.benchmarks.push_back(judge_without_ratio(entrant));
  }
  return comparison;
}

}  // namespace

Comparison compare_in_pairs(PairRunner& runner, const BothSides<std::string>& labels,
                            const BothSides<Listing>& listings, const PairedOptions& options) {
  Comparison comparison = begin_comparison(options, labels);
  const Lineup lineup = line_up({listings[kOld].names, listings[kNew].names}, labels, options);
  const Budget budget(options.budget, lineup.entrants.size());
  const Conditions conditions = conditions_for(runner, lineup, budget, listings, options);
  std::vector<PairedBenchmark> benchmarks;
  for (const Entrant& entrant : lineup.entrants) {
    const bool self_timed = listings[kNew].self_timed.contains(entrant.registered_name);
    benchmarks.emplace_back(entrant, self_timed, conditions);
  }

  Schedule schedule(benchmarks, runner, budget, conditions, options.timeout);
  try {
    schedule.run([&](const PairEvent& event) {
      const Results& results = event.pair[kNew].results;
      if (comparison.context.empty() && !results.benchmarks.empty()) {
        comparison.context = results.context;
      }
      if (options.on_pair) options.on_pair(event);
    });
  } catch (const Interrupted&) {
    comparison.interrupted = true;
  }
  require_results(benchmarks, lineup, labels);

  comparison.seconds = runner.seconds();
  add_conclusions(benchmarks, lineup, comparison);
  excuse_if_nothing_runs(benchmarks, comparison);
  finish_comparison(comparison);
  const auto lacks_time = [&](const PairedBenchmark& one) {
    return one.need() >= (options.strict ? Need::verdict : Need::tolerance);
  };
  if (!comparison.interrupted && comparison.outcome() != Outcome::passed &&
      std::ranges::any_of(benchmarks, lacks_time)) {
    comparison.budget_needed = schedule.budget_needed(options.strict);
  }
  return comparison;
}

Comparison compare_programs(const BothSides<Program>& programs, const PairedOptions& options) {
  const double start = running_seconds();
  const BothSides<std::string> labels = {programs[kOld].label, programs[kNew].label};
  const TemporaryFolder folder;
  BothSides<GoogleBenchmark> harnesses;
  const auto inventory_of = [&](SideIndex side) {
    return take_inventory(programs[side], harnesses[side], options.timeout.value_or(kFirstTimeout),
                          folder.path() / (side == kOld ? "old" : "new"));
  };
  BothSides<Inventory> inventories = {inventory_of(kOld)};
  try {
    inventories[kNew] = inventory_of(kNew);
  } catch (const BrokenProgram& broken) {
    return failure_to_start(labels, inventories[kOld].listing, broken.what(), options);
  }
  const std::vector<std::string> notices = set_aside_common_libraries(programs, inventories);

  const auto side_of = [&](SideIndex side) {
    return ProcessRunner::Side{programs[side], &harnesses[side], inventories[side].libraries};
  };
  ProcessRunner runner({side_of(kOld), side_of(kNew)}, folder.path(), start);
  Comparison comparison = compare_in_pairs(
      runner, labels, {inventories[kOld].listing, inventories[kNew].listing}, options);
  comparison.notices.insert(comparison.notices.end(), notices.begin(), notices.end());
  const bool slower = comparison.count(Verdict::slower) > 0;
  if (slower && !programs[kNew].links.empty() && !runner.linked_any_layout()) {
    comparison.notices.emplace_back(
        "The programs could not be linked again in other code layouts, so a slowdown may come from "
        "code that only moved.");
  }
  return comparison;
}

}  // namespace gradus::track
