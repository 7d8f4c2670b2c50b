#include "track/paired.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/error.hpp"
#include "track/pace.hpp"
#include "track/process.hpp"
#include "track/schedule.hpp"

namespace gradus::track {
namespace {

// Without --timeout, a hang is this many times what the benchmark is known to take.
constexpr double kHangFactor = 5;
constexpr double kShortestTimeout = 10;
// Waiting for a hang is not charged to the budget, up to this much in all.
constexpr double kLargestRefund = 30;

double first_timeout(const PairedOptions& options) {
  return options.timeout.value_or(std::max(1.5 * kShortestTimeout, options.budget / 2));
}

class PairedRun {
 public:
  PairedRun(const BothSides<Program*>& programs, const PairedOptions& options, const Lineup& lineup,
            const BothSides<Listing>& listings)
      : programs_(programs),
        options_(options),
        tests_(lineup.suite_size),
        random_(options.seed.value_or(std::random_device()())),
        start_up_(std::min(listings[kOld].start_up, listings[kNew].start_up)),
        seconds_(listings[kOld].seconds + listings[kNew].seconds),
        schedule_(start_up_, lineup.entrants.size(), options.budget, tests_.fastest.fewest_samples()) {
    for (const Entrant& entrant : lineup.entrants) {
      contenders_.push_back({entrant, rehearsal_pace(entrant.registered_name)});
    }
  }

  void measure() {
    // The first rehearsal runs whatever the budget, to learn what budget is needed.
    for (bool first = true; first || time_left() > 0; first = false) {
      report_progress();
      if (const Batch batch = schedule_.next_rehearsal(contenders_); !batch.empty()) {
        rehearse(batch);
      } else if (const Batch next = schedule_.next_sample(contenders_, time_left());
                 !next.empty()) {
        sample(next);
      } else {
        break;
      }
    }
    for (const SideIndex side : {kOld, kNew}) {
      if (silent_[side].value_or(false)) {
        fail("{} writes no results to --benchmark_out: is it a Google Benchmark program?",
             programs_[side]->label());
      }
    }
  }

  void conclude(Comparison& comparison) {
    comparison.context = contexts_[kNew];
    comparison.seconds = seconds_;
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
  using Pair = BothSides<ProgramRun>;

  double time_left() const {
    return options_.budget + std::min(refund_, kLargestRefund) - seconds_;
  }
  double limit() const { return 1 + options_.threshold_percent / 100; }

  void report_progress() const {
    if (!options_.on_progress) return;
    const std::size_t settled = std::count_if(
        contenders_.begin(), contenders_.end(),
        [](const Contender& one) { return !one.needs_rehearsal() && !one.needs_samples(); });
    options_.on_progress({seconds_, settled, contenders_.size()});
  }

  double timeout_for(const Batch& batch) const {
    double timeout = options_.timeout.value_or(kShortestTimeout);
    for (const Contender* contender : batch) {
      if (options_.timeout) break;
      timeout = std::max(timeout, contender->longest_process > 0
                                      ? kHangFactor * contender->longest_process
                                      : first_timeout(options_));
    }
    return timeout;
  }

  ProgramRun run_side(Batch batch, SideIndex side, const Pace& pace) {
    std::erase_if(batch, [&](const Contender* one) { return !one->standing[side].runnable(); });
    if (batch.empty()) return {};
    RunRequest request{.pace = pace, .timeout = timeout_for(batch)};
    if (batch.size() > 1) request.time_left = time_left();
    for (const Contender* contender : batch) request.names.push_back(contender->registered_name);

    ProgramRun run = programs_[side]->run(request);
    seconds_ += run.seconds;
    if (run.hung) refund_ += request.timeout;
    if (!run.results.benchmarks.empty() && contexts_[side].empty()) {
      contexts_[side] = run.results.context;
    }
    if (batch.front()->standing[1 - side].kind != Standing::absent) {
      silent_[side] = silent_[side].value_or(true) && run.results.benchmarks.empty() &&
                      run.fault.empty() && !run.out_of_time;
    }
    note_standings(batch, side, run, options_.clock);
    for (Contender* contender : batch) {
      if (contender->row_in(run) == nullptr) continue;
      contender->longest_process = std::max(contender->longest_process, run.seconds);
    }
    return run;
  }

  // Returns the benchmarks that both processes timed.
  Batch run_pair(Batch batch, const Pace& pace, SideIndex first, Pair& pair) {
    const auto second = static_cast<SideIndex>(1 - first);
    pair[first] = run_side(batch, first, pace);
    if (!pair[first].out_of_time) pair[second] = run_side(batch, second, pace);

    const double seconds = pair[kOld].seconds + pair[kNew].seconds;
    const std::size_t finished =
        std::clamp<std::size_t>(pair[first].results.benchmarks.size(), 1, batch.size());
    for (Contender* contender : batch) {
      if (pair[kOld].hung || pair[kNew].hung) break;
      contender->last_pair = seconds;
      contender->share_of_pair =
          seconds * (pair[first].out_of_time ? 2 : 1) / static_cast<double>(finished);
      contender->spent += contender->share_of_pair;
    }
    std::erase_if(batch, [&](const Contender* one) {
      return !one->timed_on_both() || !one->row_in(pair[kOld]) || !one->row_in(pair[kNew]);
    });
    return batch;
  }

  void add_pair(Evidence& evidence, const Contender& contender, const Pair& pair,
                bool quick) const {
    BothSides<std::vector<double>> times;
    for (const SideIndex side : {kOld, kNew}) {
      const Measurement& row = *contender.row_in(pair[side]);
      const double factor =
          thread_factors(contexts_[kOld], contexts_[kNew], row.threads, options_.clock)[side];
      times[side] = row.times(options_.clock);
      for (double& time : times[side]) time *= factor;
    }
    evidence.add(times[kOld], times[kNew], quick);
  }

  // The old side goes first, so that its time tells a hang of the new side from a slow benchmark.
  // That order is not random, which is why a rehearsal is no sample.
  void rehearse(const Batch& batch) {
    Pair pair;
    const Batch timed = run_pair(batch, pace_of(batch), kOld, pair);
    if (timed.empty()) return;
    const double overhead = overhead_of(pair);
    schedule_.note_rehearsal(batch.size(), pair[kOld].seconds, overhead);
    const double set_up = std::max(0.0, overhead - start_up_) / static_cast<double>(batch.size());
    for (Contender* contender : timed) {
      add_pair(contender->rehearsal, *contender, pair, false);
      contender->note_suspicion(contender->rehearsal.estimate(tests_).ratio, limit());
      contender->overhead = overhead;
      contender->learn_pace(pair, set_up);
    }
  }

  void sample(const Batch& batch) {
    const bool quick = batch.front()->wants_quick_pair(schedule_.short_of_time());
    Pace pace = pace_of(batch);
    if (quick) pace.repetitions = kQuickRepetitions;
    Pair pair;
    for (Contender* contender : run_pair(batch, pace, random_() % 2 == 0 ? kOld : kNew, pair)) {
      add_pair(contender->evidence, *contender, pair, quick);
      const Estimate estimate = contender->evidence.estimate(tests_);
      contender->verdict =
          options_.decide ? options_.decide(estimate) : judge(estimate, options_.threshold_percent);
      contender->note_suspicion(estimate.ratio, limit());
      if (batch.size() > 1) contender->company_costs = overhead_of(pair) > 3 * contender->overhead;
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
    return more > 0 ? std::optional(std::ceil(std::max(seconds_, options_.budget) + more))
                    : std::nullopt;
  }

  ComparedBenchmark conclusion_for(const Contender& contender) {
    if (!contender.timed_on_both() || contender.rehearsal.pairs() == 0) {
      return judge_without_ratio(contender);
    }
    const std::size_t pairs = contender.evidence.pairs();
    const Evidence& evidence = pairs > 0 ? contender.evidence : contender.rehearsal;
    const auto [old_ns, new_ns] = evidence.old_and_new_ns(tests_);
    return {.name = contender.name,
            .verdict = contender.verdict,
            .estimate = evidence.estimate(tests_),
            .old_ns = old_ns,
            .new_ns = new_ns,
            .pairs = pairs};
  }

  BothSides<Program*> programs_;
  const PairedOptions& options_;
  SuiteTests tests_;
  std::mt19937 random_;
  double start_up_;
  double seconds_;
  double refund_ = 0;
  Schedule schedule_;
  std::vector<Contender> contenders_;
  BothSides<Json::Value> contexts_{Json::objectValue, Json::objectValue};
  BothSides<std::optional<bool>> silent_;  // No process of this side has given any result.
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
