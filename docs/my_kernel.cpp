// Say here what this step does differently, and why the hardware likes it.
//
// Copied to src/kernels/NN_name.cpp, this must define name_kernel(). It is compiled once for each
// instruction set; Vector<T> is that set's xsimd batch, of kLanes<T> values.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Mine {
  // Adds these rows to the accumulators. The driver starts the threads, and divides by the row
  // count.
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    const size_t whole = problem.columns / kLanes<T> * kLanes<T>;
    // A row may end at an unreadable page. The weights and the gradient have a vector to spare.
    const PartialLoad<T> load_tail(problem.columns - whole);

    for (size_t i = rows.begin; i < rows.end; ++i) {
      const T* row = problem.features + i * problem.row_stride;
      const Vector<T> tail = load_tail(row + whole);

      // One long sum would lose accuracy, so it is taken in short runs.
      const auto dot_of_run = [&](size_t begin, size_t end) {
        Vector<T> dot(0);
        for (size_t k = begin; k < end; k += kLanes<T>) {
          dot += load(weights.values + k) * load(row + k);
        }
        return dot;
      };
      const Vector<T> dot = sum_in_runs(whole, kPlainAdditions * kLanes<T>, dot_of_run);
      const T z = weights.bias + sum_lanes(dot + load(weights.values + whole) * tail);

      const T target = problem.targets[i * problem.target_stride];
      // The row's loss, and delta = (f(z) - target) * f'(z)
      auto [loss, delta] = terms_of<LibraryCurves>(problem.activation, z, target);
      *accumulators.loss += loss;
      *accumulators.bias += delta;
      for (size_t k = 0; k < whole; k += kLanes<T>) {
        add_to(accumulators.gradient + k, delta * load(row + k));
      }
      add_to(accumulators.gradient + whole, delta * tail);
      count_addition(accumulators);  // This keeps the error from growing with the rows.
    }
  }
};

}  // namespace

// The first argument is the step that this improves on, whose threading it takes.
Kernel mine_kernel() {
  return improve<Mine>(autovec_kernel(), "mine", "one row at a time, in xsimd");
}

}  // namespace gradus::ladder::GRADUS_ISA
