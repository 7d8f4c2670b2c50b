// One table: an input and everything that runs on it. The data is made only if a row is run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "options.hpp"

namespace gradus::bench {

struct Row {
  std::string name;  // Without the "/real_time" that Google Benchmark adds.
  std::string contender;
  report::Role role;
  // Prepares and checks the row on first use. Returns its error, or says what is wrong with it.
  std::function<report::BenchRow()> check;
  std::function<void(benchmark::State&)> time;
};

// Destroying it frees the data.
struct Workload {
  std::vector<Row> rows;
  std::vector<std::string> too_slow;  // Kernels that are left out on this shape.
};

std::vector<Workload> plan_workloads(const Options& options);

}  // namespace gradus::bench
