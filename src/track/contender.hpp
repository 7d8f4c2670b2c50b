#pragma once

#include <vector>

#include "track/evidence.hpp"
#include "track/lineup.hpp"
#include "track/program.hpp"

namespace gradus::track {

// One benchmark during a paired comparison.
struct Contender : Entrant {
  Pace pace;
  bool rehearsed = false;
  BothSides<bool> always_cold{true, true};  // See window_for_cold_start.
  Evidence rehearsal;                       // Gives a ratio until there are samples.
  Evidence evidence;
  Verdict verdict = Verdict::inconclusive;
  double suspected_ratio = 0;  // Its ratio so far if it looks slower, else 0.
  bool company_costs = false;  // Those that shared its process had set-ups of their own.

  // A verdict from brief windows is checked with a long one, because costs that come rarely, or
  // only at the start of a loop, weigh differently there. If the two keep disagreeing, the
  // benchmark starts over with long windows.
  enum class Check { due, passed, started_over };
  Check check = Check::due;
  int doubt = 0;
  bool long_looks_slower = false;

  // In seconds.
  double set_up = 0;           // Its own part of `overhead`.
  double overhead = 0;         // What its rehearsal's process spent on other things than timing.
  double repetition = 0;       // One repetition.
  double longest_process = 0;  // Of those that ran it.
  double last_pair = 0;        // The latest pair of processes that ran it.
  double share_of_pair = 0;    // Its own part of that.
  double spent = 0;            // All its shares.

  bool needs_rehearsal() const;
  bool needs_samples() const;
  bool needs_check() const;

  // Whether its next pair should have only kQuickRepetitions.
  bool wants_quick_pair(bool short_of_time) const;

  // Updates `suspected_ratio`.
  void note_suspicion(double ratio, double limit);

  void note_check(const Estimate& brief, double long_ratio);

  // Null if the run has no row for it.
  const Measurement* row_in(const ProgramRun& run) const;

  // Sets the pace for the samples.
  void learn_pace(const BothSides<ProgramRun>& pair);

  // If one side has started cold in each of the first pairs, starts again with a longer window.
  void watch_for_cold_starts(const BothSides<ProgramRun>& pair);

  // A guess at how many more pairs would place its ratio against `limit` and 1 / `limit`.
  double pairs_to_go(SignTest& test, double limit) const;
};

using Batch = std::vector<Contender*>;  // In the listed order.

// Updates the standings of `batch` on one side. A process that dies takes only the benchmark that
// it was running with it, or all of them if it had finished them all.
void note_standings(const Batch& batch, SideIndex side, const ProgramRun& run, Clock clock);

}  // namespace gradus::track
