#include "kernels/10_unrolled.hpp"

#include "kernels/05_sigmoid.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Unrolled {
  // With no inner loop, a block is one long chain of latencies. So three blocks are under way, and
  // each stage starts on results that are long since known.
  template <size_t kVectors, class T>
  static void accumulate(const Problem<T>& shared, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    constexpr size_t kPasses = 2;
    const Problem<T> problem = shared;  // A copy stays in registers across the stores below.
    ShortRows<T, kVectors, kPasses> reader(problem, rows.begin);
    const size_t blocks = (rows.end - rows.begin) / kLanes<T>;
    const auto first_of = [&](size_t block)
                              GRADUS_LAMBDA { return rows.begin + block * kLanes<T>; };
    Vector<T> dots(0);
    alignas(kLineBytes) T deltas[2][kLanes<T>];
    for (size_t i = 0; i < blocks + 2; ++i) {
      if (i >= 1 && i <= blocks) {
        store(deltas[(i - 1) % 2],
              activate_block<FastCurves>(problem, weights.bias + dots, first_of(i - 1), kLanes<T>,
                                         accumulators));
      }
      if (i < blocks) dots = reader.dots(first_of(i), weights.values);
      if (i >= 2) {
        reader.add_scaled(first_of(i - 2), deltas[i % 2], accumulators.gradient);
        count_addition(accumulators);
      }
    }
    if (first_of(blocks) < rows.end) {
      accumulate_in_blocks<FastCurves>(shared, weights, {first_of(blocks), rows.end}, accumulators);
    }
  }

  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    if (!has_short_rows(problem)) return leave_to(rewind_kernel(), problem);
    return with_row_length(problem, []<size_t kVectors>() {
      return Method<T>{.accumulate = accumulate<kVectors, T>, .row_multiple = kLanes<T>};
    });
  }
};

}  // namespace

Kernel unrolled_kernel() {
  return improve<Unrolled>(sigmoid_kernel(), "unrolled",
                           "short rows get a version for each length");
}

}  // namespace gradus::ladder::GRADUS_ISA
