#include "platform/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace gradus::platform {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

// At least two lines, which some CPUs fetch together.
std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes < kHugePage ? 128 : kHugePage};
}

std::size_t in_huge_pages(std::size_t bytes) {
  if (bytes + kHugePage < bytes) throw std::bad_alloc();
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

char* with_huge_pages(void* start, std::size_t bytes) {
  if (start == MAP_FAILED || start == nullptr) throw std::bad_alloc();
  if (bytes >= kHugePage) madvise(start, bytes, MADV_HUGEPAGE);
  return static_cast<char*>(start);
}

}  // namespace

Memory::Memory(std::size_t bytes)
    : start_(with_huge_pages(::operator new(bytes, alignment_for(bytes)), bytes)), bytes_(bytes) {}

Memory::~Memory() {
  if (mapped_) {
    munmap(start_, bytes_);
  } else {
    ::operator delete(start_, alignment_for(bytes_));
  }
}

Memory Memory::of_file(int descriptor, std::size_t bytes) { return mapping(bytes, 0, descriptor); }

Memory Memory::mapping(std::size_t bytes, int flags, int descriptor) {
  Memory memory;
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags,
                     descriptor, 0);
  if (start == MAP_FAILED) return memory;
  memory.start_ = static_cast<char*>(start);
  memory.bytes_ = bytes;
  memory.mapped_ = true;
  return memory;
}

// Only a mapping of its own can grow without being copied.
void Memory::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  if (mapped_) {
    bytes = in_huge_pages(bytes);
    start_ = with_huge_pages(mremap(start_, bytes_, bytes, MREMAP_MAYMOVE), bytes);
    bytes_ = bytes;
    return;
  }
  Memory larger =
      bytes < kHugePage ? Memory(bytes) : mapping(in_huge_pages(bytes), MAP_ANONYMOUS, -1);
  char* const added = std::copy_n(start_, bytes_, with_huge_pages(larger.start_, larger.bytes_));
  if (!larger.mapped_) std::fill_n(added, bytes - bytes_, 0);
  *this = std::move(larger);
}

}  // namespace gradus::platform
