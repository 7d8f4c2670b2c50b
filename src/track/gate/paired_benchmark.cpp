#include "track/gate/paired_benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "track/gate/behaviour.hpp"
#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

constexpr double kPilotWindow = 0.002;
constexpr double kSelfTimedPilotWindow = 2e-5;  // Its time may be a small part of what it costs.
constexpr double kLoneWindow = 0.05;            // The one run of a benchmark that is new.

// One process in five that is far slower is then missed 7 times in 100, and once in 1,000.
constexpr std::size_t kPairsBeforeLongLoops = 12;
constexpr std::size_t kAmplePairs = 32;

constexpr std::size_t kFewestLayouts = 8;

// A stray sleep of a process must not cost a benchmark its precise clock.
constexpr double kStrikesForWallClock = 3;
constexpr double kStrikeForgiven = 0.1;  // By each pair that only computes.

// Processes of this size may crowd each other out of the caches. They do if they take this much
// longer together than alone.
constexpr std::size_t kLargeProcess = std::size_t{8} << 20;
constexpr double kCrowdingFactor = 1.3;

// Short loops that take this much longer an iteration than long ones time a cold start.
constexpr double kColdStartFactor = 3;

// How much longer the iterations of one trial take, on the side where that is most.
double inflation(const Trial& one, const Trial& other) {
  return std::max(one.times.old_ns() / other.times.old_ns(),
                  one.times.new_ns() / other.times.new_ns());
}

std::string percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

}  // namespace

PairedBenchmark::PairedBenchmark(Entrant entrant, bool self_timed, const Conditions& conditions)
    : conditions_(&conditions),
      entrant_(std::move(entrant)),
      self_timed_(self_timed),
      pace_(self_timed                    ? kSelfTimedPilotWindow
            : entrant_.runnable_on_both() ? kPilotWindow
                                          : kLoneWindow),
      samples_{.window = kShortWindow} {
  advance();
}

// The state machine.

void PairedBenchmark::advance() {
  stage_ = next_stage();
  const ComparedBenchmark compared = conclusion();
  need_ = next_need(compared);
  fails_the_gate_ = compared.verdict <= Verdict::slower && !compared.undecided;
}

Stage PairedBenchmark::next_stage() const {
  if (entrant_.standing[kNew].kind == Standing::untried) return Stage::pilot;
  if (!entrant_.timed_on_both()) return Stage::done;
  if (probe_window_) return Stage::probe;
  if (samples_.pairs() < kFirstPairs) return Stage::sampling;
  if (wants_alone()) return Stage::alone;
  if (wants_long_loops()) return Stage::long_loops;
  if (wants_layouts()) return out_of_layouts_ ? Stage::done : Stage::layouts;
  const bool open =
      samples_.verdict == Verdict::inconclusive ||
      (samples_.estimate.high > conditions_->tolerance && !is_change(samples_.verdict));
  return open || samples_.pairs() < kAmplePairs ? Stage::sampling : Stage::done;
}

bool PairedBenchmark::wants_alone() const {
  return samples_.placement == Placement::together &&
         (is_change(samples_.verdict) || peak_memory_ > kLargeProcess) &&
         !agrees(alone_, samples_, conditions_->criteria);
}

bool PairedBenchmark::wants_long_loops() const {
  if (samples_.window > kShortWindow || agrees(long_loops_, samples_, conditions_->criteria)) {
    return false;
  }
  if (long_loops_.pairs() > 0) return true;
  if (timed_loop_ >= kLongestWindow) return false;
  return is_change(samples_.verdict) ||
         samples_.pairs() >=
             (samples_.verdict == Verdict::same ? kPairsBeforeLongLoops : kAmplePairs);
}

bool PairedBenchmark::wants_layouts() const {
  if (!conditions_->has_layouts || conditions_->starts_over_layouts) return false;
  const bool open = layouts_.verdict == Verdict::inconclusive || !layouts_speak();
  return is_change(samples_.verdict) && open;
}

bool PairedBenchmark::layouts_speak() const { return layouts_.pairs() >= kFewestLayouts; }

Need PairedBenchmark::next_need(const ComparedBenchmark& compared) const {
  if (stage_ == Stage::done) return Need::nothing;
  if (samples_.pairs() < kFirstPairs) return Need::first_pairs;
  const Trial& deciding = stage_ == Stage::layouts && layouts_speak() ? layouts_ : samples_;
  const bool checking = stage_ != Stage::sampling && stage_ != Stage::probe;
  if (deciding.looks_slower && (checking || compared.verdict != Verdict::slower))
    return Need::proof;
  if (compared.verdict != Verdict::slower && compared.highest_ratio() > conditions_->tolerance) {
    return Need::tolerance;
  }
  if (compared.verdict == Verdict::inconclusive) {
    const Verdict likely = conditions_->criteria.judge_ratio(deciding.estimate.ratio);
    return likely == Verdict::slower ? Need::likely_slower : Need::verdict;
  }
  const bool optional =
      stage_ == Stage::sampling || (stage_ == Stage::long_loops && !is_change(samples_.verdict));
  return optional ? Need::spare_time : Need::verdict;
}

// A first iteration that is slow may be one-off work, which a longer loop would outlast.
double PairedBenchmark::long_window() const {
  if (long_loops_.pairs() > 0) return long_loops_.window;
  return std::clamp(2 * timed_loop_, conditions_->long_window, kLongestWindow);
}

Step PairedBenchmark::next_step() const {
  Step step{stage_, samples_.placement, samples_.window};
  if (stage_ == Stage::pilot || stage_ == Stage::probe) step.placement = Placement::whole_machine;
  if (stage_ == Stage::alone) step.placement = Placement::alone;
  if (stage_ == Stage::probe) step.wanted_window = probe_window_.value();
  if (stage_ == Stage::long_loops) step.wanted_window = long_window();
  step.window =
      stage_ == Stage::pilot ? pace_.first_window() : pace_.window_for(step.wanted_window);
  const bool from_the_start = conditions_->starts_over_layouts && stage_ == Stage::sampling;
  if (stage_ == Stage::layouts || (from_the_start && !out_of_layouts_)) step.layout = next_layout_;
  step.new_side_only = !entrant_.standing[kOld].runnable();
  return step;
}

void PairedBenchmark::start(const Step& step) {
  if (step.layout) next_layout_ = *step.layout + 1;
  needs_own_process_ = false;
}

void PairedBenchmark::give_up_layouts() {
  out_of_layouts_ = true;
  advance();
}

// What a pair says.

void PairedBenchmark::take(const Step& step, const Pair& pair, std::size_t benchmarks) {
  const bool shared = benchmarks > 1;
  const bool ended = stage_ != Stage::pilot && !entrant_.timed_on_both();
  if (!ended && take_standings(step, pair, shared)) {
    take_costs(step, pair, benchmarks);
    if (take_behaviour(step, pair, shared)) take_times(step, pair);
  }
  advance();
}

const Measurement& PairedBenchmark::row_in(const Pair& pair, SideIndex side) const {
  return *pair[side].results.find(entrant_.name);
}

// True if both sides gave a time.
bool PairedBenchmark::take_standings(const Step& step, const Pair& pair, bool shared) {
  BothSides<Standing> standing = entrant_.standing;
  bool all_timed = true;
  for (const SideIndex side : {kOld, kNew}) {
    if (side == kOld && step.new_side_only) continue;
    if (const Measurement* row = pair[side].results.find(entrant_.name)) {
      standing[side] = standing_of(*row, conditions_->clock);
    } else if (shared) {
      needs_own_process_ = true;
      return false;
    } else if (!pair[side].fault.empty()) {
      standing[side] = {Standing::died, pair[side].fault};
    } else {  // At first, that is a stray line of the listing.
      standing[side] =
          step.stage == Stage::pilot ? Standing{} : Standing{Standing::died, "wrote no result"};
    }
    all_timed = all_timed && standing[side].kind == Standing::timed;
  }
  if (!all_timed && step.layout) {
    out_of_layouts_ = true;  // The fault may be the linker's.
  } else if (!all_timed && step.placement == Placement::together) {
    failed_in_company_ = true;  // Two processes may want the same file, port or lock.
    probe_window_ = step.wanted_window;
  } else {
    entrant_.standing = standing;
  }
  return all_timed && !step.new_side_only;
}

void PairedBenchmark::take_costs(const Step& step, const Pair& pair, std::size_t benchmarks) {
  const auto busy = [](const Ending& process) {
    return process.seconds - process.usage.main_queued;
  };
  double cost = 0;
  BothSides<double> loops{};
  for (const SideIndex side : {kOld, kNew}) {
    const Measurement& row = row_in(pair, side);
    cost = std::max(cost, busy(pair[side].ending) - busy(conditions_->idle[side]));
    const bool by_cpu = step.placement != Placement::whole_machine && !row.cpu_ns.empty();
    loops[side] = row.iterations * mean(row.times(by_cpu ? Clock::cpu : conditions_->clock)) / 1e9;
    peak_memory_ = std::max(peak_memory_, pair[side].ending.usage.peak_memory);
    if (!row.remark.empty()) remark_ = row.remark;
  }
  pace_.note(step.window, cost / static_cast<double>(benchmarks));
  if (step.wanted_window == kShortWindow) timed_loop_ = std::min(loops[kOld], loops[kNew]);
}

// Keeps the placement valid. True if the pair's times can be used.
bool PairedBenchmark::take_behaviour(const Step& step, const Pair& pair, bool shared) {
  if (samples_.placement == Placement::whole_machine) {
    probe_window_.reset();
    return step.placement == Placement::whole_machine;
  }
  const bool by_wall_clock = conditions_->clock == Clock::real;
  bool certain = self_timed_ && by_wall_clock;
  bool suspect = false;
  bool cleared = step.placement == Placement::whole_machine;
  for (const SideIndex side : {kOld, kNew}) {
    const Measurement& row = row_in(pair, side);
    const Ending& process = pair[side].ending;
    const Ending& idle = conditions_->idle[side];
    certain = certain || row.threads > 1 || row.cpu_ns.empty();
    if (!used_threads(process, idle) && !(by_wall_clock && waited(process, idle))) continue;
    suspect = step.wanted_window > cleared_window_;
    cleared = cleared && loop_only_computed(row, process, idle);
  }
  if (suspect && cleared) cleared_window_ = step.wanted_window;
  suspect = suspect && !cleared;
  strikes_ = suspect ? strikes_ + (shared ? 0 : 1) : std::max(0.0, strikes_ - kStrikeForgiven);
  if (suspect) probe_window_ = step.wanted_window;
  if (!suspect && step.stage == Stage::probe) probe_window_.reset();

  const bool too_large = static_cast<double>(peak_memory_) > conditions_->memory_for_a_process;
  if (certain || strikes_ >= kStrikesForWallClock) {
    const bool keep = probes_.window == step.wanted_window;
    replace_samples(keep ? probes_ : Trial{Placement::whole_machine, step.wanted_window});
    probe_window_.reset();
    return step.placement == Placement::whole_machine;
  }
  if (samples_.placement == Placement::together && (failed_in_company_ || too_large)) {
    replace_samples({Placement::alone, samples_.window});
  }
  return !suspect || step.placement == Placement::whole_machine;
}

void PairedBenchmark::take_times(const Step& step, const Pair& pair) {
  const Clock clock = step.placement == Placement::whole_machine ? conditions_->clock : Clock::cpu;
  const double old_ns = mean(row_in(pair, kOld).times(clock));
  const double new_ns = mean(row_in(pair, kNew).times(clock));
  if (samples_.pairs() == 0) pilot_ratio_ = time_ratio(old_ns, new_ns);
  if (step.stage == Stage::pilot || 2 * step.window < pace_.window_for(step.wanted_window)) return;

  const auto add_to = [&](Trial& trial, double known_deviation) {
    if (trial.placement != step.placement || trial.window != step.wanted_window) {
      trial = {step.placement, step.wanted_window};
    }
    trial.times.add(old_ns, new_ns);
    trial.update(conditions_->criteria, known_deviation);
  };
  // The samples may have been replaced while this pair ran.
  const bool same_place = step.placement == samples_.placement;
  const bool same_window = step.wanted_window == samples_.window;
  const double deviation = samples_.pairs() > 0 ? samples_.times.deviation() : 0;
  if (step.stage == Stage::layouts) {
    if (same_place && same_window) add_to(layouts_, deviation);
  } else if (same_place && same_window) {
    add_to(samples_, 0);
  } else if (step.stage == Stage::probe) {
    add_to(probes_, 0);
  } else if (step.stage == Stage::alone && same_window && samples_.pairs() > 0) {
    add_to(alone_, deviation);
    take_check(alone_,
               peak_memory_ > kLargeProcess && inflation(samples_, alone_) > kCrowdingFactor);
  } else if (step.stage == Stage::long_loops && same_place && samples_.pairs() > 0) {
    add_to(long_loops_, deviation);
    take_check(long_loops_, inflation(samples_, long_loops_) > kColdStartFactor);
  }
}

void PairedBenchmark::take_check(Trial& check, bool times_differ) {
  const bool contradicts =
      check.verdict != Verdict::inconclusive && !agrees(check, samples_, conditions_->criteria);
  if (contradicts || times_differ) replace_samples(check);
}

void PairedBenchmark::replace_samples(Trial trial) {
  samples_ = std::move(trial);
  if (samples_.pairs() > 0) samples_.update(conditions_->criteria);
  alone_ = long_loops_ = layouts_ = {};
}

// What is known so far.

ComparedBenchmark PairedBenchmark::conclusion() const {
  if (!entrant_.timed_on_both()) return judge_without_ratio(entrant_);
  ComparedBenchmark compared{.name = entrant_.name,
                             .estimate = Estimate{pilot_ratio_.value_or(1)},
                             .old_ns = entrant_.standing[kOld].ns,
                             .new_ns = entrant_.standing[kNew].ns};
  if (samples_.pairs() == 0) return compared;
  compared.verdict = samples_.verdict;
  compared.estimate = samples_.estimate;
  compared.old_ns = samples_.times.old_ns();
  compared.new_ns = samples_.times.new_ns();
  compared.pairs = samples_.pairs();
  compared.method = std::array{"together", "alone", "whole_machine"}.at(int(samples_.placement));
  compared.note =
      joined_notes(remark_, failed_in_company_ ? "it failed beside another process" : "");
  apply_checks(compared);
  apply_layouts(compared);
  return compared;
}

void PairedBenchmark::apply_checks(ComparedBenchmark& compared) const {
  const auto apply = [&](const Trial& check, const char* how) {
    if (supports(check, samples_, conditions_->criteria)) return;
    if (check.pairs() == 0 && !is_change(samples_.verdict)) return;
    if (check.pairs() > 0 || samples_.verdict == Verdict::slower) {
      compared.verdict = Verdict::inconclusive;
    }
    if (check.pairs() == 0) {
      compared.note = joined_notes(compared.note, fmt::format("not yet confirmed {}", how));
      return;
    }
    const double ratio = check.estimate.ratio;
    compared.note = joined_notes(compared.note, fmt::format("{} {}", percent(ratio), how));
    Estimate& estimate = compared.estimate.value();
    estimate = {estimate.ratio, std::min(estimate.low, ratio), std::max(estimate.high, ratio)};
  };
  if (wants_alone()) apply(alone_, "with each side alone");
  if (wants_long_loops()) apply(long_loops_, "with long loops");
}

void PairedBenchmark::apply_layouts(ComparedBenchmark& compared) const {
  if (!conditions_->has_layouts || conditions_->starts_over_layouts ||
      !is_change(compared.verdict)) {
    return;
  }
  std::string note;
  if (!layouts_speak()) {
    note = out_of_layouts_ ? "as built: other code layouts could not be tried"
                           : "not yet confirmed over code layouts";
    if (!out_of_layouts_ && compared.verdict == Verdict::slower) {
      compared.verdict = Verdict::inconclusive;
    }
  } else if (layouts_.verdict == compared.verdict) {
    note =
        fmt::format("{} over {} code layouts", percent(layouts_.estimate.ratio), layouts_.pairs());
  } else {
    note = fmt::format("{} as built, but {} over {} code layouts: layout moves it by {:.1f}%",
                       percent(samples_.estimate.ratio), percent(layouts_.estimate.ratio),
                       layouts_.pairs(), 100 * layouts_.times.deviation());
    compared.verdict = layouts_.verdict;
    compared.estimate = layouts_.estimate;
    compared.old_ns = layouts_.times.old_ns();
    compared.new_ns = layouts_.times.new_ns();
    compared.pairs = layouts_.pairs();
  }
  compared.note = joined_notes(compared.note, note);
}

}  // namespace gradus::track
