#pragma once

#include <cstddef>
#include <utility>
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
  // No benchmark can be decided in under `fewest_pairs`.
  Schedule(double start_up, std::size_t benchmarks, double budget, std::size_t fewest_pairs);

  bool short_of_time() const { return short_of_time_; }

  // Every benchmark is rehearsed before any is sampled. Empty when all are.
  Batch next_rehearsal(std::vector<Contender>& contenders) const;
  void note_rehearsal(std::size_t benchmarks, double seconds, double overhead);

  // Those that look slower go first, if there is time to decide them. The rest share time evenly.
  // A batch is either all to be sampled or all to be checked.
  // Empty when all are done, or no pair fits into the time left.
  Batch next_sample(std::vector<Contender>& contenders, double time_left) const;

 private:
  std::pair<double, double> place_in_queue(const Contender& contender, double time_left) const;

  std::size_t fewest_pairs_;
  bool short_of_time_;
  std::size_t smallest_rehearsal_;
  std::size_t rehearsal_size_;
  double seconds_each_ = 0;  // In the latest rehearsal.
};

}  // namespace gradus::track
