// The pipeline keeps two groups, the weights and the gradient in L1. Rows of several kilobytes do
// not fit, and then every value is fetched twice. For those, give the overlap up and hold one group
// only: finish its dot products, and then add it to the gradient. Do that from the rows' ends
// backwards, so that if even one group is too large, the second pass starts on what is still there.
//
// The two passes, take_dots() and adding_to(), are those of 06_pipeline.hpp.
#pragma once

#include "kernels/07_streams.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Reading twice from L2 costs nothing if the loop waits for something slower anyway.
template <class T>
bool outgrows_the_pipeline(const Problem<T>& problem, bool l2_is_fast_enough) {
  const size_t footprint = problem.columns * (2 * kGroupSize + 2) * sizeof(T);
  return footprint > (l2_is_fast_enough ? problem.l2_bytes : problem.l1_bytes);
}

template <class T, class Reader = RowReader<T>>
void accumulate_rewinding(const Problem<T>& problem, Weights<T> weights, Rows rows,
                          Accumulators<T>& accumulators) {
  GroupBlock<T> block(problem, weights.bias, accumulators);
  const RowShape<T> shape(problem.columns, weights.values);
  const Streams streams(rows);
  for (size_t i = 0; i < streams.count_with_rest(); ++i) {
    const Group group = streams.group_or_rest(i);
    const Reader reader(problem, group);
    take_dots<true>(shape, reader, block.add(group), kNoPass);
    T deltas[round_up(kGroupSize, kLanes<T>)];
    block.activate(deltas);

    const auto second_pass = adding_to(accumulators.gradient, reader, deltas);
    if (shape.tail != 0) second_pass(shape.vectors * kLanes<T>, shape.load_tail);
    for (size_t v = shape.vectors; v > 0; --v) second_pass((v - 1) * kLanes<T>, WholeLoad());
    count_addition(accumulators);
  }
}

}  // namespace gradus::ladder::GRADUS_ISA
