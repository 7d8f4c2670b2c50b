// The shortest rows fit vectors badly: lanes go empty, and each dot product must be summed across
// lanes. So transpose each few rows as they are read, into a tile: one vector for each column, and
// then one of targets. A lane now stays with one row throughout. The dot products come out one to a
// lane, ready for the activation, and only the gradient is summed across lanes, once in a while.
//
//   for each group of four tiles:
//     for each column k, and each of the four tiles t:
//       lane_sums[k] += earlier_delta[t] * earlier_tile[t][k]
//       z[t] += weights[k] * tile[t][k]
//     activate z[t], which gives delta[t]
//
// The two passes overlap as they do in `pipeline`.
#pragma once

#include "kernels/06_pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T>
inline constexpr size_t kRowsInTiles = kLanes<T> * kGroupSize;

template <class T>
size_t tile_size(const Problem<T>& problem) {
  return (problem.columns + 1) * kLanes<T>;
}

// Transposing costs shuffles for every vector and saves a fixed time a row, so it pays up to some
// length of row. That was measured, and is greater where there are no masked loads.
inline constexpr size_t kMostBytesToTranspose = sizeof(Vector<float>) < 32 ? 64 : 24;

template <class T>
bool is_worth_transposing(const Problem<T>& problem) {
  return problem.columns * sizeof(T) <= kMostBytesToTranspose;
}

// Makes a group's tiles, `distance` values apart, from the rows from `first` on. Lanes past the
// problem's last row repeat that row.
template <class T>
[[gnu::noinline]] void transpose_group(const Problem<T>& shared, size_t first, T* __restrict tiles,
                                       size_t distance) {
  constexpr size_t kValuesAhead = 4096 / sizeof(T);
  const Problem<T> problem = shared;
  const size_t columns = problem.columns;
  const size_t stride = problem.row_stride;
  const auto add_targets = [&](T* tile, size_t row, size_t rows) GRADUS_LAMBDA {
    store(tile + columns * kLanes<T>,
          load_column(problem.targets + row * problem.target_stride, problem.target_stride, rows));
  };
  if (problem.rows < first + kRowsInTiles<T> || columns < kInPiece<T>) [[unlikely]] {
    for (size_t t = 0; t < kGroupSize; ++t, tiles += distance) {
      const size_t row = lesser(first + t * kLanes<T>, problem.rows - 1);
      for (size_t k = 0; k < columns; ++k) {
        const T* const top = problem.features + row * stride + k;
        store(tiles + k * kLanes<T>, load_column(top, stride, problem.rows - row));
      }
      add_targets(tiles, row, problem.rows - row);
    }
    return;
  }
  GRADUS_UNROLL
  for (size_t t = 0; t < kGroupSize; ++t, tiles += distance, first += kLanes<T>) {
    const T* const top = problem.features + first * stride;
    size_t next = 0;
    do {
      // The last piece overlaps the one before, so that nothing past the row is read.
      const size_t k = lesser(next, columns - kInPiece<T>);
      // The hardware's prefetcher cannot follow this order of reading.
      GRADUS_UNROLL
      for (size_t byte = 0; byte < kInPiece<T> * sizeof(Vector<T>); byte += kLineBytes) {
        __builtin_prefetch(top + kValuesAhead + k * kLanes<T> + byte / sizeof(T));
      }
      Vector<T> piece[kInPiece<T>];
      load_transposed(top + k, stride, piece);
      GRADUS_UNROLL
      for (size_t j = 0; j < kInPiece<T>; ++j) store(tiles + (k + j) * kLanes<T>, piece[j]);
      next += kInPiece<T>;
    } while (next < columns);
    add_targets(tiles, first, kLanes<T>);
  }
}

// Where a group's tiles lie.
template <class Stored>
struct TileGroup {
  const Stored* tiles[kGroupSize];

  TileGroup() = default;
  GRADUS_INLINE TileGroup(const Stored* first, size_t distance) {
    GRADUS_UNROLL
    for (size_t t = 0; t < kGroupSize; ++t) {
      const Stored* tile = first + t * distance;
      forget_origin(tile);
      tiles[t] = tile;
    }
  }
};

// Gives each pass column k of a group's tile t.
template <class T>
struct TileReader : TileGroup<T> {
  GRADUS_INLINE Vector<T> first_pass(size_t t, size_t k) const { return second_pass(t, k); }
  GRADUS_INLINE Vector<T> second_pass(size_t t, size_t k) const {
    return load(this->tiles[t] + k * kLanes<T>);
  }
};

// The first pass, with another one `beside` it. Lane r of z[t] is the weighted sum of that row.
template <bool kLong, class T>
GRADUS_INLINE void take_weighted_sums(size_t columns, Weights<T> weights, auto reader, Vector<T>* z,
                                      auto beside) {
  const auto both_passes = [&](size_t k, Vector<T>* sums) GRADUS_LAMBDA {
    beside(k);
    const Vector<T> weight(weights.values[k]);
    GRADUS_UNROLL
    for (size_t t = 0; t < kGroupSize; ++t) sums[t] += weight * reader.first_pass(t, k);
  };
  sum_side_by_side<kGroupSize, kLong>(columns, Vector<T>(weights.bias), z, both_passes, kNoPass);
}

// Adds up the loss and the bias of a group's first `rows` rows, and writes their deltas.
template <Activation kActivation, class T>
GRADUS_INLINE void activate_tiles(const Vector<T>* z, const Vector<T>* targets, size_t rows,
                                  Vector<T>* deltas, const Accumulators<T>& accumulators) {
  // With the activation fixed there is no branch between the four tiles, and they overlap.
  Terms<Vector<T>> terms[kGroupSize];
  GRADUS_UNROLL
  for (size_t t = 0; t < kGroupSize; ++t)
    terms[t] = terms_of<FastCurves>(kActivation, z[t], targets[t]);
  if (rows < kRowsInTiles<T>) {
    GRADUS_UNROLL
    for (size_t t = 0; t < kGroupSize; ++t)
      terms[t] = first_terms(rows - lesser(rows, t * kLanes<T>), terms[t]);
  }
  GRADUS_UNROLL
  for (size_t t = 0; t < kGroupSize; ++t) deltas[t] = terms[t].delta;
  add_to(accumulators.loss, terms[0].loss + terms[1].loss + terms[2].loss + terms[3].loss);
  add_to(accumulators.bias, (terms[0].delta + terms[1].delta) + (terms[2].delta + terms[3].delta));
}

// The scratch starts with a vector for each column: its gradient, not yet summed across lanes.
template <class T>
size_t lane_sums_size(const Problem<T>& problem) {
  return round_up(problem.columns, kLanes<T>) * kLanes<T>;
}

// Moves those into the gradient, and leaves zeros.
template <class T>
[[gnu::noinline]] void flush_lane_sums(size_t columns, const Accumulators<T>& accumulators) {
  T* const lane_sums = accumulators.scratch;
  for (size_t k = 0; k < columns; k += kLanes<T>) {
    Vector<T> of_column[kLanes<T>];
    GRADUS_UNROLL
    for (size_t c = 0; c < kLanes<T>; ++c) {
      of_column[c] = load(lane_sums + (k + c) * kLanes<T>);
      store(lane_sums + (k + c) * kLanes<T>, Vector<T>(0));
    }
    add_to(accumulators.gradient + k, sum_lanes_of_each(of_column));
  }
}

// Overlaps a group's first pass with the second pass of the group `lag` before it.
template <class T, class Reader = TileReader<T>>
class TilePipeline {
 public:
  static constexpr size_t kMostLag = 3;

  GRADUS_INLINE TilePipeline(const Problem<T>& problem, Weights<T> weights,
                             Accumulators<T>& accumulators, size_t lag)
      : columns_(problem.columns),
        lag_(lag),
        weights_(weights),
        accumulators_(accumulators),
        activation_(problem.activation),
        activate_any_(with_constant(activation_, []<Activation kActivation>() {
          return &activate_tiles<kActivation, T>;
        })) {}

  // The group's tiles hold at most `rows` rows.
  GRADUS_INLINE void push(Reader reader, size_t rows) {
    const size_t i = pushed_++;
    readers_[i % kRing] = reader;
    if (i < lag_ || columns_ > kPlainAdditions || rows < kRowsInTiles<T>) [[unlikely]] {
      return take_any_group(i, rows);
    }
    Vector<T> z[kGroupSize];
    take_weighted_sums<false>(columns_, weights_, reader, z, second_pass_of(i - lag_));
    with_constant(activation_, [&]<Activation kActivation>() GRADUS_LAMBDA {
      activate(activate_tiles<kActivation, T>, reader, z, kRowsInTiles<T>, deltas_[i % kRing]);
    });
    count();
  }

  GRADUS_INLINE void drain() {
    for (size_t i = pushed_ - lesser(lag_, pushed_); i < pushed_; ++i) {
      const auto second_pass = second_pass_of(i);
      GRADUS_NO_UNROLL
      for (size_t k = 0, columns = columns_; k < columns; ++k) second_pass(k);
      count();
    }
    flush_lane_sums(columns_, accumulators_);
  }

 private:
  static constexpr size_t kRing = kMostLag + 1;
  using Activate = decltype(&activate_tiles<Activation::linear, T>);

  // The first and last groups, and wide ones. Out of line, to take no registers from the others.
  [[gnu::noinline]] void take_any_group(size_t i, size_t rows) {
    Reader& reader = readers_[i % kRing];
    for (size_t t = 1; t < kGroupSize; ++t) {
      // A tile with no rows is masked anyway, so read one that is in the cache instead.
      if (t * kLanes<T> >= rows) reader.tiles[t] = reader.tiles[0];
    }
    Vector<T> z[kGroupSize];
    if (i < lag_) {
      take_weighted_sums<true>(columns_, weights_, reader, z, kNoPass);
    } else {
      take_weighted_sums<true>(columns_, weights_, reader, z, second_pass_of(i - lag_));
    }
    activate(activate_any_, reader, z, rows, deltas_[i % kRing]);
    count();
  }

  GRADUS_INLINE void activate(Activate function, const Reader& reader, const Vector<T>* z,
                              size_t rows, Vector<T>* deltas) {
    Vector<T> targets[kGroupSize];
    GRADUS_UNROLL
    for (size_t t = 0; t < kGroupSize; ++t) {
      targets[t] = load(reinterpret_cast<const T*>(reader.tiles[t] + columns_ * kLanes<T>));
    }
    function(z, targets, rows, deltas, accumulators_);
  }

  GRADUS_INLINE auto second_pass_of(size_t i) const {
    const Vector<T>* const deltas = deltas_[i % kRing];
    const Vector<T> a = deltas[0];
    const Vector<T> b = deltas[1];
    const Vector<T> c = deltas[2];
    const Vector<T> d = deltas[3];
    T* const lane_sums = accumulators_.scratch;
    return [=, reader = readers_[i % kRing]](size_t k) GRADUS_LAMBDA {
      const auto tile = [&](size_t t) GRADUS_LAMBDA { return reader.second_pass(t, k); };
      add_to(lane_sums + k * kLanes<T>, a * tile(0) + b * tile(1) + c * tile(2) + d * tile(3));
    };
  }

  GRADUS_INLINE void count() {
    count_additions(accumulators_, 1,
                    [&]() GRADUS_LAMBDA { flush_lane_sums(columns_, accumulators_); });
  }

  Vector<T> deltas_[kRing][kGroupSize];
  Reader readers_[kRing];
  size_t columns_, lag_;
  size_t pushed_ = 0;
  Weights<T> weights_;
  Accumulators<T>& accumulators_;
  Activation activation_;
  Activate activate_any_;  // A call, where five inline copies would not repay their size.
};

}  // namespace gradus::ladder::GRADUS_ISA
