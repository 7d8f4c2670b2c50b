// On a row of a few vectors, the loop along it ends almost as soon as it starts, and most
// instructions go to starting and ending it. So compile one version for each length up to eight
// vectors. That loop vanishes, and the weights and the sums stay in registers for a block of rows.

#include "kernels/parts/row_layout.hpp"
#include "kernels/parts/short_rows.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <size_t kVectors, class T>
void accumulate(const Problem<T>& shared, Weights<T> weights, Rows rows, Sums<T>& sums) {
  const Problem<T> problem = RowLayout<T>::rows_to_read(shared);
  ShortRows<T, kVectors, 2> reader(problem, rows.begin);
  const size_t blocks = (rows.end - rows.begin) / kLanes<T>;
  const auto first_of = [&](size_t block) GRADUS_LAMBDA { return rows.begin + block * kLanes<T>; };
  Vector<T> dots(0);
  alignas(kLineBytes) T residuals[2][kLanes<T>];
  // Three blocks are under way, so that each stage starts on results that are long since known.
  for (size_t at = 0; at < blocks + 2; ++at) {
    if (at >= 1 && at <= blocks) {
      const Vector<T> targets = load_column(
          problem.targets + first_of(at - 1) * problem.target_stride, problem.target_stride);
      auto [miss, residual] = judge<FastCurves>(problem.activation, weights.bias + dots, targets);
      add_to(sums.squares, miss * miss);
      add_to(sums.bias, residual);
      store(residuals[(at - 1) % 2], residual);
    }
    if (at < blocks) dots = reader.dots(first_of(at), weights.slopes);
    if (at >= 2) {
      reader.add_scaled(first_of(at - 2), residuals[at % 2], sums.slopes);
      count_addition(sums);
    }
  }
  if (first_of(blocks) < rows.end) {
    method_of(sigmoid_kernel(), problem)
        .accumulate(problem, weights, {first_of(blocks), rows.end}, sums);
  }
}

struct Unrolled {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    if (!has_short_rows(problem)) return method_of(rewind_kernel(), problem);
    return with_row_length(problem, []<size_t kVectors>() {
      return Method<T>{.accumulate = accumulate<kVectors, T>, .row_multiple = kLanes<T>};
    });
  }
};

}  // namespace

Kernel unrolled_kernel() {
  return improve<Unrolled>(rewind_kernel(), "unrolled",
                           "short rows get a version for each length, with no inner loop");
}

}  // namespace gradus::ladder::GRADUS_ISA
