// Two passes overlapped: while one group's dot products are taken, an earlier group is added up,
// whose residuals are known by now and whose values are still in the first-level cache.
//
// A Layout (row_layout.hpp, tile_layout.hpp) supplies what differs between the kernels:
//   cut, strips()    the four streams, and where their values are
//   fetch()          readies the group at a position; slot_of() says which strip then holds it
//   dots             room for a block's dot products
//   judge_block()    turns those into residuals, and adds up the loss and the bias
//   hand_in()        moves any sums that it keeps elsewhere into Sums
#pragma once

#include "kernels/parts/streams.hpp"

namespace gradus::ladder::GRADUS_ISA {

// In groups. Both are bounded by the first cache.
struct Pace {
  size_t block;  // Judged together. More of them fill the activation's vectors.
  size_t lag;    // At least a block; what is beyond that hides the activation's latency.
};

// How much may wait for its second pass. The cache must hold twice that, the weights, the sums and
// what is prefetched, and a hardware thread beside this one may be using half of it.
constexpr size_t waiting_bytes(size_t l1_bytes) { return l1_bytes / 5; }

template <class Layout, class T, class Stored>
GRADUS_INLINE Pace pace_for(const Strips<T, Stored>& strips, size_t l1_bytes) {
  constexpr size_t kStepsInActivation = 32;  // Its latency, in turns of the inner loop.
  constexpr size_t kStepsBetweenGroups = 4;
  const size_t group_bytes = kStreams * (strips.vectors * kLanes<T> + strips.tail) * sizeof(T);
  const auto fit = [&](size_t groups) { return groups * group_bytes <= waiting_bytes(l1_bytes); };
  size_t block = Layout::kMostInBlock;
  while (block > 1 && !fit(block)) block /= 2;
  size_t lag = block;
  while (lag < Layout::kMostLag && fit(lag + 1) &&
         (lag - block) * (strips.vectors + kStepsBetweenGroups) < kStepsInActivation)
    ++lag;
  return {block, lag};
}

// Values of scratch for a narrow layout's widened groups: one, or as many as pace_for() finds fit.
template <class Layout, class T>
size_t widened_size(const Problem<T>& problem, size_t vectors) {
  if (!Layout::kNarrow) return 0;
  return kStreams * vectors * kLanes<T> + waiting_bytes(problem.l1_bytes) / sizeof(T);
}

template <class Layout, bool kLong, bool kPrefetch, class T>
void run_pipeline(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
  constexpr size_t kRing = 8;
  static_assert(Layout::kMostLag <= kRing);
  Layout layout(problem, weights, rows, sums);
  const auto strips = layout.strips(problem);
  const PartialLoad<T> load_tail(strips.tail);
  const size_t length = layout.cut.length;
  const Pace pace = pace_for<Layout>(strips, problem.l1_bytes);
  alignas(kLineBytes) T ring[kRing + Layout::kMostInBlock][Layout::kRowsInGroup];

  const size_t lag = lesser(pace.lag, length);
  // A new group's widened values take the place of those that are added up beside it.
  size_t turn = 0;
  const auto place_of = [&](size_t at) GRADUS_LAMBDA {
    return Place<T, Layout::kNarrow>{Layout::slot_of(at) * strips.stride,
                                     strips.widened + turn * kStreams * strips.vectors * kLanes<T>};
  };
  const auto next_turn = [&]() GRADUS_LAMBDA {
    if (Layout::kNarrow && ++turn == lag) turn = 0;
  };
  const auto dot = [&](size_t at, auto... update) GRADUS_LAMBDA {
    const size_t in_block = at & (pace.block - 1) & (Layout::kMostInBlock - 1);
    layout.fetch(at, in_block);
    sweep_dots<kLong>(strips, load_tail, layout.dots + in_block * kStreams,
                      Dots<Layout, kPrefetch, Layout::kNarrow>{place_of(at)}, update...);
    next_turn();
    if (in_block + 1 == pace.block || at + 1 == length) {
      layout.judge_block(at - in_block, in_block + 1, ring[(at - in_block) % kRing]);
    }
  };
  const auto update_of = [&](size_t at) GRADUS_LAMBDA {
    return Update<Layout, Layout::kNarrow>(place_of(at), ring[at % kRing]);
  };
  const auto count = [&]() GRADUS_LAMBDA {
    count_addition(sums, [&]() GRADUS_LAMBDA { layout.hand_in(); });
  };

  // Fill, run and drain.
  for (size_t at = 0; at < lag; ++at) dot(at);
  for (size_t at = lag; at < length; ++at) {
    dot(at, update_of(at - lag));
    count();
  }
  for (size_t at = length - lag; at < length; ++at) {
    auto update = update_of(at);
    sweep(strips, 0, strips.vectors, update);
    sweep_tail(strips, load_tail, update);
    next_turn();
    count();
  }
  layout.hand_in();
}

// `vectors` is the length of a strip.
template <class Layout, class T>
auto pipeline_for(const Problem<T>& problem, size_t vectors) {
  // Widening takes longer than memory does.
  if constexpr (!Layout::kNarrow && !kAlwaysPrefetch) {
    constexpr size_t kFewestColumns = 64;  // With fewer, the activation takes longer than memory.
    if (!problem.cached && problem.columns >= kFewestColumns)
      return run_pipeline<Layout, true, true, T>;
  }
  return vectors > kPlainAdditions ? run_pipeline<Layout, true, kAlwaysPrefetch, T>
                                   : run_pipeline<Layout, false, kAlwaysPrefetch, T>;
}

}  // namespace gradus::ladder::GRADUS_ISA
