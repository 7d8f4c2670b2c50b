// Cuts the rows into chunks. It looks at the shape alone, or the result's last bits would depend on
// the number of threads.
#pragma once

#include <cstddef>

#include "kernels/kernel.hpp"

namespace gradus::core {

class ChunkPlan {
 public:
  // Every chunk starts at a multiple of `row_multiple`.
  ChunkPlan(std::size_t rows, std::size_t row_bytes, std::size_t row_multiple);

  // A power of two.
  std::size_t count() const { return count_; }

  ladder::Rows rows_of(std::size_t chunk) const;

 private:
  std::size_t rows_, row_multiple_, multiples_, count_;
};

}  // namespace gradus::core
