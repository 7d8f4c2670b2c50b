#include "track/gate/behaviour.hpp"

#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

constexpr double kNegligible = 0.02;  // Of the CPU time.

double other_threads_cpu(const Usage& usage) { return usage.cpu - usage.main_cpu; }

}  // namespace

// Time that the host takes from a virtual machine looks like waiting too, but adds no sleep.
bool waited(const Ending& process, const Ending& idle) {
  const Usage& usage = process.usage;
  const double blocked = process.seconds - usage.main_cpu - usage.main_queued;
  return usage.sleeps > idle.usage.sleeps && blocked > kNegligible * usage.cpu;
}

bool used_threads(const Ending& process, const Ending& idle) {
  return other_threads_cpu(process.usage) - other_threads_cpu(idle.usage) >
         kNegligible * process.usage.cpu;
}

bool loop_only_computed(const Measurement& row, const Ending& process, const Ending& idle) {
  if (row.real_ns.empty() || row.cpu_ns.empty()) return false;
  if (mean(row.real_ns) > (1 + kNegligible) * mean(row.cpu_ns)) return false;
  const bool ran_in_a_child = process.usage.main_cpu < row.iterations * mean(row.cpu_ns) / 1e9;
  if (!ran_in_a_child) return !used_threads(process, idle);
  return process.usage.cpu <= (1 + kNegligible) * process.seconds;
}

}  // namespace gradus::track
