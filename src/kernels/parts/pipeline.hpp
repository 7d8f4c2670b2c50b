// The loop of every fast kernel: several streams through memory, and two passes overlapped.
//
// A layout presents the data as `strips`, runs of whole vectors: a row, or a tile of rows. One
// strip from each stream makes a group, and a few groups make a block. While the dot products of
// one block are taken, a block that has been judged already is added to the gradient.
#pragma once

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/intrinsics.hpp"
#include "kernels/parts/step.hpp"

#ifndef X_LAG
#define X_LAG 1
#endif
#ifndef X_PF
#define X_PF 0
#endif

namespace gradus::ladder::GRADUS_ISA {

// Enough independent sums to hide a multiply-add's latency, and few enough for 16 registers.
inline constexpr size_t kStreams = 4;

// A range of strips cut into streams of one length. If that does not come out even, the last ones
// start early and repeat a few strips, which a layout must leave out of the sums.
struct Streams {
  size_t length;
  size_t first[kStreams];
  size_t repeats[kStreams];

  Streams(size_t begin, size_t end) : length(divide_up(end - begin, kStreams)) {
    for (size_t s = 0; s < kStreams; ++s) {
      first[s] = lesser(begin + s * length, end - length);
      repeats[s] = begin + s * length - first[s];
    }
  }
};

// Takes the dot products of the group at offset `ahead` and adds the group at `behind`, scaled by
// `residuals`, to the gradient.
template <bool kDot, bool kAdd, class Layout, class T>
GRADUS_INLINE void sweep(const Layout& layout, size_t ahead, size_t behind, const T* residuals,
                         Vector<T>* dots) {
  using V = Vector<T>;
  V scale[kStreams];
  V sum[kStreams];
  GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
    if constexpr (kAdd) scale[s] = layout.scale(residuals, s);
    sum[s] = V(0);
  }
  const auto step = [&](size_t v, auto load_strip) GRADUS_LAMBDA {
    const size_t k = v * kLanes<T>;
    if constexpr (kDot) {
      const V weights = layout.weights(v);
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
        if (X_PF) __builtin_prefetch((const char*)(layout.streams[s] + ahead + k) + X_PF);
        sum[s] += weights * load_strip(layout.streams[s] + ahead + k);
      }
    }
    if constexpr (kAdd) {
      V added = scale[0] * load_strip(layout.streams[0] + behind + k);
      GRADUS_UNROLL for (size_t s = 1; s < kStreams; ++s) {
        added += scale[s] * load_strip(layout.streams[s] + behind + k);
      }
      add_to(layout.gradient + k, added);
    }
  };
  const auto load_whole = [](const auto* values) GRADUS_LAMBDA { return load_as<T>(values); };

  size_t v = 0;
  if (layout.vectors > kPlainAdditions) [[unlikely]] {
    Compensated<V> totals[kStreams];
    while (layout.vectors - v > kPlainAdditions) {
      for (const size_t end = v + kPlainAdditions; v < end; ++v) step(v, load_whole);
      GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) {
        totals[s].add(sum[s]);
        sum[s] = V(0);
      }
    }
    for (; v < layout.vectors; ++v) step(v, load_whole);
    GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) sum[s] += totals[s].total;
  }
  for (; v < layout.vectors; ++v) step(v, load_whole);
  if constexpr (Layout::kRagged) {
    if (layout.has_tail) step(v, layout.load_tail);
  }
  if constexpr (kDot) {
    GRADUS_UNROLL for (size_t s = 0; s < kStreams; ++s) dots[s] = sum[s];
  }
}

template <class Layout, class T>
void run_pipeline(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& shared_sums) {
  constexpr size_t kLag = X_LAG;
  Sums<T> sums = shared_sums;
  const Layout layout(problem, weights, rows, sums);
  const size_t length = layout.cut.length;
  const size_t groups = layout.groups;
  Vector<T> dots[Layout::kMostGroups * kStreams];
  for (auto& dot : dots) dot = Vector<T>(0);
  alignas(kLineBytes) T ring[kLag][Layout::kMostGroups * Layout::kRowsInGroup];

  const size_t lag = kLag * groups;
  for (size_t at = 0, block = 0; at < length + lag; at += groups, ++block) {
    T* const residuals = ring[block % kLag];
    for (size_t g = 0; g < groups; ++g) {
      const size_t ahead = (at + g) * layout.stride;
      const size_t behind = ahead - lag * layout.stride;
      const T* scales = residuals + g * Layout::kRowsInGroup;
      const bool dot = at + g < length;
      const bool add = at + g - lag < length;
      if (dot && add) [[likely]] {
        sweep<true, true>(layout, ahead, behind, scales, dots + g * kStreams);
      } else if (dot) {
        sweep<true, false>(layout, ahead, behind, scales, dots + g * kStreams);
      } else if (add) {
        sweep<false, true>(layout, ahead, behind, scales, dots + g * kStreams);
      }
      count_addition(sums, [&]() GRADUS_LAMBDA { layout.hand_in(); });
    }
    if (at < length) layout.judge_block(at, dots, residuals);
  }
  layout.hand_in();
  shared_sums.additions = sums.additions;
}

}  // namespace gradus::ladder::GRADUS_ISA
