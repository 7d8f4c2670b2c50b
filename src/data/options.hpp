#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace gradus::data {

// How to read any table. What is left unset is worked out from the content.
struct ReadOptions {
  std::size_t skip_rows = 0;
  bool drop_missing = false;
  std::optional<bool> header;
  std::optional<char> decimal_mark;
  std::size_t block_bytes = 512 << 10;  // One thread's text and its numbers stay in its own cache.
};

// Which parts of a table to learn from. A column is a header name or a position counted from 1.
struct DataOptions {
  ReadOptions read;
  std::optional<std::string> target;  // The last column if unset.
  std::vector<std::string> drop;
  std::optional<std::string> positive;
};

}  // namespace gradus::data
