#include "track/gate/pace.hpp"

#include <algorithm>

namespace gradus::track {
namespace {

// The library overshoots its window, and first has to find the number of iterations.
constexpr double kUsualSlope = 2;
// A loop may cost this many windows, or as much as the benchmark's first run did.
constexpr double kAllowedSlope = 4;
// One run cannot tell a fixed set-up from a steep slope, so the window grows in steps.
constexpr double kLargestStep = 10;

}  // namespace

void Pace::note(double window, double cost) {
  cost = std::max(cost, 1e-6);
  if (!known()) first_.cost = longest_.cost = cost;
  if (window >= longest_.window) longest_ = {window, cost};
}

double Pace::slope() const {
  if (longest_.window < 2 * first_.window) return kUsualSlope;
  return std::max(kUsualSlope, (longest_.cost - first_.cost) / (longest_.window - first_.window));
}

double Pace::window_for(double wanted) const {
  if (!known()) return first_.window;
  const double allowance = std::max(kAllowedSlope * wanted, first_.cost);
  const double safe = longest_.window * allowance / longest_.cost;  // Even with no fixed part.
  const double likely = std::min(allowance / slope(), kLargestStep * longest_.window);
  return std::min(wanted, std::max(safe, likely));
}

double Pace::cost_of(double window) const {
  return first_.cost + slope() * std::max(0.0, window - first_.window);
}

}  // namespace gradus::track
