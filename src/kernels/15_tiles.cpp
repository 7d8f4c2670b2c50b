#include "kernels/15_tiles.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T>
struct PrefetchingTileReader : TileReader<T> {
  GRADUS_INLINE Vector<T> first_pass(size_t t, size_t k) const {
    prefetch_ahead_of(this->tiles[t] + k * kLanes<T>);
    return this->second_pass(t, k);
  }
};

struct Tiles {
  template <class T>
  static void pack(const Problem<T>& problem, Rows rows) {
    const TiledCopy<T> copy(problem);
    for (size_t first = rows.begin; first < rows.end; first += kRowsInTiles<T>) {
      transpose_group(problem, first, copy.group_from(first), copy.quarter);
    }
  }

  template <class Reader, class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    TilePipeline<T, Reader> pipeline(problem, weights, accumulators, lag_for_tiles(problem));
    const TiledCopy<T> copy(problem);
    for (size_t first = rows.begin; first < rows.end; first += kRowsInTiles<T>) {
      pipeline.push({TileReader<T>{{copy.group_from(first), copy.quarter}}}, rows.end - first);
    }
    pipeline.drain();
  }

  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return {.accumulate = prefetching_pays(problem) ? accumulate<PrefetchingTileReader<T>, T>
                                                    : accumulate<TileReader<T>, T>,
            .pack = pack<T>,
            .packed_bytes = TiledCopy<T>(problem).bytes(),
            .scratch_values = lane_sums_size(problem),
            .row_multiple = kRowsInTiles<T>};
  }
};

}  // namespace

Kernel tiles_kernel() {
  return improve<Tiles>(zigzag_kernel(), "tiles", "rows are transposed once, into a copy");
}

}  // namespace gradus::ladder::GRADUS_ISA
