#include "kernels/06_pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Pipelined {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    Pipeline<T> pipeline(problem, weights, accumulators);
    for (size_t first = rows.begin; first < rows.end; first += kGroupSize) {
      const Group group = neighbours(first, rows.end);
      pipeline.push(group, RowReader<T>(problem, group));
    }
    pipeline.drain();
  }
};

}  // namespace

Kernel pipeline_kernel() {
  return improve<Pipelined>(sigmoid_kernel(), "pipeline", "the two passes over a row overlap");
}

}  // namespace gradus::ladder::GRADUS_ISA
