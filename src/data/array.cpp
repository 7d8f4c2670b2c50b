#include "data/array.hpp"

#include "platform/machine.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

constexpr double kBytesNotWorthAsking = 2 << 20;
constexpr double kBytesInGigabyte = 1e9;
constexpr std::string_view kSmallerTable = "use fewer rows or columns, or --type float";

}  // namespace

void require_room(std::string_view source, std::size_t rows, std::size_t columns,
                  std::size_t value_bytes, std::size_t rows_held) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns * value_bytes);
  if (bytes < kBytesNotWorthAsking) return;  // Asking would take longer than reading.
  const auto room = static_cast<double>(platform::free_memory());
  if (bytes <= room) return;
  fail("{}: {} rows of {} columns do not fit in memory ({:.3g} GB more needed, {:.3g} GB free); {}",
       source, rows_held + rows, columns, bytes / kBytesInGigabyte, room / kBytesInGigabyte,
       kSmallerTable);
}

void make_room(platform::Memory& memory, std::size_t bytes) {
  try {
    memory.grow(std::max(bytes, memory.size() + memory.size() / 2));
  } catch (const std::bad_alloc&) {
    fail("the table does not fit in memory ({:.3g} GB were refused); {}",
         static_cast<double>(bytes) / kBytesInGigabyte, kSmallerTable);
  }
}

}  // namespace gradus::data
