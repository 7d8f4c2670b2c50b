#include "track/paired.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "track/pace.hpp"
#include "track/pair_runner.hpp"
#include "track/process.hpp"
#include "track/schedule.hpp"

namespace gradus::track {
namespace {

// Of the error rate, for benchmarks that start over with long windows.
constexpr double kShareOfRestarts = 0.1;

class PairedRun {
 public:
  PairedRun(const BothSides<Program*>& programs, const PairedOptions& options, const Lineup& lineup,
            const BothSides<Listing>& listings)
      : runner_(programs, options, listings[kOld].seconds + listings[kNew].seconds),
        options_(options),
        tests_(lineup.suite_size, 1 - kShareOfRestarts),
        restart_tests_(lineup.suite_size, kShareOfRestarts),
        random_(options.seed.value_or(std::random_device()())),
        start_up_(std::min(listings[kOld].start_up, listings[kNew].start_up)),
        schedule_(start_up_, lineup.entrants.size(), options.budget,
                  tests_.fastest.fewest_samples()) {
    for (const Entrant& entrant : lineup.entrants) {
      contenders_.push_back({entrant, rehearsal_pace(entrant.registered_name)});
    }
  }

  void measure() {
    // The first rehearsal runs whatever the budget, to learn what budget is needed.
    for (bool first = true; first || runner_.time_left() > 0; first = false) {
      report_progress();
      if (const Batch batch = schedule_.next_rehearsal(contenders_); !batch.empty()) {
        rehearse(batch);
      } else if (const Batch next = schedule_.next_sample(contenders_, runner_.time_left());
                 !next.empty()) {
        next.front()->needs_check() ? check(next) : sample(next);
      } else {
        break;
      }
    }
    runner_.require_results();
  }

  void conclude(Comparison& comparison) {
    comparison.context = runner_.context(kNew);
    comparison.seconds = runner_.seconds();
    if (!comparison.interrupted) comparison.budget_needed = budget_needed();
    for (const Contender& contender : contenders_) {
      if (contender.standing[kOld].kind != Standing::absent ||
          contender.standing[kNew].kind != Standing::absent) {
        comparison.benchmarks.push_back(conclusion_for(contender));
      }
    }
    sort_worst_first(comparison.benchmarks);
  }

 private:
  double limit() const { return 1 + options_.threshold_percent / 100; }

  Verdict decide(const Estimate& estimate) const {
    return options_.decide ? options_.decide(estimate)
                           : judge(estimate, options_.threshold_percent);
  }

  SideIndex random_side() { return random_() % 2 == 0 ? kOld : kNew; }

  SuiteTests& tests_for(const Contender& contender) {
    return contender.check == Contender::Check::started_over ? restart_tests_ : tests_;
  }

  void report_progress() const {
    if (!options_.on_progress) return;
    const std::size_t settled = std::count_if(
        contenders_.begin(), contenders_.end(),
        [](const Contender& one) { return !one.needs_rehearsal() && !one.needs_samples(); });
    options_.on_progress({runner_.seconds(), settled, contenders_.size()});
  }

  // The old side goes first, so that its time tells a hang of the new side from a slow benchmark.
  // That order is not random, which is why a rehearsal is no sample.
  void rehearse(const Batch& batch) {
    Pair pair;
    const Batch timed = runner_.run_pair(batch, pace_of(batch), kOld, pair);
    if (timed.empty()) return;
    const double overhead = overhead_of(pair);
    schedule_.note_rehearsal(batch.size(), pair[kOld].seconds, overhead);
    const double set_up = std::max(0.0, overhead - start_up_) / static_cast<double>(batch.size());
    for (Contender* contender : timed) {
      runner_.add_pair(contender->rehearsal, *contender, pair, false);
      contender->note_suspicion(contender->rehearsal.estimate(tests_).ratio, limit());
      contender->overhead = overhead;
      contender->set_up = set_up;
      contender->learn_pace(pair);
      contender->watch_for_cold_starts(pair);
    }
  }

  void sample(const Batch& batch) {
    const bool quick = batch.front()->wants_quick_pair(schedule_.short_of_time());
    Pace pace = pace_of(batch);
    if (quick) pace.repetitions = kQuickRepetitions;
    Pair pair;
    for (Contender* contender : runner_.run_pair(batch, pace, random_side(), pair)) {
      runner_.add_pair(contender->evidence, *contender, pair, quick);
      const Estimate estimate = contender->evidence.estimate(tests_for(*contender));
      contender->verdict = decide(estimate);
      contender->note_suspicion(estimate.ratio, limit());
      if (batch.size() > 1) contender->company_costs = overhead_of(pair) > 3 * contender->overhead;
      contender->watch_for_cold_starts(pair);
    }
  }

  void check(const Batch& batch) {
    Pair pair;
    for (Contender* contender : runner_.run_pair(batch, {kLongWindow, 1}, random_side(), pair)) {
      Evidence long_pair;
      runner_.add_pair(long_pair, *contender, pair, false);
      const Estimate brief = contender->evidence.estimate(tests_);
      const double ratio = long_pair.estimate(tests_).ratio;
      const bool same_verdict = decide({ratio, ratio, ratio}) == contender->verdict;
      contender->note_check(brief, same_verdict ? brief.ratio : ratio);
    }
  }

  std::optional<double> budget_needed() {
    double known_cost = 0;
    double known = 0;
    for (const Contender& contender : contenders_) {
      known_cost += contender.share_of_pair;
      known += contender.share_of_pair > 0 ? 1 : 0;
    }
    double more = 0;
    for (const Contender& contender : contenders_) {
      if (!contender.needs_rehearsal() && !contender.needs_samples()) continue;
      const double cost =
          contender.share_of_pair > 0 ? contender.share_of_pair : known_cost / std::max(1.0, known);
      more += cost * contender.pairs_to_go(tests_.fastest, limit());
    }
    return more > 0 ? std::optional(std::ceil(std::max(runner_.seconds(), options_.budget) + more))
                    : std::nullopt;
  }

  ComparedBenchmark conclusion_for(const Contender& contender) {
    if (!contender.timed_on_both() || contender.rehearsal.pairs() == 0) {
      return judge_without_ratio(contender);
    }
    const std::size_t pairs = contender.evidence.pairs();
    const Evidence& evidence = pairs > 0 ? contender.evidence : contender.rehearsal;
    const auto [old_ns, new_ns] = evidence.old_and_new_ns(tests_for(contender));
    return {
        .name = contender.name,
        .verdict = contender.verdict,
        .estimate = evidence.estimate(tests_for(contender)),
        .old_ns = old_ns,
        .new_ns = new_ns,
        .pairs = pairs,
        .note = contender.check == Contender::Check::started_over ? "timed with long windows" : ""};
  }

  PairRunner runner_;
  const PairedOptions& options_;
  SuiteTests tests_;
  SuiteTests restart_tests_;
  std::mt19937 random_;
  double start_up_;
  Schedule schedule_;
  std::vector<Contender> contenders_;
};

}  // namespace

Comparison compare_programs(Program& old_program, Program& new_program,
                            const PairedOptions& options) {
  const BothSides<std::string> labels = {old_program.label(), new_program.label()};
  Comparison comparison = begin_comparison(options, labels);
  BothSides<Listing> listings = {old_program.list(first_timeout(options))};
  std::string fault;
  try {
    listings[kNew] = new_program.list(first_timeout(options));
  } catch (const BrokenProgram& broken) {
    listings[kNew].names = listings[kOld].names;
    fault = broken.what();
  }
  Lineup lineup = line_up({listings[kOld].names, listings[kNew].names}, labels, options);
  for (Entrant& entrant : lineup.entrants) {
    if (!fault.empty()) entrant.standing[kNew] = {Standing::failed, fault};
  }

  PairedRun run({&old_program, &new_program}, options, lineup, listings);
  try {
    run.measure();
  } catch (const Interrupted&) {
    comparison.interrupted = true;
  }
  run.conclude(comparison);
  return comparison;
}

}  // namespace gradus::track
