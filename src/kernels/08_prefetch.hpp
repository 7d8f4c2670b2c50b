// The hardware's prefetcher stays only a little ahead of a stream, and starts anew at every page.
// We know what comes next, so ask for it: beside each load, prefetch what the same stream will need
// some hundreds of nanoseconds later. A prefetch never faults, so it may run past the data's end.
#pragma once

#include "kernels/07_streams.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Where a vector is a whole cache line, a prefetch for each load is nearly free. With narrower
// vectors it slows the loop, and pays only for data in main memory.
inline constexpr bool kPrefetchIsFree = sizeof(Vector<float>) == kLineBytes;

template <class T>
bool prefetching_pays(const Problem<T>& problem) {
  constexpr size_t kFewestColumns = 64;  // With fewer, the activation takes longer than memory.
  return kPrefetchIsFree || (!problem.cached && problem.columns >= kFewestColumns);
}

GRADUS_INLINE void prefetch_ahead_of(const void* value) {
  constexpr size_t kBytesAhead = kPrefetchIsFree ? 2048 : 640;  // More would crowd L1.
  __builtin_prefetch(static_cast<const char*>(value) + kBytesAhead);
}

// The targets are read too slowly for the hardware to take them for streams. Each group prefetches
// those of one stream.
template <class T>
GRADUS_INLINE void prefetch_targets(const Problem<T>& problem, const Streams& streams, size_t i) {
  constexpr size_t kRowsAhead = 32;
  const size_t row = streams.begin + i % kGroupSize * streams.length + i;
  __builtin_prefetch(problem.targets + (row + kRowsAhead) * problem.target_stride);
}

template <class T>
struct PrefetchingReader : RowReader<T> {
  using RowReader<T>::RowReader;

  GRADUS_INLINE Vector<T> first_pass(size_t r, size_t k, auto load_row) const {
    prefetch_ahead_of(this->rows[r] + k);
    return load_row(this->rows[r] + k);
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
