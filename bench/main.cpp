#include <cstdio>
#include <exception>

#include "checking.hpp"
#include "timing.hpp"

int main(int argc, char** argv) {
  using namespace gradus::bench;
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    if (!options) return gradus::kFine;
    return (options->check_only ? check_workloads : time_workloads)(plan_workloads(*options),
                                                                    *options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gradus-bench: %s\n", error.what());
    return gradus::kCouldNotRun;
  }
}
