#include "core/chunk_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gradus::core {
namespace {

// More chunks feed more threads; each costs a pipeline to fill and a row of accumulators to write
// and read. Square roots balance the two.
std::size_t chunk_count(std::size_t rows, std::size_t row_bytes, std::size_t row_multiple) {
  constexpr double kMostChunks = 256;
  constexpr double kBytesInSmallestChunk = 20 << 10;
  constexpr double kRowsPerRowOfAccumulators = 256;
  constexpr std::size_t kActivationAsBytes = 32;
  const auto height = static_cast<double>(rows);
  const double for_size = std::sqrt(height * static_cast<double>(row_bytes + kActivationAsBytes) /
                                    kBytesInSmallestChunk);
  const double for_height =
      std::max({height / kRowsPerRowOfAccumulators, std::sqrt(height) / 4, 2.0});
  const double most =
      std::min({for_size, for_height, kMostChunks, height / static_cast<double>(row_multiple)});
  return std::bit_floor(static_cast<std::size_t>(std::max(most, 1.0)));
}

}  // namespace

ChunkPlan::ChunkPlan(std::size_t rows, std::size_t row_bytes, std::size_t row_multiple)
    : rows_(rows),
      row_multiple_(row_multiple),
      multiples_((rows + row_multiple - 1) / row_multiple),
      count_(chunk_count(rows, row_bytes, row_multiple)) {}

ladder::Rows ChunkPlan::rows_of(std::size_t chunk) const {
  const auto start_of = [&](std::size_t index) {
    return std::min((multiples_ * index >> std::countr_zero(count_)) * row_multiple_, rows_);
  };
  return {start_of(chunk), start_of(chunk + 1)};
}

}  // namespace gradus::core
