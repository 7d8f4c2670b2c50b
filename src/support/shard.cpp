#include "support/shard.hpp"

#include <charconv>
#include <format>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace gradus {

bool Shard::contains(std::string_view name) const { return stable_hash(name) % count == index - 1; }

Shard parse_shard(std::string_view text) {
  Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* next = std::from_chars(text.data(), end, shard.index).ptr;
  if (next != end && *next == '/') next = std::from_chars(next + 1, end, shard.count).ptr;
  if (next != end || shard.index < 1 || shard.index > shard.count) {
    fail("'{}' is not a shard: write I/N, with I from 1 to N, such as 2/4", text);
  }
  return shard;
}

std::string to_string(const Shard& shard) { return std::format("{}/{}", shard.index, shard.count); }

}  // namespace gradus
