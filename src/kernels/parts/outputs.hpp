// The forward pass alone, on the caller's rows and weights where they lie.
#pragma once

#include "kernels/parts/short_rows.hpp"
#include "kernels/parts/tile_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {

// No zeros follow these weights, so their tail is loaded as a row's is.
template <class T>
struct UnpaddedWeights {
  using Value = T;

  template <class Load>
  GRADUS_INLINE static Vector<T> weights_at(const T* slopes, size_t v, Load load_strip) {
    return load_strip(slopes + v * kLanes<T>);
  }
};

// The shortest rows are turned, one tile from each stream at a time.
template <class T>
void outputs_in_tiles(const Problem<T>& problem, const T* weights, Rows rows, T* out) {
  const Cut cut(rows.begin / kLanes<T>, divide_up(rows.end, kLanes<T>));
  alignas(kLineBytes) T tiles[kStreams * (kMostBytesToTurn / sizeof(T) + 1) * kLanes<T>];
  Strips<T, T> strips{.vectors = problem.columns, .weights = weights + 1};
  for (size_t s = 0; s < kStreams; ++s) strips.streams[s] = tiles + s * tile_size(problem);
  for (size_t at = 0; at < cut.length; ++at) {
    fill_tiles<kStreams>(problem, cut.first, at, rows.end, tiles);
    Dots<TileJudge<T>, false> dots{};
    sweep(strips, 0, strips.vectors, dots);
    dots.move_to([&](size_t s, Vector<T> dot) GRADUS_LAMBDA {
      const size_t first = (cut.first[s] + at) * kLanes<T>;
      store_first(out + first, respond<FastCurves>(problem.activation, weights[0] + dot).output,
                  rows.end - first);
    });
  }
}

template <size_t kVectors, class T>
void outputs_unrolled(const Problem<T>& problem, const T* weights, Rows rows, T* out) {
  const auto outputs_of =
      [bias = weights[0], activation = problem.activation](Vector<T> dots)
          GRADUS_LAMBDA { return respond<FastCurves>(activation, bias + dots).output; };
  ShortRows<T, kVectors, 1> reader(problem, rows.begin);
  size_t first = rows.begin;
  for (; first + kLanes<T> <= rows.end; first += kLanes<T>) {
    store(out + first, outputs_of(reader.dots(first, weights + 1)));
  }
  if (first == rows.end) return;
  const RowBlock<T, false> rest(problem, first, rows.end - first);
  store_first(out + first, outputs_of(rest.dots(weights + 1)), rows.end - first);
}

// Each stream's next few rows are neighbours, so their outputs make one vector.
template <bool kLong, class T>
void outputs_in_streams(const Problem<T>& problem, const T* weights, Rows rows, T* out) {
  constexpr bool kPrefetch = kAlwaysPrefetch && !kLong;
  const Cut cut(rows.begin, rows.end);
  Strips<T, T> strips{.stride = problem.row_stride,
                      .vectors = problem.columns / kLanes<T>,
                      .tail = problem.columns % kLanes<T>,
                      .weights = weights + 1};
  for (size_t s = 0; s < kStreams; ++s)
    strips.streams[s] = problem.features + cut.first[s] * strips.stride;
  const PartialLoad<T> load_tail(strips.tail);
  Vector<T> dots[kStreams][kLanes<T>];
  for (size_t at = 0; at < cut.length; at += kLanes<T>) {
    const size_t count = lesser(kLanes<T>, cut.length - at);
    for (size_t g = 0; g < kLanes<T>; ++g) {
      Vector<T> group[kStreams] = {T(0), T(0), T(0), T(0)};
      if (g < count)
        sweep_dots<kLong>(strips, load_tail, group,
                          Dots<UnpaddedWeights<T>, kPrefetch>{{(at + g) * strips.stride}});
      GRADUS_UNROLL
      for (size_t s = 0; s < kStreams; ++s) dots[s][g] = group[s];
    }
    for (size_t s = 0; s < kStreams; ++s) {
      const Vector<T> z = weights[0] + sum_lanes_of_each(dots[s]);
      store_first(out + cut.first[s] + at, respond<FastCurves>(problem.activation, z).output,
                  count);
    }
  }
}

template <class T>
void outputs(const Problem<T>& problem, const T* weights, Rows rows, T* out) {
  if (is_worth_turning(problem)) return outputs_in_tiles(problem, weights, rows, out);
  if (has_short_rows(problem)) {
    return with_row_length(problem, [&]<size_t kVectors>() {
      outputs_unrolled<kVectors>(problem, weights, rows, out);
    });
  }
  if (problem.columns <= kPlainAdditions * kLanes<T>)
    return outputs_in_streams<false>(problem, weights, rows, out);
  outputs_in_streams<true>(problem, weights, rows, out);
}

}  // namespace gradus::ladder::GRADUS_ISA
