#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gradus::track {

struct ChangePoint {
  std::size_t index;  // The first run at the new level.
  double before;      // The levels next to the change, in the unit of the series.
  double after;

  double ratio() const { return after / before; }
};

inline constexpr double kDefaultSmallestChange = 0.01;

// Where a series of positive times or ratios steps to another level, in order. Spikes, slow drift
// and steps under the fraction `smallest_change` are left out. docs/history.md has the method.
std::vector<ChangePoint> find_change_points(std::span<const double> series,
                                            double smallest_change = kDefaultSmallestChange);

}  // namespace gradus::track
