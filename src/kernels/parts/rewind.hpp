// For rows too long for the pipeline: take one group's dot products, then add it up backwards.
#pragma once

#include "kernels/parts/row_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class Layout, class T>
void run_rewinding(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
  constexpr bool kPrefetch = kAlwaysPrefetch && Layout::kNarrow;
  Layout layout(problem, weights, rows, sums);
  const auto strips = layout.strips(problem);
  const PartialLoad<T> load_tail(strips.tail);
  for (size_t at = 0; at < layout.cut.length; ++at) {
    layout.fetch(at, 0);
    sweep_dots<true>(strips, load_tail, layout.dots, Dots<Layout, kPrefetch>{{at * strips.stride}});
    T residuals[Layout::kMostInBlock * kStreams];
    layout.judge_block(at, 1, residuals);
    Update<Layout> update({at * strips.stride}, residuals);
    sweep_tail(strips, load_tail, update);
    for (size_t v = strips.vectors; v > 0; --v) sweep(strips, v - 1, v, update);
    count_addition(sums);
  }
}

// The better of the two loops. The pipeline wants two groups, the weights and the sums in the first
// cache. It makes do with the second where that is not what it waits for: with data in main memory,
// or with values to widen into vectors narrower than a cache line.
template <class Stored, class T>
Method<T> pipeline_or_rewind(const Problem<T>& problem) {
  using Layout = RowLayout<T, Stored>;
  const size_t footprint = problem.columns * (2 * kStreams + 2) * sizeof(T);
  const bool waits_elsewhere = Layout::kNarrow ? sizeof(Vector<T>) < kLineBytes : !problem.cached;
  if (footprint > (waits_elsewhere ? problem.l2_bytes : problem.l1_bytes)) {
    return {.accumulate = run_rewinding<Layout, T>};
  }
  const size_t vectors = divide_up(problem.columns, kLanes<T>);
  return {.accumulate = pipeline_for<Layout>(problem, vectors),
          .scratch_values = widened_size<Layout>(problem, vectors)};
}

}  // namespace gradus::ladder::GRADUS_ISA
