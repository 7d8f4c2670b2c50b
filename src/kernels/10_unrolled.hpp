// On a row of a few vectors, the loop along it ends almost as soon as it starts, and most
// instructions go to starting and ending it. So compile one version of the block for each length up
// to eight vectors. That loop vanishes, and the weights and the sums stay in registers.
//
// A block then takes so little time that two earlier lessons pay here too: blocks overlap, as in
// `pipeline`, and rows are prefetched. The parent's own loop is in 04_xsimd.hpp.
#pragma once

#include "kernels/04_xsimd.hpp"

namespace gradus::ladder::GRADUS_ISA {

inline constexpr size_t kMostVectorsInShortRow = 8;

// Reads blocks of neighbouring rows, one for each lane, as RowBlock does. `kPasses` is how often
// each block is read.
template <class T, size_t kVectors, size_t kPasses>
class ShortRows {
 public:
  using V = Vector<T>;
  static constexpr size_t kRows = kLanes<T>;

  ShortRows(const Problem<T>& problem, size_t first)
      : features_(problem.features),
        stride_(problem.row_stride),
        ahead_(features_ + (first + kRows + kBytesAhead / sizeof(T) / problem.columns) * stride_),
        load_last_(problem.columns - kLast * kLanes<T>) {}

  // Lane r is the dot product of row first + r, with the same bits as from RowBlock.
  GRADUS_INLINE V dots(size_t first, const T* all_weights) {
    V weights[kVectors];
    GRADUS_UNROLL
    for (size_t v = 0; v < kVectors; ++v) weights[v] = load_at(all_weights, v);
    V sums[kRows];
    for_each_row(first, [&](size_t r, const T* row) GRADUS_LAMBDA {
      sums[r] = weights[kLast] * load_at(row, kLast);
      GRADUS_UNROLL
      for (size_t v = 0; v + 1 < kVectors; ++v) sums[r] += weights[v] * load_at(row, v);
    });
    return sum_lanes_of_each(sums);
  }

  // gradient += deltas[r] * row first + r
  GRADUS_INLINE void add_scaled(size_t first, const T* deltas, T* gradient) {
    V sums[2][kVectors];  // Even and odd rows, so that neither waits for the other.
    for_each_row(first, [&](size_t r, const T* row) GRADUS_LAMBDA {
      GRADUS_UNROLL
      for (size_t v = 0; v < kVectors; ++v) {
        const V term = deltas[r] * load_at(row, v);
        sums[r % 2][v] = r < 2 ? term : sums[r % 2][v] + term;
      }
    });
    GRADUS_UNROLL
    for (size_t v = 0; v < kVectors; ++v) add_to(gradient + v * kLanes<T>, sums[0][v] + sums[1][v]);
  }

 private:
  static constexpr size_t kLast = kVectors - 1;
  static constexpr size_t kBytesAhead = 8192;  // A few blocks, to cover the latency of memory.

  GRADUS_INLINE V load_at(const T* row, size_t v) const {
    return v == kLast ? load_last_(row + v * kLanes<T>) : load(row + v * kLanes<T>);
  }

  // The passes share the prefetching, so that the memory is busy during both.
  template <class Visit>
  GRADUS_INLINE void for_each_row(size_t first, Visit visit) {
    const T* row = features_ + first * stride_;
    GRADUS_UNROLL
    for (size_t r = 0; r < kRows; ++r, row += stride_) {
      forget_origin(row);
      if (r % kPasses == 0) prefetch_a_row();
      visit(r, row);
    }
  }

  GRADUS_INLINE void prefetch_a_row() {
    forget_origin(ahead_);
    GRADUS_UNROLL
    for (size_t byte = 0; byte < kVectors * sizeof(V); byte += kLineBytes) {
      __builtin_prefetch(ahead_ + byte / sizeof(T));
    }
    ahead_ += stride_;
  }

  const T* features_;
  size_t stride_;
  const T* ahead_;
  PartialLoad<T> load_last_;
};

template <class T>
bool has_short_rows(const Problem<T>& problem) {
  return problem.columns > 0 && problem.columns <= kMostVectorsInShortRow * kLanes<T>;
}

// Calls use.template operator()<vectors in a row>().
template <size_t kVectors = 1, class T, class Use>
GRADUS_INLINE auto with_row_length(const Problem<T>& problem, Use use) {
  if constexpr (kVectors < kMostVectorsInShortRow) {
    if (problem.columns > kVectors * kLanes<T>) return with_row_length<kVectors + 1>(problem, use);
  }
  return use.template operator()<kVectors>();
}

}  // namespace gradus::ladder::GRADUS_ISA
