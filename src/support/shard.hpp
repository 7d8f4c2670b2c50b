#pragma once

#include <string>
#include <string_view>

namespace gradus {

// Part `index` of `count`, counted from 1. A name's part depends on nothing but the name, so
// every machine, build and release agrees on it, and adding a benchmark moves no other.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;

  bool contains(std::string_view name) const;
  bool operator==(const Shard&) const = default;
};

// "2/4"
Shard parse_shard(std::string_view text);
std::string to_string(const Shard& shard);

}  // namespace gradus
