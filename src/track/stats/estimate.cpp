#include "track/stats/estimate.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gradus::track {

std::string format_change(double ratio) {
  if (ratio >= 10) return fmt::format("{:.1f}x", ratio);
  return fmt::format("{:+.1f}%", std::abs(ratio - 1) < 0.0005 ? 0 : (ratio - 1) * 100);
}

}  // namespace gradus::track
