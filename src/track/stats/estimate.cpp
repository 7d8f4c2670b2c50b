#include "track/stats/estimate.hpp"

#include <cmath>
#include <format>

namespace gradus::track {

std::string format_change(double ratio) {
  if (ratio >= 10) return std::format("{:.1f}x", ratio);
  return std::format("{:+.1f}%", std::abs(ratio - 1) < 0.0005 ? 0 : (ratio - 1) * 100);
}

}  // namespace gradus::track
