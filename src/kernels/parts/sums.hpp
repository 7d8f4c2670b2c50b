// Long sums whose error does not grow with their length. Terms are added plainly in short runs,
// and each run's sum then joins a compensated total.
#pragma once

#include "kernels/parts/simd.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Adding one value to itself 64 times, the worst case met in practice, loses under 11 epsilons.
inline constexpr size_t kPlainAdditions = 64;

// Kahan's sum, of scalars or vectors.
template <class V>
struct Compensated {
  V total = V(0);
  V excess = V(0);

  GRADUS_INLINE void add(V term) {
    const V corrected = term - excess;
    const V next = total + corrected;
    excess = (next - total) - corrected;
    total = next;
  }
};

template <class T>
size_t size_of(const Sums<T>& sums) {
  return static_cast<size_t>(sums.squares - sums.slopes) + kLineBytes / sizeof(T);
}

// Moves the running sums into the compensated totals.
template <class T>
[[gnu::noinline]] void settle(const Sums<T>& sums) {
  T* const running = sums.slopes;
  T* const settled = sums.settled;
  const bool first = sums.additions <= kPlainAdditions;
  for (size_t k = 0, size = size_of(sums); k < size; k += kLanes<T>) {
    Compensated<Vector<T>> sum;
    if (!first) sum = {load(settled + 2 * k), load(settled + 2 * k + kLanes<T>)};
    sum.add(load(running + k));
    store(settled + 2 * k, sum.total);
    store(settled + 2 * k + kLanes<T>, sum.excess);
    store(running + k, Vector<T>(0));
  }
}

// `before_settling` lets a kernel hand in sums that it keeps elsewhere.
template <class T, class Function = void (*)()>
GRADUS_INLINE void count_addition(
    Sums<T>& sums, Function before_settling = [] {}) {
  if (++sums.additions % kPlainAdditions != 0) return;
  before_settling();
  settle(sums);
}

// Leaves the whole sums in place of the running ones.
template <class T>
void finish(const Sums<T>& sums) {
  if (sums.additions < kPlainAdditions) return;
  for (size_t k = 0, size = size_of(sums); k < size; k += kLanes<T>) {
    Compensated<Vector<T>> sum{load(sums.settled + 2 * k), load(sums.settled + 2 * k + kLanes<T>)};
    sum.add(load(sums.slopes + k));
    store(sums.slopes + k, sum.total);
  }
}

// A long sum of scalars or vectors. `plain_sum(begin, end)` adds up at most `run` terms.
template <class Function>
GRADUS_INLINE auto sum_in_runs(size_t terms, size_t run, Function plain_sum) {
  Compensated<decltype(plain_sum(0, 0))> sum{plain_sum(0, lesser(run, terms))};
  for (size_t begin = run; begin < terms; begin += run) {
    sum.add(plain_sum(begin, lesser(begin + run, terms)));
  }
  return sum.total;
}

}  // namespace gradus::ladder::GRADUS_ISA
