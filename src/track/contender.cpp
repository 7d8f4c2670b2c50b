#include "track/contender.hpp"

#include <algorithm>

#include "track/pace.hpp"

namespace gradus::track {

bool Contender::needs_rehearsal() const {
  if (standing[kNew].kind == Standing::failed) return false;
  return standing[kOld].kind == Standing::untried || standing[kNew].kind == Standing::untried ||
         (timed_on_both() && !rehearsed);
}

bool Contender::needs_samples() const {
  return rehearsed && timed_on_both() && verdict == Verdict::inconclusive;
}

bool Contender::needs_check() const {
  return timed_on_both() && verdict != Verdict::inconclusive && check == Check::due;
}

// A sequential test, in which agreement weighs three times as much as disagreement. Mere noise,
// however wide, reaches the goal less than once in a hundred times.
void Contender::note_check(const Estimate& brief, double long_ratio) {
  constexpr double kTolerance = 1.04;  // A single long pair is noisy.
  constexpr int kStart = 4;
  constexpr int kGoal = 12;
  const bool above = long_ratio > brief.high * kTolerance;
  const bool below = long_ratio < brief.low / kTolerance;
  if (doubt == 0) {
    doubt = above || below ? kStart : 0;
    long_looks_slower = above;
  } else {
    doubt += (long_looks_slower ? above : below) ? 1 : -3;
  }
  if (doubt <= 0) check = Check::passed;
  if (doubt < kGoal) return;
  check = Check::started_over;
  verdict = Verdict::inconclusive;
  evidence = {};
  pace = {kLongWindow, 2};
  repetition = kLongWindow;
}

// A benchmark that a few full pairs leave undecided varies more between processes than within
// one, so that more processes are worth more than more repetitions.
bool Contender::wants_quick_pair(bool short_of_time) const {
  const std::size_t full_pairs_at_first = short_of_time ? 4 : 16;
  constexpr std::size_t kFullPairEvery = 5;
  return overhead <= kCheapOverhead && pace.repetitions > kQuickRepetitions &&
         evidence.pairs() >= full_pairs_at_first && evidence.pairs() % kFullPairEvery != 0;
}

// Three pairs in four must be beyond the limit, with some slack for a disturbed one early on.
void Contender::note_suspicion(double ratio, double limit) {
  const auto pairs = static_cast<double>(evidence.pairs() + rehearsal.pairs());
  const auto beyond =
      static_cast<double>(evidence.pairs_above(limit) + rehearsal.pairs_above(limit));
  suspected_ratio = beyond >= 0.75 * pairs - 0.5 ? std::max(ratio, limit) : 0;
}

const Measurement* Contender::row_in(const ProgramRun& run) const {
  const auto& rows = run.results.benchmarks;
  const auto row = std::find_if(rows.begin(), rows.end(),
                                [&](const Measurement& one) { return one.name == name; });
  return row == rows.end() ? nullptr : &*row;
}

void Contender::learn_pace(const BothSides<ProgramRun>& pair) {
  const BothSides<const Measurement*> rows = {row_in(pair[kOld]), row_in(pair[kNew])};
  rehearsed = true;
  pace = sampling_pace(rows, pace.window, set_up);
  repetition =
      std::max({pace.window, shortest_repetition(*rows[kOld]), shortest_repetition(*rows[kNew])});
  if (repetition > kLongWindow / 4 || sets_own_length(name)) check = Check::passed;
}

void Contender::watch_for_cold_starts(const BothSides<ProgramRun>& pair) {
  // On a busy machine, losing the core for a moment looks the same, and can happen many times
  // running. Still, no verdict comes this early, so starting again adds no chance of error.
  constexpr std::size_t kPairsToBeSure = 8;
  constexpr double kLongerThanPreemption = 0.1;
  for (const SideIndex side : {kOld, kNew}) {
    const double window = window_for_cold_start(*row_in(pair[side]), pace.window);
    always_cold[side] = always_cold[side] && window > 0;
    if (always_cold[side] &&
        evidence.pairs() >= (window < kLongerThanPreemption ? kPairsToBeSure : 1)) {
      const double other = window_for_cold_start(*row_in(pair[1 - side]), pace.window);
      pace.window = std::max(window, other);
      always_cold = {false, false};
      evidence = {};
      learn_pace(pair);
    }
  }
}

double Contender::pairs_to_go(SignTest& test, double limit) const {
  if (!standing[kOld].runnable() || !standing[kNew].runnable()) return 1;
  const auto pairs = static_cast<double>(evidence.pairs());
  const auto fewest = static_cast<double>(test.fewest_samples());
  double needed = 0;
  for (const double bound : {limit, 1 / limit}) {
    if (pairs < fewest / 2) break;
    const double share = static_cast<double>(evidence.pairs_above(bound)) / pairs;
    needed = std::max(needed, test.samples_needed(share));
  }
  // The fewest suffice only if no pair is disturbed, and a few pairs cannot foretell very many.
  return std::clamp(needed, std::max(2 * fewest, 1.5 * pairs), 8 * std::max(fewest, pairs)) - pairs;
}

void note_standings(const Batch& batch, SideIndex side, const ProgramRun& run, Clock clock) {
  for (Contender* contender : batch) {
    Standing& standing = contender->standing[side];
    if (const Measurement* row = contender->row_in(run)) {
      standing = standing_of(*row, clock);
    } else if (run.out_of_time) {
      return;
    } else if (!run.fault.empty()) {
      standing = {Standing::failed, run.fault};
      return;
    } else if (standing.kind == Standing::timed) {
      standing = {Standing::failed, "stopped giving results"};
    } else if (contender->standing[1 - side].kind == Standing::absent) {
      standing = {};  // No benchmark, but a line that the program printed while listing.
    } else {
      standing = {Standing::untimed, "is listed but gives no result"};
    }
  }
  if (run.fault.empty()) return;
  for (Contender* contender : batch) contender->standing[side] = {Standing::failed, run.fault};
}

}  // namespace gradus::track
