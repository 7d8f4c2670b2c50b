#include "track/gate/paired_benchmark.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

constexpr double kPilotWindow = 0.002;
constexpr double kSelfTimedPilotWindow = 2e-5;  // Its time may be a small part of what it costs.
constexpr double kLoneWindow = 0.05;            // The one run of a benchmark that is new.

// In a loop of so few iterations, the cold first ones are much of the noise.
constexpr double kFewIterations = 16;
constexpr double kWindowForFewIterations = 4 * kShortWindow;

// A fault that comes from two processes wanting the same file, port or lock comes again within
// this many pairs.
constexpr std::size_t kPairsToShowAConflict = 8;

// Smaller processes leave each other room in the last-level cache.
constexpr std::size_t kLargeProcess = std::size_t{8} << 20;

double pilot_window(const Entrant& entrant, bool self_timed) {
  if (self_timed) return kSelfTimedPilotWindow;
  return entrant.runnable_on_both() ? kPilotWindow : kLoneWindow;
}

}  // namespace

std::string_view to_string(Stage stage) {
  constexpr std::array kNames = {"pilot", "sampling",   "probe",   "matched",
                                 "alone", "long_loops", "layouts", "done"};
  return kNames.at(std::to_underlying(stage));
}

PairedBenchmark::PairedBenchmark(Entrant entrant, bool self_timed, const Conditions& conditions)
    : conditions_(&conditions),
      entrant_(std::move(entrant)),
      pace_(pilot_window(entrant_, self_timed)),
      evidence_(conditions) {
  if (self_timed && conditions.clock == Clock::real) {
    evidence_.start_over({Placement::whole_machine, kShortWindow});
  }
  advance();
}

void PairedBenchmark::advance() {
  const ComparedBenchmark compared = conclusion();
  stage_ = next_stage();
  need_ = next_need(compared);
  fails_the_gate_ = compared.verdict <= Verdict::slower && !compared.undecided;
}

bool PairedBenchmark::straddles_tolerance(const Estimate& estimate) const {
  return estimate.low <= conditions_->tolerance && estimate.high > conditions_->tolerance;
}

Stage PairedBenchmark::next_stage() const {
  const Trial& samples = evidence_.samples();
  if (entrant_.standing[kNew].kind == Standing::untried) return Stage::pilot;
  if (!entrant_.timed_on_both()) return Stage::done;
  if (probe_window_) return Stage::probe;
  if (samples.pairs() < kFirstPairs || unexplained_fault_) return Stage::sampling;
  if (evidence_.wants_alone()) return Stage::alone;
  if (evidence_.wants_matched()) return Stage::matched;
  if (evidence_.wants_long_loops()) return Stage::long_loops;
  if (evidence_.wants_layouts() && evidence_.has_more_layouts()) return Stage::layouts;
  const bool open =
      (samples.verdict == Verdict::inconclusive && !evidence_.is_same_when_matched()) ||
      (samples.verdict != Verdict::slower && straddles_tolerance(samples.estimate));
  return open || samples.pairs() < kAmplePairs ? Stage::sampling : Stage::done;
}

Need PairedBenchmark::next_need(const ComparedBenchmark& compared) const {
  const Trial& samples = evidence_.samples();
  if (stage_ == Stage::done) return Need::nothing;
  if (samples.pairs() < kFirstPairs) return Need::first_pairs;
  if (stage_ == Stage::probe || unexplained_fault_) return Need::tolerance;
  const bool checking = stage_ != Stage::sampling;
  const bool confirming = checking && is_change(samples.verdict);
  if (!checking && is_change(samples.verdict)) return Need::spare_time;
  const Trial& deciding = evidence_.deciding();
  if (deciding.looks_slower) return Need::proof;
  if (straddles_tolerance(compared.estimate.value_or(Estimate{}))) return Need::tolerance;
  if (compared.verdict == Verdict::inconclusive) {
    const Verdict leaning = conditions_->criteria.judge_ratio(deciding.estimate.ratio);
    return leaning == Verdict::slower ? Need::leans_slower : Need::verdict;
  }
  return confirming || stage_ == Stage::alone ? Need::verdict : Need::spare_time;
}

bool PairedBenchmark::wants_many_pairs() const {
  if (stage_ == Stage::long_loops) return evidence_.long_loops().pairs() > 0;
  return stage_ == Stage::sampling || stage_ == Stage::matched || stage_ == Stage::layouts;
}

Step PairedBenchmark::next_step() const {
  const Trial& samples = evidence_.samples();
  Step step{stage_, samples.placement, samples.window};
  if (stage_ == Stage::pilot || stage_ == Stage::probe) step.placement = Placement::whole_machine;
  if (stage_ == Stage::probe) step.wanted_window = probe_window_.value_or(0);
  if (stage_ == Stage::alone) step.placement = Placement::alone;
  if (stage_ == Stage::long_loops) {
    // A first iteration that is slow may be one-off work, which a longer loop would outlast.
    step.wanted_window =
        evidence_.long_loops().pairs() > 0
            ? evidence_.long_loops().window
            : std::clamp(2 * timed_loop_, conditions_->long_window, kLongestWindow);
  }
  step.window =
      stage_ == Stage::pilot ? pace_.first_window() : pace_.window_for(step.wanted_window);
  const bool over_layouts =
      stage_ == Stage::layouts ||
      (conditions_->samples_over_layouts && stage_ != Stage::pilot && stage_ != Stage::probe);
  if (over_layouts && evidence_.has_more_layouts()) step.layout = next_layout_;
  step.new_side_only = !entrant_.standing[kOld].runnable();
  return step;
}

void PairedBenchmark::start(const Step& step) {
  if (step.layout) next_layout_ = *step.layout + 1;
  needs_own_process_ = shared_faults_ > 1;
}

void PairedBenchmark::give_up_layouts() {
  evidence_.note_no_more_layouts();
  advance();
}

void PairedBenchmark::take(const Step& step, const Pair& pair, std::size_t benchmarks) {
  const Rows rows = {pair[kOld].results.find(entrant_.name),
                     pair[kNew].results.find(entrant_.name)};
  if (take_standings(step, pair, rows, benchmarks > 1)) {
    take_costs(step, pair, rows, benchmarks);
    if (take_behaviour(step, pair, rows, benchmarks > 1)) take_times(step, rows);
  }
  advance();
}

// True if both sides gave a time.
bool PairedBenchmark::take_standings(const Step& step, const Pair& pair, const Rows& rows,
                                     bool shared) {
  Entrant tried = entrant_;
  for (const SideIndex side : {kOld, kNew}) {
    if (side == kOld && step.new_side_only) continue;
    if (rows[side] != nullptr) {
      tried.standing[side] = standing_of(*rows[side], conditions_->clock);
    } else if (shared) {
      needs_own_process_ = true;
      ++shared_faults_;
      return false;
    } else if (!pair[side].fault.empty()) {
      tried.standing[side] = {Standing::died, pair[side].fault};
    } else if (step.stage == Stage::pilot) {
      tried.standing[side] = {Standing::absent};  // It was a stray line of the listing.
    } else {
      tried.standing[side] = {Standing::died, "wrote no result"};
    }
  }
  if (!tried.timed_on_both() && step.layout) {
    evidence_.note_no_more_layouts();  // The fault may be the linker's.
  } else if (step.placement == Placement::together) {
    take_company(step, tried.standing);
  } else {
    entrant_ = tried;
  }
  was_timed_ = was_timed_ || tried.timed_on_both();
  return tried.timed_on_both();
}

// A fault beside another process is tried again alone. If it does not come there, it is either a
// conflict between the processes or a rare fault of the new side's own.
void PairedBenchmark::take_company(const Step& step, const BothSides<Standing>& standing) {
  const Standing& culprit = standing[standing[kOld].runnable() ? kNew : kOld];
  if (culprit.runnable()) {
    if (unexplained_fault_ && ++pairs_since_fault_ == kPairsToShowAConflict) {
      entrant_.standing[kNew] = *unexplained_fault_;
      entrant_.standing[kNew].cause += " (in one process only)";
    }
    return;
  }
  probe_window_ = step.wanted_window;
  if (standing[kOld].runnable() && !unexplained_fault_ && !must_run_alone_) {
    unexplained_fault_ = culprit;
  } else {
    unexplained_fault_.reset();
    must_run_alone_ = true;
    remark_ = "it runs alone, because beside another process: " + culprit.cause;
  }
}

Clock PairedBenchmark::clock_for(const Step& step) const {
  return step.placement == Placement::whole_machine ? conditions_->clock : Clock::cpu;
}

void PairedBenchmark::take_costs(const Step& step, const Pair& pair, const Rows& rows,
                                 std::size_t benchmarks) {
  const auto busy = [](const Ending& process) {
    return process.seconds - process.usage.main_queued;
  };
  BothSides<double> costs{};
  BothSides<double> loops{};
  for (const SideIndex side : {kOld, kNew}) {
    const Ending& process = pair[side].ending;
    costs[side] = busy(process) - busy(conditions_->idle[side]);
    const std::vector<double>& times = rows[side]->times(clock_for(step));
    loops[side] = times.empty() ? 0 : rows[side]->iterations * mean(times) / 1e9;
    if (process.usage.peak_memory > kLargeProcess) evidence_.note_large();
    if (static_cast<double>(process.usage.peak_memory) > conditions_->memory_for_a_process) {
      must_run_alone_ = true;
    }
    if (!pair[side].results.random_addresses) evidence_.note_fixed_addresses();
    if (!rows[side]->remark.empty()) remark_ = rows[side]->remark;
  }
  // The library may end a loop early, and its cost is then not that of the window.
  const SideIndex dearer = costs[kOld] > costs[kNew] ? kOld : kNew;
  pace_.note(loops[dearer] > 0 ? std::min(step.window, loops[dearer]) : step.window,
             costs[dearer] / static_cast<double>(benchmarks));
  if (step.stage != Stage::sampling) return;
  timed_loop_ = std::min(loops[kOld], loops[kNew]);
  if (timed_loop_ >= kLongestWindow) evidence_.note_long_loops();
}

// Keeps the placement valid. True if the pair's times can be used.
bool PairedBenchmark::take_behaviour(const Step& step, const Pair& pair, const Rows& rows,
                                     bool shared) {
  using Finding = BehaviourWatch::Finding;
  const bool had_whole_machine = step.placement == Placement::whole_machine;
  const Trial& samples = evidence_.samples();
  if (step.stage == Stage::probe) probe_window_.reset();
  if (samples.placement == Placement::whole_machine) return had_whole_machine;

  const Finding finding =
      behaviour_.note(pair, rows, step.placement, step.wanted_window, shared, *conditions_);
  if (probes_.window != step.wanted_window)
    probes_ = {Placement::whole_machine, step.wanted_window};
  if (finding == Finding::needs_whole_machine) {
    evidence_.start_over(probes_);
    unexplained_fault_.reset();
    probe_window_.reset();
  } else if (finding == Finding::doubtful) {
    probe_window_ = step.wanted_window;
  } else if (must_run_alone_ && samples.placement == Placement::together) {
    evidence_.start_over({Placement::alone, samples.window});
    unexplained_fault_.reset();
  }
  return finding == Finding::only_computes || had_whole_machine;
}

void PairedBenchmark::take_times(const Step& step, const Rows& rows) {
  if (step.stage == Stage::pilot || 2 * step.window < pace_.window_for(step.wanted_window)) return;
  const BothSides<double> ns = {mean(rows[kOld]->times(clock_for(step))),
                                mean(rows[kNew]->times(clock_for(step)))};
  // The samples may have been replaced while this pair ran.
  const Trial& samples = evidence_.samples();
  const bool same_placement = step.placement == samples.placement;
  const bool same_window = step.wanted_window == samples.window;
  if (step.stage == Stage::layouts) {
    if (same_placement && same_window && samples.pairs() > 0) evidence_.add_layout(ns);
  } else if (step.stage == Stage::matched) {
    if (same_placement && same_window) evidence_.add_matched(ns);
  } else if (same_placement && same_window) {
    evidence_.add_sample(ns);
  } else if (step.stage == Stage::probe) {
    probes_.times.add(ns[kOld], ns[kNew]);
  } else if (step.stage == Stage::alone && same_window && samples.pairs() > 0) {
    evidence_.add_alone(ns);
  } else if (step.stage == Stage::long_loops && same_placement && samples.pairs() > 0) {
    evidence_.add_long_loops(step.wanted_window, ns);
  }

  const bool noisy = samples.pairs() == kSomePairs && samples.verdict == Verdict::inconclusive &&
                     !samples.looks_slower;
  if (noisy && samples.window == kShortWindow && rows[kNew]->iterations < kFewIterations &&
      timed_loop_ < kWindowForFewIterations) {
    evidence_.start_over({samples.placement, kWindowForFewIterations});
  }
}

ComparedBenchmark PairedBenchmark::conclusion() const {
  const auto& [before, after] = entrant_.standing;
  if (!was_timed_ || after.broken()) return judge_without_ratio(entrant_);
  ComparedBenchmark compared{.estimate = Estimate{}, .old_ns = before.ns, .new_ns = after.ns};
  if (before.ns && after.ns) compared.estimate = {time_ratio(*before.ns, *after.ns)};
  if (evidence_.samples().pairs() > 0) compared = evidence_.conclusion();
  compared.name = entrant_.name;
  compared.note = joined_notes(remark_, compared.note);
  // A side that gives out later does not undo what was measured.
  if (!entrant_.timed_on_both()) {
    compared.note = joined_notes(compared.note, "later, " + judge_without_ratio(entrant_).note);
  }
  const bool doubt_on_long_loops = probe_window_.value_or(0) > evidence_.samples().window;
  if ((unexplained_fault_ || doubt_on_long_loops) && compared.verdict != Verdict::slower) {
    compared.verdict = Verdict::inconclusive;
    compared.estimate = {compared.estimate.value_or(Estimate{}).ratio};
    compared.note =
        joined_notes(compared.note, "a process failed or waited, and that is not explained");
  }
  return compared;
}

}  // namespace gradus::track
