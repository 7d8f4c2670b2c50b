#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

namespace gradus::data {

// Fails at once, with the remedy, unless `rows` more rows fit in the memory that is free.
void require_room(std::string_view source, std::size_t rows, std::size_t columns,
                  std::size_t value_bytes, std::size_t rows_held = 0);

// Memory straight from the system. It starts as zeros, costs nothing until it is touched, and
// grows without being copied, so that a table of unknown length is never held twice.
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  // Writes go to a private copy of the page, never to the file. Empty if it cannot be mapped.
  static Pages of_file(int descriptor, std::size_t bytes);

  void reserve(std::size_t bytes) {
    if (bytes > bytes_) grow(bytes);
  }
  char* data() const { return start_; }
  std::size_t size() const { return bytes_; }

 private:
  void grow(std::size_t bytes);

  char* start_ = nullptr;
  std::size_t bytes_ = 0;
};

// A growing array of numbers on Pages.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    std::swap(pages_, other.pages_);
    std::swap(size_, other.size_);
    return *this;
  }

  // Adds `count` values at the end and returns them. They are zero unless the array was cleared.
  std::span<T> extend(std::size_t count) {
    pages_.reserve((size_ + count) * sizeof(T));
    size_ += count;
    return values().last(count);
  }
  void append(std::span<const T> more) { std::ranges::copy(more, extend(more.size()).begin()); }
  void clear() { size_ = 0; }

  std::span<T> values() const { return {reinterpret_cast<T*>(pages_.data()), size_}; }
  Pages release() && { return std::move(pages_); }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace gradus::data
