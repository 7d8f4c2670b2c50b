#pragma once

#include <map>
#include <string>

namespace gradus::bench {

using Facts = std::map<std::string, std::string>;

// What Google Benchmark's own context leaves out: the CPU's model, and how the kernels were built.
Facts machine_and_build(bool with_openblas);

}  // namespace gradus::bench
