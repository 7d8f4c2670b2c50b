// The pipeline reads four neighbouring rows side by side, so its loads hop to and fro within a few
// kilobytes, and the hardware's prefetcher cannot follow them. Cut the chunk into four quarters
// instead, and make each group from the next row of each quarter. The loads are then four long,
// straight streams, and a core reads memory faster from four places at once, because more cache
// misses are in flight.
#pragma once

#include "kernels/06_pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {

struct Streams {
  Rows rows;
  size_t length;
  size_t groups;  // One more, if some rows are left over after the last quarter.

  explicit Streams(Rows chunk)
      : rows(chunk),
        length((rows.end - rows.begin) / kGroupSize),
        groups(divide_up(rows.end - rows.begin, kGroupSize)) {}

  GRADUS_INLINE Group group(size_t i) const {
    if (i == length) [[unlikely]] {
      return neighbours(rows.begin + kGroupSize * length, rows.end);
    }
    return {rows.begin + i, length};
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
