#pragma once

#include <optional>
#include <random>

#include "track/contender.hpp"
#include "track/paired.hpp"

namespace gradus::track {

using Pair = BothSides<ProgramRun>;

// The seconds without a result that count as a hang, while nothing is known of a benchmark.
double first_timeout(const PairedOptions& options);

// Runs pairs of processes, and keeps account of time and failures.
class PairRunner {
 public:
  PairRunner(const BothSides<Program*>& programs, const PairedOptions& options, double seconds)
      : programs_(programs), options_(options), seconds_(seconds) {}

  // Fills `pair`, and returns the benchmarks that both processes timed.
  Batch run_pair(Batch batch, const Pace& pace, SideIndex first, Pair& pair);

  void add_pair(Evidence& evidence, const Contender& contender, const Pair& pair, bool quick) const;

  // Fails if a side ran without a fault, yet never gave a result.
  void require_results() const;

  double seconds() const { return seconds_; }
  double time_left() const;
  const Json::Value& context(SideIndex side) const { return contexts_[side]; }

 private:
  double timeout_for(const Batch& batch) const;
  void reload_programs();
  ProgramRun run_side(Batch batch, SideIndex side, const Pace& pace, std::uint32_t layout);

  BothSides<Program*> programs_;
  const PairedOptions& options_;
  double seconds_;
  double refund_ = 0;
  double reloading_ = 0;
  std::mt19937 layouts_{std::random_device()()};
  BothSides<Json::Value> contexts_{Json::objectValue, Json::objectValue};
  BothSides<std::optional<bool>> silent_;
};

}  // namespace gradus::track
