#pragma once

#include "support/error.hpp"
#include "workload.hpp"

namespace gradus::bench {

// Runs Google Benchmark on one workload after another, so that a workload's contenders are
// interleaved with each other and only its data is in memory, and reports them as a single run.
ExitStatus time_workloads(std::vector<Workload> workloads, const Options& options);

}  // namespace gradus::bench
