#pragma once

#include <cstddef>
#include <vector>

#include "track/contender.hpp"

// Which benchmarks the next pair of processes runs.
//
// A benchmark is timed best in a process of its own, a few milliseconds from its counterpart.
// Benchmarks share a process only when starting one costs much more than timing them does.
namespace gradus::track {

Pace pace_of(const Batch& batch);

class Schedule {
 public:
  explicit Schedule(double start_up);

  // Every benchmark is rehearsed before any is sampled. Empty when all are.
  Batch next_rehearsal(std::vector<Contender>& contenders) const;
  void note_rehearsal(std::size_t benchmarks, double seconds, double overhead);

  // Time is shared evenly between the undecided, except that those which look slower get most.
  // Empty when all are decided, or no pair fits into the time left.
  static Batch next_sample(std::vector<Contender>& contenders, double time_left);

 private:
  std::size_t rehearsal_size_ = 1;
  double seconds_each_ = 0;  // In the latest rehearsal.
};

}  // namespace gradus::track
