// `transpose` makes the same tiles again in every call. Make them once, in a copy, and the loop is
// left with nothing but multiply-adds and the activation. That also pays on longer rows, where
// transposing them each time did not. But a tile grows with the number of columns, so on wide data
// it outgrows L1 and loses.
//
// The copy has four quarters, and a group has one tile in each. So the loop reads four streams.
// That loop is the TilePipeline of 11_transpose.hpp, which the parent runs on the shortest rows.
#pragma once

#include "kernels/08_prefetch.hpp"
#include "kernels/11_transpose.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Where the tiles lie, in a copy that holds values of the type `Stored`. Targets are always T.
template <class T, class Stored = T>
struct TiledCopy {
  Stored* start;
  size_t tile;     // Values in a tile: its columns, and the room for a vector of targets.
  size_t quarter;  // From one tile of a group to the next.

  explicit TiledCopy(const Problem<T>& problem)
      : start(reinterpret_cast<Stored*>(problem.packed)),
        tile(problem.columns * kLanes<T> + sizeof(Vector<T>) / sizeof(Stored)),
        quarter(divide_up(problem.rows, kRowsInTiles<T>) * tile) {}

  size_t bytes() const { return kGroupSize * quarter * sizeof(Stored); }
  Stored* group_from(size_t row) const { return start + row / kRowsInTiles<T> * tile; }
};

// Tiles that need no transposing can wait longer for their second pass, if L1 has room.
template <class T>
size_t lag_for_tiles(const Problem<T>& problem) {
  return depth_for<T>(problem.columns * kLanes<T>, problem.l1_bytes, {1, TilePipeline<T>::kMostLag})
      .lag;
}

}  // namespace gradus::ladder::GRADUS_ISA
