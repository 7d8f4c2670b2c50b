#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace gradus::core {

// Uninitialised memory that starts on a cache line. A large buffer asks for huge pages, which
// spare it most page faults and address translations.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : size_(size) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    const std::size_t bytes = size * sizeof(T);
    const std::align_val_t alignment{bytes < kHugePage ? 128 : kHugePage};
    values_ = {static_cast<T*>(::operator new(bytes, alignment)), Release{alignment}};
    if (bytes >= kHugePage) madvise(values_.get(), bytes, MADV_HUGEPAGE);
  }

  T* data() const { return values_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  struct Release {
    std::align_val_t alignment;
    void operator()(T* values) const { ::operator delete(values, alignment); }
  };

  std::size_t size_ = 0;
  std::unique_ptr<T, Release> values_{nullptr, Release{}};
};

}  // namespace gradus::core
