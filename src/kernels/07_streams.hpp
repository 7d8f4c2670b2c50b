// The pipeline reads four neighbouring rows side by side, so its loads hop to and fro within a few
// kilobytes, and the hardware's prefetcher cannot follow them. Cut the chunk into four quarters
// instead, and make each group from the next row of each quarter. The loads are then four long,
// straight streams, and a core reads memory faster from four places at once, because more cache
// misses are in flight.
#pragma once

#include "kernels/06_pipeline.hpp"

namespace gradus::ladder::GRADUS_ISA {

struct Streams {
  size_t begin, length;
  Group rest;  // The rows, if any, that are left over after the last quarter.

  explicit Streams(Rows rows)
      : begin(rows.begin),
        length((rows.end - begin) / kGroupSize),
        rest{begin + kGroupSize * length, 1, (rows.end - begin) % kGroupSize} {}

  GRADUS_INLINE Group group(size_t i) const { return {begin + i, length}; }

  // For a loop that treats them all alike.
  size_t count_with_rest() const { return length + (rest.size != 0 ? 1 : 0); }
  GRADUS_INLINE Group group_or_rest(size_t i) const { return i < length ? group(i) : rest; }
};

}  // namespace gradus::ladder::GRADUS_ISA
