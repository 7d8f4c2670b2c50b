#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gradus::data {

// Tables are held dense, so a wider one is of no use with more than a few rows.
inline constexpr std::size_t kMaxColumns = std::size_t{1} << 22;

// The columns of a file. In code they are counted from 0, and for users from 1.
struct Columns {
  std::size_t count = 0;
  std::vector<std::string> names;  // Empty without a header.
  bool row_names = false;          // The first column names the rows.
  // For LIBSVM text, the index of the first column: 0 or 1. The label is the last column.
  std::optional<std::size_t> first_index;

  // column 3 ("height")
  std::string describe(std::size_t column) const;
  // The name if there is one, else the number: what to give to --target or --drop.
  std::string handle(std::size_t column) const;
  // The column with this name, in any letter case, or else this position.
  std::size_t find(std::string_view name_or_position, std::string_view source) const;
};

// The columns to read.
struct Selection {
  static constexpr std::size_t kZeros = -1;  // A feature that a LIBSVM file never mentions.

  std::vector<std::size_t> features;
  std::optional<std::size_t> target;
};

// "a, b, c and 12 more", from the first few of `count` things.
template <class TextOf>
std::string short_list(std::size_t count, TextOf text_of) {
  constexpr std::size_t kMostShown = 12;
  std::string list;
  for (std::size_t index = 0; index < count && index < kMostShown; ++index) {
    list += (index > 0 ? ", " : "") + text_of(index);
  }
  return count > kMostShown ? list + " and " + std::to_string(count - kMostShown) + " more" : list;
}

}  // namespace gradus::data
