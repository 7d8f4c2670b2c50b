#include "kernels/06_pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Pipelined {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    Pipeline<T> pipeline(problem, weights, accumulators);
    size_t first = rows.begin;
    for (; first + kGroupSize <= rows.end; first += kGroupSize) {
      const Group group{first, 1};
      pipeline.push(group, RowReader<T>(problem, group));
    }
    const Group rest{first, 1, rows.end - first};
    pipeline.drain(rest, RowReader<T>(problem, rest));
  }
};

}  // namespace

Kernel pipeline_kernel() {
  return improve<Pipelined>(sigmoid_kernel(), "pipeline", "the two passes over a row overlap");
}

}  // namespace gradus::ladder::GRADUS_ISA
