#include "kernels/09_rewind.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Rewind {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    const bool waits_for_memory = !problem.cached;
    if (!outgrows_the_pipeline(problem, waits_for_memory)) {
      return leave_to(prefetch_kernel(), problem);
    }
    return {.accumulate = accumulate_rewinding<T>};
  }
};

}  // namespace

Kernel rewind_kernel() {
  return improve<Rewind>(streams_kernel(), "rewind", "long rows: one group at a time, and back");
}

}  // namespace gradus::ladder::GRADUS_ISA
