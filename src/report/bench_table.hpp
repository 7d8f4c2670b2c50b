// The terminal view of a gradus-bench run.
#pragma once

#include <string>
#include <vector>

#include "report/bench_run.hpp"

namespace gradus::report {

std::string bench_heading(const Json::Value& context);

std::string bench_table(const BenchWorkload& workload, const std::vector<std::string>& too_slow);

// How `auto` stands against the peers over all workloads, and a key to the columns.
std::string bench_summary(const std::vector<BenchWorkload>& workloads);

// "6.4 MB"
std::string format_bytes(double bytes);

}  // namespace gradus::report
