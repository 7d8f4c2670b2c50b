#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "track/stats/estimate.hpp"

namespace gradus::track {

// Half the width of a t interval that may be looked at after every sample (a confidence sequence).
// Each of its ends ever passes the true mean with a chance of at most `error_rate`, for normal
// noise. `scatter` is the sum of the squared deviations from the mean. Infinite for too few
// samples.
double confidence_radius(std::size_t samples, double scatter, double error_rate);

// The times that pairs of processes gave for one benchmark, and the ratio of their means.
class PairedTimes {
 public:
  void add(double old_time, double new_time);

  std::size_t pairs() const { return times_.size(); }

  // The rest need a pair.
  double old_ns() const { return old_sum_ / static_cast<double>(pairs()); }
  double new_ns() const { return new_sum_ / static_cast<double>(pairs()); }
  double ratio() const { return time_ratio(old_ns(), new_ns()); }

  double median_ratio() const;

  // Of one pair's ratio, as a share of it.
  double deviation() const;

  // `extra_scatter` stands for variation that is known or feared but may not have shown yet, so
  // that a few pairs which happen to agree do not look precise.
  Estimate estimate(double error_rate, double extra_scatter = 0) const;

  // A sign test that may be made after every pair: whether the median pair lies beyond `limit`,
  // as seen from a ratio of 1.
  bool median_is_beyond(double limit, double error_rate) const;

 private:
  std::vector<std::pair<double, double>> times_;
  double old_sum_ = 0;
  double new_sum_ = 0;
  double scatter_ = 0;
};

}  // namespace gradus::track
