// Row-major data: a strip is a row, and a vector holds neighbouring columns.
#pragma once

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/pipeline.hpp"
#include "kernels/parts/shuffles.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Everything about rows that does not depend on how their values are stored.
template <class T>
class RowJudge {
 public:
  using Value = T;
  using V = Vector<T>;
  static constexpr size_t kRowsInGroup = kStreams;
  static constexpr size_t kMostInBlock = 4;
  static constexpr size_t kMostLag = 8;

  RowJudge(const Problem<T>& problem, Weights<T> weights, Rows rows, const Sums<T>& sums)
      : cut(rows.begin, rows.end),
        weights_(weights),
        sums_(sums),
        activation_(problem.activation),
        target_stride_(problem.packed == nullptr ? problem.target_stride : 1) {
    const T* targets =
        problem.packed == nullptr ? problem.targets : reinterpret_cast<const T*>(problem.packed);
    for (size_t s = 0; s < kStreams; ++s)
      target_streams_[s] = targets + cut.first[s] * target_stride_;
    for (V& dot : dots) dot = V(0);
  }

  template <class Load>
  GRADUS_INLINE static V weights_at(const T* slopes, size_t v, Load /*load_strip*/) {
    return load(slopes + v * kLanes<T>);
  }
  GRADUS_INLINE static V scale_of(const T* residuals, size_t stream) {
    return V(residuals[stream]);
  }
  GRADUS_INLINE static size_t slot_of(size_t at) { return at; }
  void hand_in() const {}

  GRADUS_INLINE void fetch(size_t at, size_t in_block) {
    // The targets are read too slowly for the hardware's prefetcher to take them for streams.
    constexpr size_t kRowsAhead = 32;
    __builtin_prefetch(target_streams_[at % kStreams] + (at + kRowsAhead) * target_stride_);
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) {
      targets_[in_block * kStreams + s] = target_streams_[s][at * target_stride_];
    }
  }

  // Turns the dot products of `groups` groups from position `at` into their residuals.
  [[gnu::noinline]] void judge_block(size_t at, size_t groups, T* residuals) {
    const size_t rows = groups * kStreams;
    V squares(0);
    V bias(0);
    for (size_t r = 0; r < rows; r += kLanes<T>) {
      const V z = weights_.bias + sum_lanes_of_first<kStreams>(dots + r, rows - r);
      Verdict<V> verdict = judge<FastCurves>(activation_, z, load(targets_ + r));
      if (rows < r + kLanes<T>) verdict = only(first_lanes<T>(rows - r), verdict);
      if (at < cut.repeats[kStreams - 1]) [[unlikely]]
        verdict = only(not_repeated(at, r), verdict);
      squares += verdict.miss * verdict.miss;
      bias += verdict.residual;
      store_groups(residuals + r, verdict.residual, rows - r);
    }
    add_to(sums_.squares, squares);
    add_to(sums_.bias, bias);
  }

  Cut cut;
  V dots[kMostInBlock * kStreams];

 protected:
  Weights<T> weights_;
  const Sums<T>& sums_;

 private:
  // A wider store would spill onto residuals that are still waiting their turn.
  GRADUS_INLINE static void store_groups(T* residuals, V values, size_t count) {
    if (count >= kLanes<T>) return store(residuals, values);
    GRADUS_UNROLL
    for (size_t r = 0; r + kStreams < kLanes<T>; r += kStreams) {
      const auto* group = reinterpret_cast<const std::byte*>(&values) + r * sizeof(T);
      if (r < count) __builtin_memcpy(residuals + r, group, kStreams * sizeof(T));
    }
  }

  GRADUS_INLINE auto not_repeated(size_t at, size_t first_row) const {
    return V(0) < from_lanes<T>([&](size_t lane) GRADUS_LAMBDA {
             const size_t r = first_row + lane;
             return at + r / kStreams >= cut.repeats[r % kStreams] ? T(1) : T(0);
           });
  }

  Activation activation_;
  size_t target_stride_;
  const T* target_streams_[kStreams];
  alignas(kLineBytes) T targets_[kMostInBlock * kStreams] = {};
};

// The caller's rows, or a packed copy: the targets, then rows of `Stored`, padded to whole vectors.
template <class T, class Stored = T>
class RowLayout : public RowJudge<T> {
 public:
  using RowJudge<T>::RowJudge;
  static constexpr bool kNarrow = !std::is_same_v<T, Stored>;

  GRADUS_INLINE Strips<T, Stored> strips(const Problem<T>& problem) const {
    const bool packed = problem.packed != nullptr;
    const Stored* features =
        packed ? packed_rows(problem) : reinterpret_cast<const Stored*>(problem.features);
    const size_t columns = packed ? padded(problem.columns) : problem.columns;
    Strips<T, Stored> all{.stride = packed ? columns : problem.row_stride,
                          .vectors = columns / kLanes<T>,
                          .tail = columns % kLanes<T>,
                          .weights = this->weights_.slopes,
                          .gradient = this->sums_.slopes,
                          .widened = this->sums_.scratch};
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s)
      all.streams[s] = features + this->cut.first[s] * all.stride;
    return all;
  }

  // The packed copy if there is one, as though it were the caller's rows.
  GRADUS_INLINE static Problem<T> rows_to_read(Problem<T> problem) {
    if (problem.packed == nullptr) return problem;
    problem.features = packed_rows(problem);
    problem.row_stride = padded(problem.columns);
    problem.targets = reinterpret_cast<const T*>(problem.packed);
    problem.target_stride = 1;
    return problem;
  }

  // `method`, but on a packed copy.
  static Method<T> packing(Method<T> method, const Problem<T>& problem) {
    method.pack = pack;
    method.packed_bytes =
        targets_bytes(problem) + problem.rows * padded(problem.columns) * sizeof(Stored);
    return method;
  }

 private:
  static size_t padded(size_t columns) { return round_up(columns, kLanes<T>); }
  static size_t targets_bytes(const Problem<T>& problem) {
    return round_up(problem.rows * sizeof(T), kLineBytes);
  }
  static Stored* packed_rows(const Problem<T>& problem) {
    return reinterpret_cast<Stored*>(problem.packed + targets_bytes(problem));
  }

  static void pack(const Problem<T>& shared, Rows rows) {
    const Problem<T> problem = shared;
    const size_t stride = padded(problem.columns);
    for (size_t i = rows.begin; i < rows.end; ++i) {
      const T* from = problem.features + i * problem.row_stride;
      Stored* to = packed_rows(problem) + i * stride;
      if (stride != 0) __builtin_memset(to + stride - kLanes<T>, 0, kLanes<T> * sizeof(Stored));
      for (size_t k = 0; k < problem.columns; ++k) to[k] = static_cast<Stored>(from[k]);
      reinterpret_cast<T*>(problem.packed)[i] = problem.targets[i * problem.target_stride];
    }
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
