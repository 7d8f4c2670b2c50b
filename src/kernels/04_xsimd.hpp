// Take a block of neighbouring rows at a time, one for each lane of a vector. Their dot products
// run side by side, so the multiply-adds overlap. The results are gathered into one vector, so the
// activation runs once for the whole block. And the gradient is loaded and stored once a block
// instead of once a row.
#pragma once

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

// The last block of a chunk is not `kFull`: it repeats its last row.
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

  GRADUS_INLINE size_t size() const { return kFull ? kRows : count_; }

  // Lane r is row r's dot product. Each vector of weights is loaded once for all rows, and the
  // rows' sums are independent, so none waits for the multiply-add before it.
  GRADUS_INLINE V dots(const T* weights) const {
    return sum_in_runs(whole_ + 1, kPlainAdditions, [&](size_t begin, size_t end) GRADUS_LAMBDA {
      V sums[kRows];
      const size_t last = (end - 1) * kLanes<T>;
      const PartialLoad<T> load_end = end > whole_ ? load_last_ : PartialLoad<T>(kLanes<T>);
      const V last_weights = load_end(weights + last);
      GRADUS_UNROLL
      for (size_t r = 0; r < kRows; ++r) sums[r] = last_weights * load_end(row(r) + last);
      for (size_t k = begin * kLanes<T>; k < last; k += kLanes<T>) {
        const V some_weights = load(weights + k);
        GRADUS_UNROLL
        for (size_t r = 0; r < kRows; ++r) sums[r] += some_weights * load(row(r) + k);
      }
      return sum_lanes_of_each(sums);
    });
  }

  // gradient += delta[r] * row r, with one load and one store of the gradient for all rows.
  GRADUS_INLINE void add_scaled(V delta, T* gradient) const {
    alignas(kLineBytes) T deltas[kRows];
    store(deltas, delta);
    asm("" : "+m"(deltas));  // A broadcast from memory is free; one from a lane is a shuffle.
    const auto add_at = [&](size_t k, auto load_row) GRADUS_LAMBDA {
      V even = deltas[0] * load_row(row(0) + k);
      V odd = deltas[1] * load_row(row(1) + k);
      GRADUS_UNROLL
      for (size_t r = 2; r < kRows; r += 2) {
        even += deltas[r] * load_row(row(r) + k);
        odd += deltas[r + 1] * load_row(row(r + 1) + k);
      }
      add_to(gradient + k, even + odd);
    };
    for (size_t v = 0; v < whole_; ++v) add_at(v * kLanes<T>, WholeLoad());
    add_at(whole_ * kLanes<T>, load_last_);
  }

 private:
  GRADUS_INLINE const T* row(size_t r) const {
    return first_row_ + lesser(r, size() - 1) * stride_;
  }

  const T* first_row_;
  size_t stride_, count_;
  size_t whole_;  // Vectors in a row, but for the last, which may be partial.
  PartialLoad<T> load_last_;
};

// Activates the `size` rows from `first` on, adds up their loss and bias, and returns their deltas.
template <class Curves, class T>
GRADUS_INLINE Vector<T> activate_block(const Problem<T>& problem, Vector<T> z, size_t first,
                                       size_t size, Accumulators<T>& accumulators) {
  const Vector<T> targets =
      load_column(problem.targets + first * problem.target_stride, problem.target_stride, size);
  auto [loss, delta] = first_terms(size, terms_of<Curves>(problem.activation, z, targets));
  add_to(accumulators.loss, loss);
  add_to(accumulators.bias, delta);
  return delta;
}

// `Curves` supplies the sigmoid and tanh.
template <class Curves, class T>
void accumulate_in_blocks(const Problem<T>& shared, Weights<T> weights, Rows rows,
                          Accumulators<T>& accumulators) {
  const Problem<T> problem = shared;  // A copy stays in registers across the stores below.
  size_t first = rows.begin;
  const auto add = [&](const auto& block) GRADUS_LAMBDA {
    const Vector<T> z = weights.bias + block.dots(weights.values);
    const Vector<T> delta = activate_block<Curves>(problem, z, first, block.size(), accumulators);
    block.add_scaled(delta, accumulators.gradient);
    count_addition(accumulators);
  };
  for (; first + kLanes<T> <= rows.end; first += kLanes<T>) {
    add(RowBlock<T, true>(problem, first, kLanes<T>));
  }
  if (first < rows.end) add(RowBlock<T, false>(problem, first, rows.end - first));
}

}  // namespace gradus::ladder::GRADUS_ISA
