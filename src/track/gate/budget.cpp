#include "track/gate/budget.hpp"

#include <algorithm>

namespace gradus::track {
namespace {

constexpr double kSecondsPerBenchmark = 0.5;
constexpr double kLeastDefault = 75;
constexpr double kLeastDefaultOnceFailed = 15;  // Someone is then waiting for the news.
constexpr double kExtension = 3;
constexpr double kLargestRefund = 30;

constexpr double kShareBeforeSparePairs = 0.2;

// Spare pairs can reopen a verdict, so they leave some time to close it again.
constexpr double kShareForSparePairs = 0.85;

// A pair costs about four windows, so long loops take about 40% of the budget.
constexpr double kShareForLongWindows = 0.1;

double default_budget(double benchmarks, double least) {
  return std::max(least, kSecondsPerBenchmark * benchmarks);
}

}  // namespace

Budget::Budget(std::optional<double> given, std::size_t benchmarks)
    : given_(given.has_value()),
      benchmarks_(static_cast<double>(benchmarks)),
      planned_(given.value_or(default_budget(benchmarks_, kLeastDefault))) {}

double Budget::longest_default() const {
  return kExtension * default_budget(benchmarks_, kLeastDefault);
}

double Budget::deadline(Need need, bool gate_has_failed) const {
  double end = planned_;
  if (!given_ && (need == Need::proof || (need >= Need::tolerance && !gate_has_failed))) {
    end = longest_default();
  } else if (!given_ && need < Need::first_pairs && gate_has_failed) {
    end = default_budget(benchmarks_, kLeastDefaultOnceFailed);
  }
  return (need == Need::spare_time ? kShareForSparePairs * end : end) + refunded_;
}

double Budget::start_of_spare_pairs() const { return kShareBeforeSparePairs * planned_; }

double Budget::long_window(std::size_t cores) const {
  const double at_once = std::min(1.0, static_cast<double>(cores) / benchmarks_);
  return std::clamp(kShareForLongWindows * planned_ * at_once, 4 * kShortWindow, kLongestWindow);
}

void Budget::refund(double seconds) { refunded_ = std::min(kLargestRefund, refunded_ + seconds); }

}  // namespace gradus::track
