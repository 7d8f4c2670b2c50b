// Row-major data for the pipeline: a strip is a row, and a vector holds neighbouring columns.
#pragma once

#include "kernels/parts/pipeline.hpp"

#ifndef X_L1
#define X_L1 4
#endif
namespace gradus::ladder::GRADUS_ISA {

// Rows of T are the caller's. Rows of a narrower type are in the packed copy, after the targets;
// there a row's last vector may run on into the next row, whose values meet weights of zero.
template <class T, class Stored>
struct RowLayout {
  using V = Vector<T>;
  static constexpr bool kRagged = std::is_same_v<T, Stored>;
  static constexpr size_t kRowsInGroup = kStreams;
  static constexpr size_t kMostGroups = 4;

  GRADUS_INLINE RowLayout(const Problem<T>& problem, Weights<T> all_weights, Rows rows,
                          const Sums<T>& sums)
      : cut(rows.begin, rows.end),
        stride(kRagged ? problem.row_stride : problem.columns),
        vectors(kRagged ? problem.columns / kLanes<T> : divide_up(problem.columns, kLanes<T>)),
        has_tail(problem.columns % kLanes<T> != 0),
        load_tail(problem.columns % kLanes<T>),
        gradient(sums.slopes),
        activation_(problem.activation),
        weights_(all_weights),
        bias_sums_(sums.bias),
        squares_(sums.squares),
        target_stride_(kRagged ? problem.target_stride : 1) {
    const T* targets = kRagged ? problem.targets : reinterpret_cast<const T*>(problem.packed);
    const auto* features =
        reinterpret_cast<const Stored*>(kRagged ? problem.features : targets + problem.rows);
    for (size_t s = 0; s < kStreams; ++s) {
      streams[s] = features + cut.first[s] * stride;
      targets_[s] = targets + cut.first[s] * target_stride_;
    }
    // A block is read again one block later, and should still be in the first-level cache then.
    const size_t group_bytes = kStreams * problem.columns * sizeof(Stored);
    while (groups > 1 && groups * group_bytes > problem.l1_bytes / X_L1) groups /= 2;
  }

  GRADUS_INLINE V weights(size_t v) const { return load(weights_.slopes + v * kLanes<T>); }
  GRADUS_INLINE static V scale(const T* residuals, size_t stream) { return V(residuals[stream]); }
  void hand_in() const {}

  GRADUS_INLINE void judge_block(size_t at, const V* dots, T* residuals) const {
    const bool whole =
        groups == kMostGroups && at >= cut.repeats[kStreams - 1] && at + groups <= cut.length;
    alignas(kLineBytes) T targets[kMostGroups * kStreams];
    alignas(kLineBytes) T live[kMostGroups * kStreams];
    GRADUS_UNROLL for (size_t g = 0; g < kMostGroups; ++g) {
      const size_t position = lesser(at + g, cut.length - 1);
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
        targets[g * kStreams + s] = targets_[s][position * target_stride_];
      }
    }
    if (!whole) {
      for (size_t g = 0; g < kMostGroups; ++g) {
        for (size_t s = 0; s < kStreams; ++s) {
          live[g * kStreams + s] = g < groups && at + g < cut.length && at + g >= cut.repeats[s];
        }
      }
    }
    V squares(0);
    V bias(0);
    for (size_t r = 0; r < groups * kStreams; r += kLanes<T>) {
      const V z = weights_.bias + sum_lanes_of_each(dots + r);
      Verdict<V> verdict = judge<FastCurves>(activation_, z, load(targets + r));
      if (!whole) verdict = only(load(live + r) > V(0), verdict);
      squares += verdict.miss * verdict.miss;
      bias += verdict.residual;
      store(residuals + r, verdict.residual);
    }
    add_to(squares_, squares);
    add_to(bias_sums_, bias);
  }

  Streams cut;
  const Stored* streams[kStreams];
  size_t stride, vectors;
  size_t groups = kMostGroups;
  bool has_tail;
  PartialLoad<T> load_tail;
  T* gradient;

 private:
  Activation activation_;
  Weights<T> weights_;
  T* bias_sums_;
  T* squares_;
  const T* targets_[kStreams];
  size_t target_stride_;
};

}  // namespace gradus::ladder::GRADUS_ISA
