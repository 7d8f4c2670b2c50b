// The loop so far reads a block from memory, then stops reading while it adds that block up, and
// then the memory sits idle. Here the next block's dot products share a loop with this block's
// sums, so loads never pause, and a block's rows come from four distant parts of the range, so the
// hardware prefetches four long streams. The loop is in parts/pipeline.hpp.

#include "kernels/parts/row_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Pipelined {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return {.accumulate = pipeline_for<RowLayout<T, T>, T>(problem, problem.columns / kLanes<T>)};
  }
};

}  // namespace

Kernel streams_kernel() {
  return improve<Pipelined>(sigmoid_kernel(), "streams",
                            "four memory streams, with the two passes overlapped");
}

}  // namespace gradus::ladder::GRADUS_ISA
