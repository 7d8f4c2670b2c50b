#include "platform/machine.hpp"

#include <gtest/gtest.h>

#include "helpers/scratch.hpp"

namespace gradus::platform {
namespace {

TEST(Machine, TheTightestEnclosingGroupSetsTheLimits) {
  const testing::Scratch root;
  root.write("proc/self/cgroup", "0::/pod/job\n");
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  root.write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/pod/job/memory.max", "max\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  EXPECT_EQ(free_memory(root.path()), 8000U * 1024);

  root.write("sys/fs/cgroup/cpu.max", "400000 100000\n");
  root.write("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  root.write("sys/fs/cgroup/pod/memory.max", "5000\n");
  root.write("sys/fs/cgroup/pod/memory.current", "3000\n");
  root.write("sys/fs/cgroup/pod/memory.stat", "anon 2500\ninactive_file 200\nactive_file 300\n");
  EXPECT_EQ(cpu_quota(root.path()), 1.5);
  EXPECT_EQ(free_memory(root.path()), 2500U);
}

TEST(Machine, UnknownFreeMemoryIsNoLimit) {
  const testing::Scratch root;
  EXPECT_GT(free_memory(root.path()), std::size_t{1} << 50);
}

TEST(Machine, ReadsVersionOneGroupsMountedAtAContainersRoot) {
  const testing::Scratch root;
  root.write("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
}

}  // namespace
}  // namespace gradus::platform
