// Packed tiles for the pipeline: a strip is a tile of as many rows as a vector has lanes. It holds
// one vector for each column and then one of targets, so a lane stays with one row throughout.
#pragma once

#include "kernels/parts/pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T, class Stored>
struct TileLayout {
  using V = Vector<T>;
  static constexpr bool kRagged = false;
  static constexpr size_t kRowsInGroup = kStreams * kLanes<T>;
  static constexpr size_t kMostGroups = 1;
  static constexpr size_t groups = kMostGroups;

  // In stored values.
  static size_t tile_size(size_t columns) {
    return (columns + sizeof(T) / sizeof(Stored)) * kLanes<T>;
  }

  static Method<T> method(const Problem<T>& problem) {
    return {.accumulate = run_pipeline<TileLayout, T>,
            .pack = pack,
            .packed_bytes =
                divide_up(problem.rows, kLanes<T>) * tile_size(problem.columns) * sizeof(Stored),
            .scratch_values = round_up(problem.columns, kLanes<T>) * kLanes<T>,
            .row_multiple = kRowsInGroup};
  }

  // The last tile is filled up with copies of the last row.
  static void pack(const Problem<T>& shared, Rows rows) {
    const Problem<T> problem = shared;
    for (size_t first = rows.begin; first < rows.end; first += kLanes<T>) {
      Stored* tile = reinterpret_cast<Stored*>(problem.packed) +
                     first / kLanes<T> * tile_size(problem.columns);
      for (size_t lane = 0; lane < kLanes<T>; ++lane) {
        const size_t i = lesser(first + lane, rows.end - 1);
        const T* row = problem.features + i * problem.row_stride;
        for (size_t k = 0; k < problem.columns; ++k)
          tile[k * kLanes<T> + lane] = static_cast<Stored>(row[k]);
        __builtin_memcpy(tile + problem.columns * kLanes<T> + lane * (sizeof(T) / sizeof(Stored)),
                         problem.targets + i * problem.target_stride, sizeof(T));
      }
    }
  }

  GRADUS_INLINE TileLayout(const Problem<T>& problem, Weights<T> all_weights, Rows rows,
                           const Sums<T>& sums)
      : cut(rows.begin / kLanes<T>, divide_up(rows.end, kLanes<T>)),
        stride(tile_size(problem.columns)),
        vectors(problem.columns),
        gradient(sums.scratch),
        activation_(problem.activation),
        weights_(all_weights),
        slope_sums_(sums.slopes),
        bias_sums_(sums.bias),
        squares_(sums.squares),
        end_(rows.end) {
    for (size_t s = 0; s < kStreams; ++s) {
      streams[s] = reinterpret_cast<const Stored*>(problem.packed) + cut.first[s] * stride;
    }
  }

  GRADUS_INLINE V weights(size_t column) const { return V(weights_.slopes[column]); }
  GRADUS_INLINE static V scale(const T* residuals, size_t stream) {
    return load(residuals + stream * kLanes<T>);
  }

  // Each column's sum is spread over a vector's lanes until here. The scratch is left at zero.
  GRADUS_INLINE void hand_in() const { collect(gradient, vectors, slope_sums_); }

  GRADUS_INLINE void judge_block(size_t at, const V* dots, T* residuals) const {
    const bool whole = at >= cut.repeats[kStreams - 1] && at + 1 < cut.length;
    V squares(0);
    V bias(0);
    GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
      const V targets =
          load(reinterpret_cast<const T*>(streams[s] + at * stride + vectors * kLanes<T>));
      Verdict<V> verdict = judge<FastCurves>(activation_, weights_.bias + dots[s], targets);
      if (!whole) [[unlikely]] {
        const size_t live = at < cut.repeats[s] ? 0 : end_ - (cut.first[s] + at) * kLanes<T>;
        verdict = only(first_lanes<T>(live), verdict);
      }
      squares += verdict.miss * verdict.miss;
      bias += verdict.residual;
      store(residuals + s * kLanes<T>, verdict.residual);
    }
    add_to(squares_, squares);
    add_to(bias_sums_, bias);
  }

  Streams cut;
  const Stored* streams[kStreams];
  size_t stride, vectors;
  T* gradient;

 private:
  [[gnu::noinline]] static void collect(T* lane_sums, size_t columns, T* sums) {
    for (size_t k = 0; k < columns; k += kLanes<T>) {
      V spread[kLanes<T>];
      GRADUS_UNROLL for (size_t c = 0; c < kLanes<T>; ++c) {
        spread[c] = load(lane_sums + (k + c) * kLanes<T>);
        store(lane_sums + (k + c) * kLanes<T>, V(0));
      }
      add_to(sums + k, sum_lanes_of_each(spread));
    }
  }

  Activation activation_;
  Weights<T> weights_;
  T* slope_sums_;
  T* bias_sums_;
  T* squares_;
  size_t end_;
};

}  // namespace gradus::ladder::GRADUS_ISA
