// The forward pass alone, on the caller's rows and weights where they lie.
#pragma once

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/row_block.hpp"
#include "kernels/parts/streams.hpp"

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

template <class T>
void outputs_in_blocks(const Problem<T>& shared, const T* weights, Rows rows, T* out) {
  const Problem<T> problem = shared;
  const T bias = weights[0];
  for_each_block(problem, rows, [&](const auto& block, size_t first) GRADUS_LAMBDA {
    const Vector<T> z = bias + block.dots(weights + 1);
    block.scatter(respond<FastCurves>(problem.activation, z).output, out + first);
  });
}

// Each stream's next few rows are neighbours, so their outputs make one vector.
template <bool kLong, class T>
void outputs_in_streams(const Problem<T>& problem, const T* weights, Rows rows, T* out) {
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
                          Dots<UnpaddedWeights<T>, !kLong>{(at + g) * strips.stride});
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) dots[s][g] = group[s];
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
  if (problem.columns <= 2 * kLanes<T>) return outputs_in_blocks(problem, weights, rows, out);
  if (problem.columns <= kPlainAdditions * kLanes<T>)
    return outputs_in_streams<false>(problem, weights, rows, out);
  outputs_in_streams<true>(problem, weights, rows, out);
}

}  // namespace gradus::ladder::GRADUS_ISA
