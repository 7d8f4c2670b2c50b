#include "trial.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

#include "platform/machine.hpp"

namespace gradus::bench {

double seconds_taken(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Noise only ever adds time, so each variant is judged by its best of several interleaved rounds.
Ready fastest_of(std::vector<Ready> variants) {
  constexpr int kRounds = 5;
  constexpr double kRoundSeconds = 5e-4;
  constexpr double kHopeless = 1.3;
  std::vector<double> best(variants.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t v = 0; v < variants.size(); ++v) {
      if (round >= 2 && best[v] > kHopeless * std::ranges::min(best)) continue;
      const double once = seconds_taken(variants[v].call);
      const int calls = static_cast<int>(kRoundSeconds / once) + 1;
      const double total = seconds_taken([&] {
        for (int call = 0; call < calls; ++call) variants[v].call();
      });
      best[v] = std::min(best[v], total / calls);
    }
  }
  return std::move(variants[std::ranges::min_element(best) - best.begin()]);
}

std::vector<int> thread_counts(const Setting& setting, std::size_t bytes) {
  if (setting.threads != 0) return {setting.threads};
  // Fewer threads than cores can only win while each would have less than a cache's worth.
  std::vector<int> counts{platform::usable_cores()};
  for (int count = 1; count < counts.front(); count *= 2) {
    if (bytes / count < 2 * platform::caches().l2) counts.push_back(count);
  }
  return counts;
}

}  // namespace gradus::bench
