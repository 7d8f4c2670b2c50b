#pragma once

#include <algorithm>
#include <string>

namespace gradus::track {

// The upper end of an interval when there are too few pairs to bound it. JSON has no infinity.
inline constexpr double kUnbounded = 1e308;

// New time over old time, with its interval.
struct Estimate {
  double ratio = 1;
  double low = 0;
  double high = kUnbounded;

  bool bounded() const { return high < kUnbounded; }
};

// Under a hundredth of a clock cycle, in nanoseconds.
inline constexpr double kNoTime = 1e-3;

// New over old. A loop that was optimised away takes no time, and two of those are the same.
inline double time_ratio(double old_ns, double new_ns) {
  return std::min(std::max(new_ns, kNoTime) / std::max(old_ns, kNoTime), kUnbounded);
}

// "+3.1%" for 1.031, and "12.0x" for 12.
std::string format_change(double ratio);

}  // namespace gradus::track
