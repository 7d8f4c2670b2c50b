#include "platform/machine.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace gradus::platform {
namespace {

namespace fs = std::filesystem;

// Nothing where the file is missing or says "max" or -1, which both mean no limit.
std::optional<double> number_in(const fs::path& file, int position = 0) {
  std::ifstream stream(file);
  double number = -1;
  for (int word = 0; word <= position; ++word) stream >> number;
  return stream && number >= 0 ? std::optional(number) : std::nullopt;
}

std::optional<double> number_after(const fs::path& file, const std::string& key) {
  std::ifstream stream(file);
  for (std::string word; stream >> word;) {
    if (double number = 0; word == key && stream >> number) return number;
  }
  return std::nullopt;
}

// The folders of this process's control groups, version 1 or 2, and of all that enclose them.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (!controllers.empty() &&
        (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

Caches read_caches() {
  Caches found{32 << 10, 512 << 10, 8 << 20};  // Modest, for a system that does not say.
  for (int index = 0;; ++index) {
    const fs::path folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const std::optional<double> level = number_in(folder / "level");
    const std::optional<double> kibibytes = number_in(folder / "size");
    if (!level || !kibibytes) return found;
    const std::size_t bytes = static_cast<std::size_t>(*kibibytes) << 10;
    if (*level == 1 && std::ifstream(folder / "type").get() == 'D') found.l1 = bytes;
    if (*level == 2) found.l2 = bytes;
    if (*level >= 2) found.l3 = bytes;
  }
}

}  // namespace

const Caches& caches() {
  static const Caches sizes = read_caches();
  return sizes;
}

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> least;
  const auto note = [&](std::optional<double> quota, std::optional<double> period) {
    if (quota && period && (!least || *quota / *period < *least)) least = *quota / *period;
  };
  for (const fs::path& group : control_groups(root, "cpu")) {
    note(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
    note(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  }
  return least;
}

std::vector<int> allowed_cores() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  // Under OMP_PROC_BIND the runtime has pinned this thread, and its places hold the first mask.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    for (const int core : members) CPU_SET(core, &mask);
  }
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

int usable_cores() {
  // Rounded down: idle OpenMP threads spin, so a thread too many gets the whole team throttled.
  static const int quota =
      static_cast<int>(std::clamp<double>(cpu_quota().value_or(INT_MAX), 1, INT_MAX));
  return std::min({quota, omp_get_num_procs(), omp_get_max_threads(), omp_get_thread_limit()});
}

std::size_t free_memory(const fs::path& root) {
  constexpr double kNoLimit = 0x1p62;
  const std::optional<double> available = number_after(root / "proc/meminfo", "MemAvailable:");
  double least = available ? 1024 * *available : kNoLimit;
  for (const fs::path& group : control_groups(root, "memory")) {
    const auto note = [&](const char* limit_file, const char* used_file,
                          const std::string& prefix) {
      const std::optional<double> limit = number_in(group / limit_file);
      if (!limit) return;
      double used = number_in(group / used_file).value_or(0);
      for (const char* page_cache : {"active_file", "inactive_file"}) {
        used -= number_after(group / "memory.stat", prefix + page_cache).value_or(0);
      }
      least = std::min(least, *limit - used);
    };
    note("memory.max", "memory.current", "");
    note("memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
  }
  return static_cast<std::size_t>(std::max(least, 0.0));
}

double seconds_waited_for_cores() {
  double nanoseconds = 0;
  std::error_code unknown;
  for (const fs::path& thread : fs::directory_iterator("/proc/self/task", unknown)) {
    nanoseconds += number_in(thread / "schedstat", 1).value_or(0);
  }
  return nanoseconds / 1e9;
}

}  // namespace gradus::platform
