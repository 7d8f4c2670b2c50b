// The same loop with the vectoriser on. The compiler handles `sums += residual * x` unaided, but
// it may not reorder a floating-point sum, so the dot product needs our permission: `omp simd`
// grants that for one loop, where -ffast-math would grant it, and much else, everywhere.
//
// The activation stays one library call a row, and rows shorter than a vector gain nothing.

#include "kernels/parts/one_row.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T>
GRADUS_INLINE T reordered_dot(const T* row, const T* slopes, size_t columns) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t k = 0; k < columns; ++k) sum += slopes[k] * row[k];
  return sum;
}

struct Autovec {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
    one_pass(problem, weights, rows, sums, [](const T* row, const T* slopes, size_t columns) {
      // Lanes shorten each sum, but the compiler may decline. One sum of this length is still safe.
      return sum_in_runs(columns, 2 * kPlainAdditions, [=](size_t begin, size_t end) {
        return reordered_dot(row + begin, slopes + begin, end - begin);
      });
    });
  }
};

}  // namespace

Kernel autovec_kernel() {
  return improve<Autovec>(scalar_kernel(), "autovec", "the compiler vectorises the inner loops");
}

}  // namespace gradus::ladder::GRADUS_ISA
