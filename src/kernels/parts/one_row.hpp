// One row at a time, in plain C++.
#pragma once

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T>
GRADUS_INLINE T plain_dot(const T* row, const T* slopes, size_t columns) {
  return sum_in_runs(columns, kPlainAdditions, [&](size_t begin, size_t end) {
    T sum = 0;
    for (size_t k = begin; k < end; ++k) sum += slopes[k] * row[k];
    return sum;
  });
}

// `dot` is the only part that differs between `scalar` and `autovec`.
template <class T, class Dot>
GRADUS_INLINE void one_pass(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums,
                            Dot dot) {
  for (size_t i = rows.begin; i < rows.end; ++i) {
    const T* row = problem.features + i * problem.row_stride;
    const T z = weights.bias + dot(row, weights.slopes, problem.columns);
    auto [miss, residual] =
        judge<LibraryCurves>(problem.activation, z, problem.targets[i * problem.target_stride]);
    *sums.squares += miss * miss;
    *sums.bias += residual;
    for (size_t k = 0; k < problem.columns; ++k) sums.slopes[k] += residual * row[k];
    count_addition(sums);
  }
}

}  // namespace gradus::ladder::GRADUS_ISA
