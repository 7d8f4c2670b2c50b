// The formula, copied from the textbook: for each weight, go through the data and add up its
// derivative. Every pass works out every row's output again, so n rows of d columns cost n d^2.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Naive {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    const auto sum_over_rows = [&](auto term) {
      KahanSum<T> sum;
      for (size_t i = rows.begin; i < rows.end; ++i) {
        const T* row = problem.features + i * problem.row_stride;
        const T dot = sum_in_runs(problem.columns, kPlainAdditions, [&](size_t begin, size_t end) {
          T run = 0;
          for (size_t k = begin; k < end; ++k) run += weights.values[k] * row[k];
          return run;
        });
        const T target = problem.targets[i * problem.target_stride];
        sum.add(term(terms_of<LibraryCurves>(problem.activation, weights.bias + dot, target), row));
      }
      return sum.total;
    };
    *accumulators.loss = sum_over_rows([](Terms<T> terms, const T*) { return terms.loss; });
    *accumulators.bias = sum_over_rows([](Terms<T> terms, const T*) { return terms.delta; });
    for (size_t k = 0; k < problem.columns; ++k) {
      accumulators.gradient[k] =
          sum_over_rows([k](Terms<T> terms, const T* row) { return terms.delta * row[k]; });
    }
  }
};

}  // namespace

Kernel naive_kernel() {
  const Kernel nothing{.name = ""};
  return improve<Naive>(nothing, "naive", "one pass over the data for each weight");
}

}  // namespace gradus::ladder::GRADUS_ISA
