// The same loop with the vectoriser on. The compiler handles `gradient += delta * x` unaided, but
// it may not reorder a floating-point sum, so the dot product needs our permission: `omp simd`
// grants that for one loop, where -ffast-math would grant it, and much else, everywhere.
//
// The activation stays one library call a row, and rows shorter than a vector gain nothing.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T>
GRADUS_INLINE T reordered_dot(const T* row, const T* weights, size_t columns) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t k = 0; k < columns; ++k) sum += weights[k] * row[k];
  return sum;
}

struct Autovec {
  // Lanes shorten each sum, but the compiler may decline. One sum of this length is still safe.
  static constexpr size_t kRun = 2 * kPlainAdditions;

  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    for (size_t i = rows.begin; i < rows.end; ++i) {
      const T* row = problem.features + i * problem.row_stride;
      const T dot = sum_in_runs(problem.columns, kRun, [=](size_t begin, size_t end) {
        return reordered_dot(row + begin, weights.values + begin, end - begin);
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

Kernel autovec_kernel() {
  return improve<Autovec>(scalar_kernel(), "autovec", "the compiler vectorises the inner loops");
}

}  // namespace gradus::ladder::GRADUS_ISA
