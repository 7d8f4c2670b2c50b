// The loop so far reads a block from memory, then stops reading while it adds that block up, and
// the memory sits idle. Here a group of four rows comes from four distant parts of the data, so the
// hardware prefetches four long streams, and its dot products share a loop with an earlier group's
// sums, so loads never pause. parts/pipeline.hpp has the details of this:
//
//   for each group:
//     for each vector k of a row:
//       sums[k] += residual[s] * earlier_row[s][k]    for the four streams s
//       dot[s] += weights[k] * row[s][k]
//     residual = judge(dot)

#include "kernels/parts/row_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Pipelined {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    const size_t vectors_in_row = problem.columns / kLanes<T>;
    return {.accumulate = pipeline_for<RowLayout<T>>(problem, vectors_in_row)};
  }
};

}  // namespace

Kernel streams_kernel() {
  return improve<Pipelined>(sigmoid_kernel(), "streams",
                            "four memory streams, with the two passes overlapped");
}

}  // namespace gradus::ladder::GRADUS_ISA
