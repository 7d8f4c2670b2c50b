// Turns rows into tiles. A tile has as many rows as a vector has lanes: it holds one vector for
// each column and then one of targets, so a lane stays with one row throughout.
#pragma once

#include "kernels/parts/shuffles.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T, class Stored = T>
size_t tile_size(const Problem<T>& problem) {
  return problem.columns * kLanes<T> + sizeof(Vector<T>) / sizeof(Stored);
}

// Turning costs shuffles for every vector, and saves a fixed time a row, which is longer where
// there are no masked loads.
inline constexpr size_t kMostBytesToTurn = sizeof(Vector<float>) < 32 ? 64 : 24;

template <class T>
bool is_worth_turning(const Problem<T>& problem) {
  return problem.columns * sizeof(T) <= kMostBytesToTurn;
}

// One value a row, from a column whose values are `stride` apart. Lanes past `rows` repeat the
// last.
template <class T>
GRADUS_INLINE Vector<T> load_column(const T* top, size_t stride, size_t rows = kLanes<T>) {
  if (rows < kLanes<T>) [[unlikely]] {
    return from_lanes<T>([=](size_t r) GRADUS_LAMBDA { return top[lesser(r, rows - 1) * stride]; });
  }
  if (stride == 1) return load(top);
  return from_lanes<T>([=](size_t r) GRADUS_LAMBDA { return top[r * stride]; });
}

// For a tile that is short of rows, or of columns for a whole piece.
template <class T, class Stored>
[[gnu::noinline]] void fill_tile_by_lanes(const Problem<T>& problem, size_t first, size_t rows,
                                          Stored* tile) {
  const T* const top = problem.features + first * problem.row_stride;
  for (size_t k = 0; k < problem.columns; ++k) {
    store_as(tile + k * kLanes<T>, load_column(top + k, problem.row_stride, rows));
  }
  store(reinterpret_cast<T*>(tile + problem.columns * kLanes<T>),
        load_column(problem.targets + first * problem.target_stride, problem.target_stride, rows));
}

// Fills neighbouring tiles from the tiles' worth of rows numbered first[i] + at, which must ascend.
// `end` is the row after the last.
template <size_t kCount, class T, class Stored>
[[gnu::noinline]] void fill_tiles(const Problem<T>& problem, const size_t* first, size_t at,
                                  size_t end, Stored* __restrict tiles) {
  constexpr size_t kValuesAhead = 1024 / sizeof(T);
  const size_t size = tile_size<T, Stored>(problem);
  const size_t columns = problem.columns;
  const auto first_row = [&](size_t i) GRADUS_LAMBDA { return (first[i] + at) * kLanes<T>; };
  if (first_row(kCount - 1) + kLanes < T >> end || columns < kInPiece<T>) [[unlikely]] {
    for (size_t i = 0; i < kCount; ++i)
      fill_tile_by_lanes(problem, first_row(i), end - first_row(i), tiles + i * size);
    return;
  }
  const size_t stride = problem.row_stride;
  const size_t target_stride = problem.target_stride;
  GRADUS_UNROLL
  for (size_t i = 0; i < kCount; ++i) {
    const T* const top = problem.features + first_row(i) * stride;
    Stored* const tile = tiles + i * size;
    size_t next = 0;
    do {
      // The last piece overlaps the one before, so that nothing past the row is read.
      const size_t k = lesser(next, columns - kInPiece<T>);
      // The hardware's prefetcher cannot follow this order of reading.
      GRADUS_UNROLL
      for (size_t byte = 0; byte < kInPiece<T> * sizeof(Vector<T>); byte += kLineBytes) {
        __builtin_prefetch(top + kValuesAhead + k * kLanes<T> + byte / sizeof(T));
      }
      Vector<T> turned[kInPiece<T>];
      load_turned(top + k, stride, turned);
      GRADUS_UNROLL
      for (size_t j = 0; j < kInPiece<T>; ++j) store_as(tile + (k + j) * kLanes<T>, turned[j]);
      next += kInPiece<T>;
    } while (next < columns);
    store(reinterpret_cast<T*>(tile + columns * kLanes<T>),
          load_column(problem.targets + first_row(i) * target_stride, target_stride));
  }
}

}  // namespace gradus::ladder::GRADUS_ISA
