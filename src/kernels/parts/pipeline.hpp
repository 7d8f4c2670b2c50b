// Two passes overlapped: while one group's dot products are taken, a group some way behind it, whose
// residuals are known by now and whose values are still in the first-level cache, is added up.
#pragma once

#include "kernels/parts/streams.hpp"

#ifndef X_EXTRA
#define X_EXTRA 32
#endif
#ifndef X_L1
#define X_L1 0.8
#endif

namespace gradus::ladder::GRADUS_ISA {

// In groups. Both are bounded by the cache, which must hold twice the lag.
struct Pace {
  size_t block;  // Judged together. More of them fill the activation's vectors.
  size_t lag;    // At least a block; what is beyond that hides the activation's latency.

  static constexpr size_t kMostLag = 8;

  Pace(size_t most_in_block, size_t group_bytes, size_t vectors, size_t l1_bytes) : block(most_in_block) {
    const size_t room = static_cast<size_t>(l1_bytes * X_L1) / (2 * group_bytes + 1);
    const size_t extra = lesser(divide_up(X_EXTRA, vectors + 4), kMostLag - most_in_block);
    while (block > 1 && block + extra > room) block /= 2;
    lag = block + (block + extra <= room ? extra : 0);
  }
};

template <class Layout, bool kLong, class T>
void run_pipeline(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
  constexpr size_t kRing = Pace::kMostLag;
  Layout layout(problem, weights, rows, sums);
  const auto strips = layout.strips(problem);
  const PartialLoad<T> load_tail(strips.tail);
  const size_t length = layout.cut.length;
  const Pace pace(Layout::kMostInBlock, kStreams * (strips.vectors * kLanes<T> + strips.tail) * sizeof(**strips.streams), strips.vectors, problem.l1_bytes);
  alignas(kLineBytes) T ring[kRing + Layout::kMostInBlock][Layout::kRowsInGroup];

  const auto dot = [&](size_t at, auto... update) GRADUS_LAMBDA {
    const size_t in_block = at & (pace.block - 1);
    layout.note_targets(at, in_block);
    sweep_dots<kLong>(strips, load_tail, layout.dots + in_block * kStreams, Dots<Layout, true>{at * strips.stride}, update...);
    if (in_block + 1 == pace.block || at + 1 == length) {
      layout.judge_block(at - in_block, in_block + 1, ring[(at - in_block) % kRing]);
    }
  };
  const auto update_of = [&](size_t at) GRADUS_LAMBDA { return Update<Layout>(at * strips.stride, ring[at % kRing]); };
  const auto count = [&]() GRADUS_LAMBDA { count_addition(sums, [&]() GRADUS_LAMBDA { layout.hand_in(); }); };

  const size_t lag = lesser(pace.lag, length);
  for (size_t at = 0; at < lag; ++at) dot(at);
  for (size_t at = lag; at < length; ++at) {
    dot(at, update_of(at - lag));
    count();
  }
  for (size_t at = length - lag; at < length; ++at) {
    auto update = update_of(at);
    sweep(strips, 0, strips.vectors, update);
    sweep_tail(strips, load_tail, update);
    count();
  }
  layout.hand_in();
}

template <class Layout, class T>
auto pipeline_for(size_t vectors) {
  return vectors > kPlainAdditions ? run_pipeline<Layout, true, T> : run_pipeline<Layout, false, T>;
}

}  // namespace gradus::ladder::GRADUS_ISA
