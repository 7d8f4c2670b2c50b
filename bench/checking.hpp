#pragma once

#include "support/error.hpp"
#include "workload.hpp"

namespace gradus::bench {

// --check: every row on its own input, then every kernel on the hard inputs.
ExitStatus check_workloads(std::vector<Workload> workloads, const Options& options);

}  // namespace gradus::bench
