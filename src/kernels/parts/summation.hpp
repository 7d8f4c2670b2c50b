// Long sums whose error does not grow with their length. Terms are added plainly in short runs,
// and each run's sum then joins a total by Kahan summation.
#pragma once

#include "kernels/parts/simd.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Adding one value to itself 64 times, the worst case met in practice, loses under 11 epsilons.
inline constexpr size_t kPlainAdditions = 64;

// Of scalars or vectors.
template <class V>
struct KahanSum {
  V total = V(0);
  V compensation = V(0);

  GRADUS_INLINE void add(V term) {
    const V corrected = term - compensation;
    const V next = total + corrected;
    compensation = (next - total) - corrected;
    total = next;
  }
};

// Moves the accumulators' sums into their Kahan totals.
template <class T>
[[gnu::noinline]] void flush(const Accumulators<T>& accumulators) {
  T* const running = accumulators.gradient;
  T* const totals = accumulators.totals;
  const bool first = accumulators.additions <= kPlainAdditions;
  for (size_t k = 0, size = accumulators.size; k < size; k += kLanes<T>) {
    KahanSum<Vector<T>> sum;
    if (!first) sum = {load(totals + 2 * k), load(totals + 2 * k + kLanes<T>)};
    sum.add(load(running + k));
    store(totals + 2 * k, sum.total);
    store(totals + 2 * k + kLanes<T>, sum.compensation);
    store(running + k, Vector<T>(0));
  }
}

// `count` must be the same power of two each time. `before_flush` lets a kernel add the sums that
// it keeps elsewhere.
template <class T, class Function = void (*)()>
GRADUS_INLINE void count_additions(
    Accumulators<T>& accumulators, size_t count, Function before_flush = [] {}) {
  accumulators.additions += count;
  if (accumulators.additions % kPlainAdditions != 0) return;
  before_flush();
  flush(accumulators);
}

template <class T>
GRADUS_INLINE void count_addition(Accumulators<T>& accumulators) {
  count_additions(accumulators, 1);
}

// Leaves the whole sums in the accumulators.
template <class T>
void restore_totals(const Accumulators<T>& accumulators) {
  if (accumulators.additions < kPlainAdditions) return;
  const T* const totals = accumulators.totals;
  for (size_t k = 0, size = accumulators.size; k < size; k += kLanes<T>) {
    KahanSum<Vector<T>> sum{load(totals + 2 * k), load(totals + 2 * k + kLanes<T>)};
    sum.add(load(accumulators.gradient + k));
    store(accumulators.gradient + k, sum.total);
  }
}

// A long sum of scalars or vectors. `plain_sum(begin, end)` adds up at most `run` terms.
template <class Function>
GRADUS_INLINE auto sum_in_runs(size_t terms, size_t run, Function plain_sum) {
  KahanSum<decltype(plain_sum(0, 0))> sum{plain_sum(0, lesser(run, terms))};
  for (size_t begin = run; begin < terms; begin += run) {
    sum.add(plain_sum(begin, lesser(begin + run, terms)));
  }
  return sum.total;
}

// Several sums in one loop, each from `start`. `add(i, sums)` adds term i to each, and
// `add_last(sums)` any more. Unless they are `kLong`, they must have at most kPlainAdditions terms.
template <size_t kCount, bool kLong, class V>
GRADUS_INLINE void sum_side_by_side(size_t terms, V start, V* out, auto add, auto add_last) {
  V sums[kCount];
  const auto sum_run = [&](size_t begin, size_t end) GRADUS_LAMBDA {
    GRADUS_UNROLL
    for (size_t j = 0; j < kCount; ++j) sums[j] = begin == 0 ? start : V(0);
    GRADUS_NO_UNROLL
    for (size_t i = begin; i < end; ++i) {
      if (kLong) forget_origin(i);
      add(i, sums);
    }
  };
  KahanSum<V> totals[kCount];
  size_t begin = 0;
  for (; kLong && begin + kPlainAdditions < terms; begin += kPlainAdditions) {
    sum_run(begin, begin + kPlainAdditions);
    GRADUS_UNROLL
    for (size_t j = 0; j < kCount; ++j) totals[j].add(sums[j]);
  }
  sum_run(begin, terms);
  add_last(sums);
  GRADUS_UNROLL
  for (size_t j = 0; j < kCount; ++j) out[j] = kLong ? sums[j] + totals[j].total : sums[j];
}

}  // namespace gradus::ladder::GRADUS_ISA
