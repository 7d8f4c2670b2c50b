// A result file of gradus-bench, as one table a workload.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gradus::report {

enum class Role { kernel, stock_peer, tuned_peer, ceiling };

struct BenchRow {
  std::string contender;
  std::string variant;  // Such as "isa:avx2/threads:2"; empty under the defaults.
  Role role = Role::kernel;
  std::string how;  // What `auto` chose, or a peer's best setting.
  std::optional<std::string> failure;
  std::optional<double> error;  // In epsilons.
  double seconds = 0;           // The median of the repetitions.
  double threads = 0;           // 0 if unknown.
  double bytes_read = 0, extra_bytes = 0;
  double repack_seconds = 0;  // 0 if it works in place.
};

struct BenchWorkload {
  std::string job, name, type, activation;
  double rows = 0, columns = 0, data_bytes = 0, flops = 0;
  std::vector<BenchRow> contenders;

  // These see only rows that passed their check and have the given variant.
  const BenchRow* find(std::string_view contender, std::string_view variant = "") const;
  const BenchRow* fastest(std::initializer_list<Role> roles, std::string_view variant = "") const;

  // The time that reading the row's bytes, or the workload's multiply-adds, must take, whichever is
  // longer, over the time that the row took.
  std::optional<double> ceiling_share(const BenchRow& row) const;

  // After how many calls repacking beats the fastest kernel in place. Infinite if never.
  std::optional<double> break_even_calls(const BenchRow& row) const;
};

struct BenchRun {
  Json::Value context;
  std::vector<BenchWorkload> workloads;  // Empty if the file is another program's.
};

BenchRun parse_bench_run(const Json::Value& root, std::string_view source);

std::string_view name_of(Role role);

// The row's role and `how`, as they are stored in its Google Benchmark label.
std::string label_of(const BenchRow& row);

double geometric_mean(const std::vector<double>& ratios);

}  // namespace gradus::report
