// Packed tiles: a strip is a tile of as many rows as a vector has lanes. It holds one vector for
// each column and then one of targets, so a lane stays with one row throughout.
#pragma once

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/pipeline.hpp"

#ifndef X_TB
#define X_TB 1
#endif
namespace gradus::ladder::GRADUS_ISA {

// Everything about tiles that does not depend on how their values are stored.
template <class T>
class TileJudge {
 public:
  using Value = T;
  using V = Vector<T>;
  static constexpr size_t kRowsInGroup = kStreams * kLanes<T>;
  static constexpr size_t kMostInBlock = X_TB;

  template <class Load>
  GRADUS_INLINE static V weights_at(const T* slopes, size_t column, Load /*load_strip*/) {
    return V(slopes[column]);
  }
  GRADUS_INLINE static V scale_of(const T* residuals, size_t stream) {
    return load(residuals + stream * kLanes<T>);
  }
  void note_targets(size_t /*at*/, size_t /*in_block*/) const {}

  GRADUS_INLINE void judge_block(size_t at, size_t groups, T* residuals) const {
    judge_(*this, at, groups, residuals);
  }

  // Until here each column's sum is spread over a vector in the scratch, which is left at zero.
  [[gnu::noinline]] void hand_in() const {
    T* const spread = sums_.scratch;
    for (size_t k = 0; k < columns_; k += kLanes<T>) {
      V of_column[kLanes<T>];
      GRADUS_UNROLL for (size_t c = 0; c < kLanes<T>; ++c) {
        of_column[c] = load(spread + (k + c) * kLanes<T>);
        store(spread + (k + c) * kLanes<T>, V(0));
      }
      add_to(sums_.slopes + k, sum_lanes_of_each(of_column));
    }
  }

  Cut cut;
  V dots[kMostInBlock * kStreams];

 protected:
  TileJudge(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums,
            size_t tile_bytes)
      : cut(rows.begin / kLanes<T>, divide_up(rows.end, kLanes<T>)),
        weights_(weights),
        sums_(sums),
        columns_(problem.columns),
        end_(rows.end),
        tile_bytes_(tile_bytes),
        judge_(with_constant(problem.activation,
                             []<Activation kActivation>() { return &judge_tiles<kActivation>; })) {
    for (size_t s = 0; s < kStreams; ++s)
      targets_[s] = problem.packed + (cut.first[s] + 1) * tile_bytes - sizeof(V);
  }

  Weights<T> weights_;
  const Sums<T>& sums_;

 private:
  // With the activation fixed there is no branch between the four tiles, and they overlap.
  template <Activation kActivation>
  static void judge_tiles(const TileJudge& self, size_t first, size_t groups, T* residuals) {
    V squares(0);
    V bias(0);
    for (size_t g = 0; g < (kMostInBlock == 1 ? 1 : groups); ++g) {
      const size_t at = first + g;
      Verdict<V> verdicts[kStreams];
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
        const V targets =
            load(reinterpret_cast<const T*>(self.targets_[s] + at * self.tile_bytes_));
        verdicts[s] = judge<FastCurves>(kActivation,
                                        self.weights_.bias + self.dots[g * kStreams + s], targets);
      }
      if (at < self.cut.repeats[kStreams - 1] || at + 1 == self.cut.length) [[unlikely]] {
        GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
          const size_t live =
              at < self.cut.repeats[s] ? 0 : self.end_ - (self.cut.first[s] + at) * kLanes<T>;
          verdicts[s] = only(first_lanes<T>(live), verdicts[s]);
        }
      }
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
        squares += verdicts[s].miss * verdicts[s].miss;
        bias += verdicts[s].residual;
        store(residuals + (g * kStreams + s) * kLanes<T>, verdicts[s].residual);
      }
    }
    add_to(self.sums_.squares, squares);
    add_to(self.sums_.bias, bias);
  }

  size_t columns_, end_, tile_bytes_;
  const std::byte* targets_[kStreams];
  void (*judge_)(const TileJudge&, size_t, size_t, T*);
};

template <class T, class Stored>
class TileLayout : public TileJudge<T> {
 public:
  TileLayout(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums)
      : TileJudge<T>(problem, weights, rows, sums, tile_size(problem) * sizeof(Stored)) {}

  GRADUS_INLINE Strips<T, Stored> strips(const Problem<T>& problem) const {
    Strips<T, Stored> all{.stride = tile_size(problem),
                          .vectors = problem.columns,
                          .tail = 0,
                          .weights = this->weights_.slopes,
                          .gradient = this->sums_.scratch};
    GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) all.streams[s] =
        tile_at(problem, this->cut.first[s]);
    return all;
  }

  static Method<T> method(const Problem<T>& problem) {
    return {
        .accumulate = pipeline_for<TileLayout, T>(problem.columns),
        .pack = pack,
        .packed_bytes = divide_up(problem.rows, kLanes<T>) * tile_size(problem) * sizeof(Stored),
        .scratch_values = round_up(problem.columns, kLanes<T>) * kLanes<T>,
        .row_multiple = TileJudge<T>::kRowsInGroup};
  }

 private:
  static constexpr size_t kStoredInTarget = sizeof(T) / sizeof(Stored);

  static size_t tile_size(const Problem<T>& problem) {
    return (problem.columns + kStoredInTarget) * kLanes<T>;
  }
  static Stored* tile_at(const Problem<T>& problem, size_t index) {
    return reinterpret_cast<Stored*>(problem.packed) + index * tile_size(problem);
  }

  // The last tile is filled up with copies of the last row.
  static void pack(const Problem<T>& shared, Rows rows) {
    const Problem<T> problem = shared;
    for (size_t first = rows.begin; first < rows.end; first += kLanes<T>) {
      Stored* tile = tile_at(problem, first / kLanes<T>);
      for (size_t lane = 0; lane < kLanes<T>; ++lane) {
        const size_t i = lesser(first + lane, rows.end - 1);
        const T* row = problem.features + i * problem.row_stride;
        for (size_t k = 0; k < problem.columns; ++k)
          tile[k * kLanes<T> + lane] = static_cast<Stored>(row[k]);
        __builtin_memcpy(tile + problem.columns * kLanes<T> + lane * kStoredInTarget,
                         problem.targets + i * problem.target_stride, sizeof(T));
      }
    }
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
