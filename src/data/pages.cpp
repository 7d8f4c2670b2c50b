#include "data/pages.hpp"

#include <sys/mman.h>

#include "platform/machine.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

constexpr std::size_t kFirstMapping = 64 << 10;
constexpr std::size_t kHugePage = 2 << 20;
constexpr double kBytesInGigabyte = 1e9;
constexpr std::string_view kSmallerTable = "use fewer rows or columns, or --type float";

}  // namespace

void require_room(std::string_view source, std::size_t rows, std::size_t columns,
                  std::size_t value_bytes, std::size_t rows_held) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns * value_bytes);
  if (bytes < kHugePage) return;  // Asking would take longer than reading.
  const auto room = static_cast<double>(platform::free_memory());
  if (bytes <= room) return;
  fail("{}: {} rows of {} columns do not fit in memory ({:.3g} GB more needed, {:.3g} GB free); {}",
       source, rows_held + rows, columns, bytes / kBytesInGigabyte, room / kBytesInGigabyte,
       kSmallerTable);
}

Pages::~Pages() {
  if (start_ != nullptr) munmap(start_, bytes_);
}

Pages Pages::of_file(int descriptor, std::size_t bytes) {
  Pages pages;
  void* start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  if (start == MAP_FAILED) return pages;
  pages.start_ = static_cast<char*>(start);
  pages.bytes_ = bytes;
  return pages;
}

void Pages::grow(std::size_t bytes) {
  bytes = std::max({bytes, bytes_ + bytes_ / 2, kFirstMapping});
  const bool huge = bytes >= kHugePage;
  if (huge) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* start = start_ != nullptr ? mremap(start_, bytes_, bytes, MREMAP_MAYMOVE)
                                  : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    fail("the table does not fit in memory ({:.3g} GB were refused); {}",
         static_cast<double>(bytes) / kBytesInGigabyte, kSmallerTable);
  }
  if (huge) madvise(start, bytes, MADV_HUGEPAGE);
  start_ = static_cast<char*>(start);
  bytes_ = bytes;
}

}  // namespace gradus::data
