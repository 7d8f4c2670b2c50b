// What this process may use of the machine.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace gradus::platform {

// Data caches, in bytes. L1 and L2 are one core's. `l3` is the last level, whichever that is.
struct Caches {
  std::size_t l1, l2, l3;
};

const Caches& caches();

// The numbers of the cores in the affinity mask that this process started with.
std::vector<int> allowed_cores();

// The least of the affinity mask, OMP_NUM_THREADS and the container's CPU quota.
int usable_cores();

// These read Linux's files below `root`, and count every enclosing control group.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");
// Page cache counts as free, since it can be reclaimed. Vast if the system does not say.
std::size_t free_memory(const std::filesystem::path& root = "/");

// How long this process's threads have been ready to run while other threads had the cores.
double seconds_waited_for_cores();

}  // namespace gradus::platform
