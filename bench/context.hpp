#pragma once

#include <string>
#include <utility>
#include <vector>

namespace gradus::bench {

// What Google Benchmark's own context leaves out: the CPU's model, and how the kernels were built.
std::vector<std::pair<std::string, std::string>> machine_and_build(bool with_openblas);

}  // namespace gradus::bench
