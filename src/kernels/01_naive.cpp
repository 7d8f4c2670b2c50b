// The formula, copied from the textbook: for each weight, go through the data and add up its
// derivative. Every pass works out every row's output again, so n rows of d columns cost n d^2.

#include "kernels/parts/one_row.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Naive {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
    const auto sum_over_rows = [&](auto term) {
      Compensated<T> sum;
      for (size_t i = rows.begin; i < rows.end; ++i) {
        const T* row = problem.features + i * problem.row_stride;
        const T z = weights.bias + plain_dot(row, weights.slopes, problem.columns);
        const T target = problem.targets[i * problem.target_stride];
        sum.add(term(judge<LibraryCurves>(problem.activation, z, target), row));
      }
      return sum.total;
    };
    *sums.squares = sum_over_rows([](Verdict<T> v, const T*) { return v.miss * v.miss; });
    *sums.bias = sum_over_rows([](Verdict<T> v, const T*) { return v.residual; });
    for (size_t k = 0; k < problem.columns; ++k) {
      sums.slopes[k] =
          sum_over_rows([k](Verdict<T> v, const T* row) { return v.residual * row[k]; });
    }
  }
};

}  // namespace

Kernel naive_kernel() {
  const Kernel nothing{.name = ""};
  return improve<Naive>(nothing, "naive", "one pass over the data for each weight");
}

}  // namespace gradus::ladder::GRADUS_ISA
