#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "platform/memory.hpp"

namespace gradus::data {

// Fails at once, with the remedy, unless `rows` more rows fit in the memory that is free.
void require_room(std::string_view source, std::size_t rows, std::size_t columns,
                  std::size_t value_bytes, std::size_t rows_held = 0);

// Grows the memory by at least a half, or fails with the remedy.
void make_room(platform::Memory& memory, std::size_t bytes);

// A growing array of numbers. A long one is never held twice.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    return *this;
  }

  // Adds `count` values at the end and returns them. They are zero unless the array was cleared.
  std::span<T> extend(std::size_t count) {
    const std::size_t bytes = (size_ + count) * sizeof(T);
    if (bytes > memory_.size()) make_room(memory_, bytes);
    size_ += count;
    return values().last(count);
  }
  void append(std::span<const T> more) { std::ranges::copy(more, extend(more.size()).begin()); }
  void clear() { size_ = 0; }

  std::span<T> values() const { return {reinterpret_cast<T*>(memory_.data()), size_}; }
  platform::Memory release() && { return std::move(memory_); }

 private:
  platform::Memory memory_;
  std::size_t size_ = 0;
};

}  // namespace gradus::data
