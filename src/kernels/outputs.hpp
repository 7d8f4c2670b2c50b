// The forward pass alone, on the caller's rows and weights where they lie. It picks among the first
// passes of `transpose`, `unrolled` and `streams`, as the ladder does.
#pragma once

#include "kernels/08_prefetch.hpp"
#include "kernels/10_unrolled.hpp"
#include "kernels/11_transpose.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T>
GRADUS_INLINE Vector<T> outputs_of(Activation activation, Vector<T> z) {
  return activate<FastCurves>(activation, z).output;
}

template <class T>
void outputs_in_tiles(const Problem<T>& problem, Weights<T> weights, Rows rows, T* out) {
  alignas(kLineBytes) T tiles[(kMostBytesToTranspose / sizeof(T) + 1) * kRowsInTiles<T>];
  const TileReader<T> reader{{tiles, tile_size(problem)}};
  for (size_t first = rows.begin; first < rows.end;) {
    transpose_group(problem, first, tiles, tile_size(problem));
    Vector<T> z[kGroupSize];
    take_weighted_sums<false>(problem.columns, weights, reader, z, kNoPass);
    GRADUS_UNROLL
    for (size_t t = 0; t < kGroupSize; ++t, first += kLanes<T>) {
      if (first >= rows.end) return;
      store_first(out + first, outputs_of(problem.activation, z[t]), rows.end - first);
    }
  }
}

template <size_t kVectors, class T>
void outputs_unrolled(const Problem<T>& problem, Weights<T> weights, Rows rows, T* out) {
  const Activation activation = problem.activation;
  ShortRows<T, kVectors, 1> reader(problem, rows.begin);
  size_t first = rows.begin;
  for (; first + kLanes<T> <= rows.end; first += kLanes<T>) {
    store(out + first, outputs_of(activation, weights.bias + reader.dots(first, weights.values)));
  }
  if (first == rows.end) return;
  const RowBlock<T, false> rest(problem, first, rows.end - first);
  store_first(out + first, outputs_of(activation, weights.bias + rest.dots(weights.values)),
              rest.size());
}

// Each stream's next few rows are neighbours, so their outputs make one vector.
template <bool kLong, class T>
void outputs_in_streams(const Problem<T>& problem, Weights<T> weights, Rows rows, T* out) {
  using Reader = std::conditional_t<kPrefetchIsFree && !kLong, PrefetchingReader<T>, RowReader<T>>;
  const RowShape<T> shape(problem.columns, weights.values);
  const Streams streams(rows);
  Vector<T> dots[kGroupSize][kLanes<T>];
  for (size_t first = 0, count = 0; first < streams.count_with_rest(); first += count) {
    // The group of rows that are left over goes by itself.
    count = first < streams.length ? lesser(kLanes<T>, streams.length - first) : 1;
    for (size_t i = 0; i < kLanes<T>; ++i) {
      Vector<T> of_group[kGroupSize] = {T(0), T(0), T(0), T(0)};
      if (i < count) {
        take_dots<kLong>(shape, Reader(problem, streams.group_or_rest(first + i)), of_group,
                         kNoPass);
      }
      GRADUS_UNROLL
      for (size_t r = 0; r < kGroupSize; ++r) dots[r][i] = of_group[r];
    }
    const Group group = streams.group_or_rest(first);
    for (size_t r = 0; r < group.size; ++r) {
      const Vector<T> z = weights.bias + sum_lanes_of_each(dots[r]);
      store_first(out + group.first + r * group.distance, outputs_of(problem.activation, z), count);
    }
  }
}

// No zeros follow these weights, and no first pass reads past them.
template <class T>
void outputs(const Problem<T>& problem, const T* bias_and_weights, Rows rows, T* out) {
  const Weights<T> weights{bias_and_weights[0], bias_and_weights + 1};
  if (is_worth_transposing(problem)) return outputs_in_tiles(problem, weights, rows, out);
  if (has_short_rows(problem)) {
    return with_row_length(problem, [&]<size_t kVectors>() {
      outputs_unrolled<kVectors>(problem, weights, rows, out);
    });
  }
  if (problem.columns <= kPlainAdditions * kLanes<T>) {
    return outputs_in_streams<false>(problem, weights, rows, out);
  }
  outputs_in_streams<true>(problem, weights, rows, out);
}

}  // namespace gradus::ladder::GRADUS_ISA
