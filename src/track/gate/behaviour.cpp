#include "track/gate/behaviour.hpp"

#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

constexpr double kNegligible = 0.02;  // Of the timed loop.

// A stray sleep of a process must not cost a benchmark its precise clock.
constexpr double kMostStrikes = 3;
constexpr double kStrikeForgiven = 0.1;  // By each pair that only computes.

double loop_seconds(const Measurement& row) { return row.iterations * mean(row.cpu_ns) / 1e9; }

double negligible_seconds(const Measurement& row) {
  return kNegligible * std::max(loop_seconds(row), kShortWindow);
}

// Time that the host takes from a virtual machine looks like waiting too, but adds no sleep.
bool waited(const Measurement& row, const Ending& process, const Ending& idle) {
  const Usage& usage = process.usage;
  const double blocked = process.seconds - usage.main_cpu - usage.main_queued;
  return usage.sleeps > idle.usage.sleeps && blocked > negligible_seconds(row);
}

bool used_threads(const Measurement& row, const Ending& process, const Ending& idle) {
  const auto other_threads_cpu = [](const Usage& usage) { return usage.cpu - usage.main_cpu; };
  return other_threads_cpu(process.usage) - other_threads_cpu(idle.usage) > negligible_seconds(row);
}

// Whatever else the process did: its set-up may read a disk, or a wrapper script may wait for it.
// Seeing this needs the whole machine, and a quiet moment.
bool loop_only_computed(const Measurement& row, const Ending& process, const Ending& idle) {
  if (row.real_ns.empty() || mean(row.real_ns) > (1 + kNegligible) * mean(row.cpu_ns)) return false;
  const bool ran_in_a_child = process.usage.main_cpu < loop_seconds(row);
  if (!ran_in_a_child) return !used_threads(row, process, idle);
  return process.usage.cpu <= (1 + kNegligible) * process.seconds;
}

}  // namespace

BehaviourWatch::Finding BehaviourWatch::note(const Pair& pair,
                                             const BothSides<const Measurement*>& rows,
                                             Placement placement, double window, bool shared,
                                             const Conditions& conditions) {
  bool doubtful = false;
  bool cleared = placement == Placement::whole_machine;
  for (const SideIndex side : {kOld, kNew}) {
    const Measurement& row = *rows[side];
    if (row.threads > 1 || row.cpu_ns.empty()) return Finding::needs_whole_machine;
    const Ending& process = pair[side].ending;
    const Ending& idle = conditions.idle[side];
    if (used_threads(row, process, idle) ||
        (conditions.clock == Clock::real && waited(row, process, idle))) {
      doubtful = true;
      cleared = cleared && loop_only_computed(row, process, idle);
    }
  }
  if (doubtful && cleared) cleared_window_ = std::max(cleared_window_, window);
  if (!doubtful || window <= cleared_window_) {
    strikes_ = std::max(0.0, strikes_ - kStrikeForgiven);
    return Finding::only_computes;
  }
  // In a shared process, any benchmark may be the cause.
  if (!shared) ++strikes_;
  return strikes_ < kMostStrikes ? Finding::doubtful : Finding::needs_whole_machine;
}

}  // namespace gradus::track
