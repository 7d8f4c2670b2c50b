#include "kernels/11_transpose.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Transpose {
  static constexpr size_t kSlots = 2;

  // The data stays where it is. The tiles pass through a ring of slots in the scratch.
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    TilePipeline<T> pipeline(problem, weights, accumulators, kSlots - 1);
    const size_t size = tile_size(problem);
    T* const slots = accumulators.scratch + lane_sums_size(problem);
    for (size_t first = rows.begin; first < rows.end; first += kRowsInTiles<T>) {
      T* const tiles = slots + first / kRowsInTiles<T> % kSlots * kGroupSize * size;
      transpose_group(problem, first, tiles, size);
      pipeline.push({{tiles, size}}, rows.end - first);
    }
    pipeline.drain();
  }

  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    if (!is_worth_transposing(problem)) return leave_to(unrolled_kernel(), problem);
    return {.accumulate = accumulate<T>,
            .scratch_values = lane_sums_size(problem) + kSlots * kGroupSize * tile_size(problem),
            .row_multiple = kRowsInTiles<T>};
  }
};

}  // namespace

Kernel transpose_kernel() {
  return improve<Transpose>(unrolled_kernel(), "transpose",
                            "on the shortest rows, a lane is a row");
}

}  // namespace gradus::ladder::GRADUS_ISA
