#include "platform/memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <new>

namespace gradus::platform {

TEST(Memory, GrowsWithZerosAndKeepsItsContent) {
  Memory memory;
  std::size_t filled = 0;
  for (const std::size_t bytes : {10, 5000, 3 << 20, 9 << 20}) {
    memory.grow(bytes);
    char* const start = memory.data();
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(start) % 64, 0);
    EXPECT_EQ(std::count(start, start + filled, 7), filled);
    EXPECT_EQ(std::count(start + filled, start + bytes, 0), bytes - filled);
    std::fill_n(start, filled = bytes, 7);
  }
  EXPECT_THROW(memory.grow(SIZE_MAX), std::bad_alloc);
  EXPECT_THROW(Memory().grow(std::size_t{1} << 60), std::bad_alloc);
}

}  // namespace gradus::platform
