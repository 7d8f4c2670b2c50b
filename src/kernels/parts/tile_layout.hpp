// Tiles, as parts/turning.hpp makes them: a strip is a tile, and a vector holds one column.
#pragma once

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/pipeline.hpp"
#include "kernels/parts/turning.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Everything about tiles that does not depend on where and how their values are stored.
template <class T>
class TileJudge {
 public:
  using Value = T;
  using V = Vector<T>;
  static constexpr size_t kRowsInGroup = kStreams * kLanes<T>;
  static constexpr size_t kMostInBlock = 1;

  template <class Load>
  GRADUS_INLINE static V weights_at(const T* slopes, size_t column, Load /*load_strip*/) {
    return V(slopes[column]);
  }
  GRADUS_INLINE static V scale_of(const T* residuals, size_t stream) {
    return load(residuals + stream * kLanes<T>);
  }

  GRADUS_INLINE void judge_block(size_t at, size_t /*groups*/, T* residuals) const {
    judge_(*this, at, residuals);
  }

  // Until here each column's sum is spread over a vector in the scratch, which is left at zero.
  [[gnu::noinline]] void hand_in() const {
    T* const spread = sums_.scratch;
    for (size_t k = 0; k < columns_; k += kLanes<T>) {
      V of_column[kLanes<T>];
      GRADUS_UNROLL
      for (size_t c = 0; c < kLanes<T>; ++c) {
        of_column[c] = load(spread + (k + c) * kLanes<T>);
        store(spread + (k + c) * kLanes<T>, V(0));
      }
      add_to(sums_.slopes + k, sum_lanes_of_each(of_column));
    }
  }

  Cut cut;
  V dots[kStreams];

 protected:
  TileJudge(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums)
      : cut(rows.begin / kLanes<T>, divide_up(rows.end, kLanes<T>)),
        end_(rows.end),
        weights_(weights),
        sums_(sums),
        columns_(problem.columns),
        judge_(with_constant(problem.activation,
                             []<Activation kActivation>() { return &judge_tiles<kActivation>; })) {}

  static size_t spread_size(const Problem<T>& problem) {
    return round_up(problem.columns, kLanes<T>) * kLanes<T>;
  }

  // `first_tile(s)` is where stream s starts.
  template <class Stored, class Function>
  GRADUS_INLINE Strips<T, Stored> strips_from(const Problem<T>& problem, size_t stride,
                                              Function first_tile) {
    Strips<T, Stored> all{.stride = stride,
                          .vectors = problem.columns,
                          .tail = 0,
                          .weights = weights_.slopes,
                          .gradient = sums_.scratch,
                          .widened = sums_.scratch + spread_size(problem)};
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) {
      all.streams[s] = first_tile(s);
      targets_[s] = reinterpret_cast<const T*>(all.streams[s] + problem.columns * kLanes<T>);
    }
    return all;
  }

  size_t end_;
  size_t bytes_to_group_ = 0;  // From the streams' starts to the group that is judged next.

 private:
  // With the activation fixed there is no branch between the four tiles, and they overlap.
  template <Activation kActivation>
  static void judge_tiles(const TileJudge& self, size_t at, T* residuals) {
    const Cut& cut = self.cut;
    Verdict<V> verdicts[kStreams];
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) {
      const auto* targets = reinterpret_cast<const std::byte*>(self.targets_[s]);
      verdicts[s] =
          judge<FastCurves>(kActivation, self.weights_.bias + self.dots[s],
                            load(reinterpret_cast<const T*>(targets + self.bytes_to_group_)));
    }
    if (at < cut.repeats[kStreams - 1] || at + 1 == cut.length) [[unlikely]] {
      GRADUS_UNROLL
      for (size_t s = 0; s < kStreams; ++s) {
        const size_t live = at < cut.repeats[s] ? 0 : self.end_ - (cut.first[s] + at) * kLanes<T>;
        verdicts[s] = only(first_lanes<T>(live), verdicts[s]);
      }
    }
    V squares = verdicts[0].miss * verdicts[0].miss;
    V bias = verdicts[0].residual;
    store(residuals, bias);
    GRADUS_UNROLL
    for (size_t s = 1; s < kStreams; ++s) {
      squares += verdicts[s].miss * verdicts[s].miss;
      bias += verdicts[s].residual;
      store(residuals + s * kLanes<T>, verdicts[s].residual);
    }
    add_to(self.sums_.squares, squares);
    add_to(self.sums_.bias, bias);
  }

  Weights<T> weights_;
  const Sums<T>& sums_;
  size_t columns_;
  const T* targets_[kStreams];
  void (*judge_)(const TileJudge&, size_t, T*);
};

// Tiles that are made as they are needed, in a ring of a few groups behind the sums in the scratch.
template <class T>
class PassingTiles : public TileJudge<T> {
 public:
  static constexpr size_t kMostLag = 1;
  static constexpr bool kNarrow = false;

  PassingTiles(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums)
      : TileJudge<T>(problem, weights, rows, sums),
        problem_(problem),
        ring_(sums.scratch + this->spread_size(problem)),
        group_size_(kStreams * tile_size(problem)) {}

  GRADUS_INLINE Strips<T, T> strips(const Problem<T>& problem) {
    return this->template strips_from<T>(problem, group_size_,
                                         [&](size_t s) { return ring_ + s * tile_size(problem); });
  }
  GRADUS_INLINE static size_t slot_of(size_t at) { return at % kRing; }

  GRADUS_INLINE void fetch(size_t at, size_t /*in_block*/) {
    const size_t offset = slot_of(at) * group_size_;
    this->bytes_to_group_ = offset * sizeof(T);
    fill_tiles<kStreams>(problem_, this->cut.first, at, this->end_, ring_ + offset);
  }

  static Method<T> method(const Problem<T>& problem) {
    return {.accumulate = pipeline_for<PassingTiles, T>(problem, problem.columns),
            .scratch_values =
                TileJudge<T>::spread_size(problem) + kStreams * kRing * tile_size(problem),
            .row_multiple = TileJudge<T>::kRowsInGroup};
  }

 private:
  static constexpr size_t kRing = kMostLag + 1;

  const Problem<T>& problem_;
  T* ring_;
  size_t group_size_;
};

// Tiles that were made once, in a packed copy of the data.
template <class T, class Stored = T>
class PackedTiles : public TileJudge<T> {
 public:
  static constexpr size_t kMostLag = 3;
  static constexpr bool kNarrow = !std::is_same_v<T, Stored>;

  PackedTiles(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums)
      : TileJudge<T>(problem, weights, rows, sums), tile_bytes_(tile_bytes(problem)) {}

  GRADUS_INLINE Strips<T, Stored> strips(const Problem<T>& problem) {
    return this->template strips_from<Stored>(
        problem, tile_size<T, Stored>(problem),
        [&](size_t s) { return tile(problem, this->cut.first[s]); });
  }
  GRADUS_INLINE static size_t slot_of(size_t at) { return at; }
  GRADUS_INLINE void fetch(size_t at, size_t /*in_block*/) {
    this->bytes_to_group_ = at * tile_bytes_;
  }

  static Method<T> method(const Problem<T>& problem) {
    return {.accumulate = pipeline_for<PackedTiles, T>(problem, problem.columns),
            .pack = pack,
            .packed_bytes = divide_up(problem.rows, kLanes<T>) * tile_bytes(problem),
            .scratch_values = TileJudge<T>::spread_size(problem) +
                              widened_size<PackedTiles>(problem, problem.columns),
            .row_multiple = TileJudge<T>::kRowsInGroup};
  }

 private:
  static size_t tile_bytes(const Problem<T>& problem) {
    return tile_size<T, Stored>(problem) * sizeof(Stored);
  }
  static Stored* tile(const Problem<T>& problem, size_t index) {
    return reinterpret_cast<Stored*>(problem.packed + index * tile_bytes(problem));
  }

  static void pack(const Problem<T>& problem, Rows rows) {
    for (size_t index = rows.begin / kLanes<T>; index * kLanes<T> < rows.end; ++index) {
      fill_tiles<1>(problem, &index, 0, rows.end, tile(problem, index));
    }
  }

  size_t tile_bytes_;
};

}  // namespace gradus::ladder::GRADUS_ISA
