#include "track/pair_runner.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace gradus::track {
namespace {

// Without --timeout, a hang is this many times what the benchmark is known to take.
constexpr double kHangFactor = 5;
constexpr double kShortestTimeout = 10;
// Waiting for a hang is not charged to the budget, up to this much in all.
constexpr double kLargestRefund = 30;
// A large program on a slow disk is reloaded only for some pairs.
constexpr double kShareForReloading = 0.3;

}  // namespace

double first_timeout(const PairedOptions& options) {
  return options.timeout.value_or(std::max(1.5 * kShortestTimeout, options.budget / 2));
}

double PairRunner::time_left() const {
  return options_.budget + std::min(refund_, kLargestRefund) - seconds_;
}

double PairRunner::timeout_for(const Batch& batch) const {
  if (options_.timeout) return *options_.timeout;
  double timeout = kShortestTimeout;
  for (const Contender* contender : batch) {
    timeout =
        std::max(timeout, contender->longest_process > 0 ? kHangFactor * contender->longest_process
                                                         : first_timeout(options_));
  }
  return timeout;
}

ProgramRun PairRunner::run_side(Batch batch, SideIndex side, const Pace& pace,
                                std::uint32_t layout) {
  std::erase_if(batch, [&](const Contender* one) { return !one->standing[side].runnable(); });
  if (batch.empty()) return {};
  RunRequest request{.pace = pace, .timeout = timeout_for(batch), .layout = layout};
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

// Both, because reading the disk itself changes how the next process runs, and only one of the two
// may be on a disk.
void PairRunner::reload_programs() {
  const std::size_t first = layouts_() % 2;
  for (const std::size_t side : {first, 1 - first}) {
    const double seconds = programs_[side]->reload(static_cast<std::uint32_t>(layouts_()));
    reloading_ += seconds;
    seconds_ += seconds;
  }
}

Batch PairRunner::run_pair(Batch batch, const Pace& pace, SideIndex first, Pair& pair) {
  const auto second = static_cast<SideIndex>(1 - first);
  const auto layout = static_cast<std::uint32_t>(layouts_());
  const bool reload = reloading_ <= kShareForReloading * seconds_;  // Both sides or neither.
  for (const SideIndex side : {first, second}) {
    if (pair[first].out_of_time) break;
    if (reload) reload_programs();
    pair[side] = run_side(batch, side, pace, layout);
  }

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

void PairRunner::add_pair(Evidence& evidence, const Contender& contender, const Pair& pair,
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

void PairRunner::require_results() const {
  for (const SideIndex side : {kOld, kNew}) {
    if (silent_[side].value_or(false)) {
      fail("{} writes no results to --benchmark_out: is it a Google Benchmark program?",
           programs_[side]->label());
    }
  }
}

}  // namespace gradus::track
