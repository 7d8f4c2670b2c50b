// A block of neighbouring rows, one for each lane of a vector, read where they lie.
#pragma once

#include "kernels/parts/step.hpp"
#include "kernels/parts/turning.hpp"

namespace gradus::ladder::GRADUS_ISA {

// The last block of a range is not `kFull`: it repeats its last row, and masks the repeats.
template <class T, bool kFull>
class RowBlock {
 public:
  using V = Vector<T>;
  static constexpr size_t kRows = kLanes<T>;

  RowBlock(const Problem<T>& problem, size_t first, size_t count)
      : first_row_(problem.features + first * problem.row_stride),
        stride_(problem.row_stride),
        count_(count),
        whole_(problem.columns == 0 ? 0 : (problem.columns - 1) / kLanes<T>),
        load_last_(problem.columns - whole_ * kLanes<T>) {
    forget_origin(first_row_);
    forget_origin(stride_);
  }

  // Lane r is row r's dot product. Each vector of weights is loaded once for all rows, and the
  // rows' sums are independent, so none waits for the multiply-add before it.
  GRADUS_INLINE V dots(const T* slopes) const {
    return sum_in_runs(whole_ + 1, kPlainAdditions, [&](size_t begin, size_t end) GRADUS_LAMBDA {
      V sums[kRows];
      const size_t last = (end - 1) * kLanes<T>;
      const PartialLoad<T> load_end = end > whole_ ? load_last_ : PartialLoad<T>(kLanes<T>);
      const V last_weights = load_end(slopes + last);
      GRADUS_UNROLL
      for (size_t r = 0; r < kRows; ++r) sums[r] = last_weights * load_end(row(r) + last);
      for (size_t k = begin * kLanes<T>; k < last; k += kLanes<T>) {
        const V weights = load(slopes + k);
        GRADUS_UNROLL
        for (size_t r = 0; r < kRows; ++r) sums[r] += weights * load(row(r) + k);
      }
      return sum_lanes_of_each(sums);
    });
  }

  // sums += residual[r] * row r, with one load and one store of the sums for all rows.
  GRADUS_INLINE void add_scaled(V residual, T* sums) const {
    alignas(kLineBytes) T residuals[kRows];
    store(residuals, residual);
    asm("" : "+m"(residuals));  // A broadcast from memory is free; one from a lane is a shuffle.
    const auto add_at = [&](size_t k, auto load_row) GRADUS_LAMBDA {
      V even = residuals[0] * load_row(row(0) + k);
      V odd = residuals[1] * load_row(row(1) + k);
      GRADUS_UNROLL
      for (size_t r = 2; r < kRows; r += 2) {
        even += residuals[r] * load_row(row(r) + k);
        odd += residuals[r + 1] * load_row(row(r + 1) + k);
      }
      add_to(sums + k, even + odd);
    };
    for (size_t v = 0; v < whole_; ++v) add_at(v * kLanes<T>, [](const T* x) { return load(x); });
    add_at(whole_ * kLanes<T>, load_last_);
  }

  GRADUS_INLINE Verdict<V> without_repeats(Verdict<V> verdict) const {
    return kFull ? verdict : only(first_lanes<T>(count_), verdict);
  }

 private:
  GRADUS_INLINE size_t index(size_t r) const { return kFull ? r : lesser(r, count_ - 1); }
  GRADUS_INLINE const T* row(size_t r) const { return first_row_ + index(r) * stride_; }

  const T* first_row_;
  size_t stride_, count_;
  size_t whole_;  // Vectors in a row, but for the last, which may be partial.
  PartialLoad<T> load_last_;
};

// Calls visit(block, its first row) over `rows`.
template <class T, class Visit>
GRADUS_INLINE void for_each_block(const Problem<T>& problem, Rows rows, Visit visit) {
  size_t first = rows.begin;
  for (; first + kLanes<T> <= rows.end; first += kLanes<T>) {
    visit(RowBlock<T, true>(problem, first, kLanes<T>), first);
  }
  if (first < rows.end) visit(RowBlock<T, false>(problem, first, rows.end - first), first);
}

template <class Curves>
struct InBlocks {
  template <class T>
  static void accumulate(const Problem<T>& shared, Weights<T> weights, Rows rows, Sums<T>& sums) {
    const Problem<T> problem = shared;  // A copy stays in registers across the stores below.
    for_each_block(problem, rows, [&](const auto& block, size_t first) GRADUS_LAMBDA {
      const Vector<T> z = weights.bias + block.dots(weights.slopes);
      const Vector<T> targets = load_column(problem.targets + first * problem.target_stride,
                                            problem.target_stride, rows.end - first);
      auto [miss, residual] = block.without_repeats(judge<Curves>(problem.activation, z, targets));
      add_to(sums.squares, miss * miss);
      add_to(sums.bias, residual);
      block.add_scaled(residual, sums.slopes);
      count_addition(sums);
    });
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
