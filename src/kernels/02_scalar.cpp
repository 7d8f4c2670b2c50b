// A row's delta is the same for every weight, so work it out once and add delta * x to the whole
// gradient while the row is at hand: n d instead of n d^2.
//
// This is the reference that speed-ups are counted from. The build turns the compiler's vectoriser
// off for it.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Scalar {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    for (size_t i = rows.begin; i < rows.end; ++i) {
      const T* row = problem.features + i * problem.row_stride;
      const T dot = sum_in_runs(problem.columns, kPlainAdditions, [&](size_t begin, size_t end) {
        T sum = 0;
        for (size_t k = begin; k < end; ++k) sum += weights.values[k] * row[k];
        return sum;
      });
      const T target = problem.targets[i * problem.target_stride];
      auto [loss, delta] = terms_of<LibraryCurves>(problem.activation, weights.bias + dot, target);
      *accumulators.loss += loss;
      *accumulators.bias += delta;
      for (size_t k = 0; k < problem.columns; ++k) accumulators.gradient[k] += delta * row[k];
      count_addition(accumulators);
    }
  }
};

}  // namespace

Kernel scalar_kernel() {
  return improve<Scalar>(naive_kernel(), "scalar", "one pass, with each output worked out once");
}

}  // namespace gradus::ladder::GRADUS_ISA
