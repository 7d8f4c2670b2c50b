// An input and everything that runs on it, interleaved. The data is made only if a row is run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "options.hpp"

namespace gradus::bench {

struct Row {
  std::string name;  // Without the "/real_time" that Google Benchmark adds.
  std::size_t table;
  std::string contender;
  Role role;
  // Prepares and checks the row on first use. The result has no times yet.
  std::function<Result()> check;
  std::function<void(benchmark::State&)> time;
};

// Destroying it frees the data.
struct Workload {
  std::vector<Row> rows;
  std::vector<Table> tables;  // One for each instruction set, with no results yet.
};

std::vector<Workload> plan_workloads(const Options& options);

}  // namespace gradus::bench
