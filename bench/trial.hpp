// Peers and ceilings have several settings, and are timed in the one that does best.
#pragma once

#include <memory>
#include <vector>

#include "contender.hpp"
#include "platform/team.hpp"

namespace gradus::bench {

Ready fastest_of(std::vector<Ready> variants);

// Those worth trying on this many bytes.
std::vector<int> thread_counts(const Setting& setting, std::size_t bytes);

inline std::shared_ptr<const platform::Team> team_of(int threads) {
  return std::make_shared<const platform::Team>(threads, threads);
}

double seconds_taken(const std::function<void()>& work);

}  // namespace gradus::bench
