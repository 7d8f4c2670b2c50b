#pragma once

#include <cstddef>
#include <utility>

namespace gradus::platform {

// Memory that starts on a cache line. A large block asks for huge pages, which spare it most page
// faults and address translations. It costs nothing until it is touched, and grows without being
// copied. Throws std::bad_alloc.
class Memory {
 public:
  Memory() = default;
  explicit Memory(std::size_t bytes);  // Uninitialised.
  Memory(Memory&& other) noexcept { *this = std::move(other); }
  Memory& operator=(Memory&& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    std::swap(mapped_, other.mapped_);
    return *this;
  }
  ~Memory();

  // Writes go to a private copy of the page, never to the file. Empty if it cannot be mapped.
  static Memory of_file(int descriptor, std::size_t bytes);

  // To at least `bytes`. What is added is zero.
  void grow(std::size_t bytes);

  char* data() const { return start_; }
  std::size_t size() const { return bytes_; }

 private:
  static Memory mapping(std::size_t bytes, int flags, int descriptor);

  char* start_ = nullptr;
  std::size_t bytes_ = 0;
  bool mapped_ = false;
};

// A fixed number of uninitialised values.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : size_(size), memory_(bytes()) {}

  T* data() const { return reinterpret_cast<T*>(memory_.data()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  std::size_t size_ = 0;
  Memory memory_;
};

}  // namespace gradus::platform
