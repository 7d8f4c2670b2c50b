#include "data/columns.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "data/cells.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

std::vector<std::size_t> columns_named(const std::vector<std::string>& names,
                                       std::string_view name) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  const std::string lower = lower_case(name);
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (lower_case(names[column]) == lower) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

}  // namespace

std::string Columns::describe(std::size_t column) const {
  if (first_index) {
    return column + 1 == count ? "the label" : std::format("index {}", column + *first_index);
  }
  if (names.empty() || names[column].empty()) return std::format("column {}", column + 1);
  return std::format("column {} ({})", column + 1, in_quotes(names[column]));
}

std::string Columns::handle(std::size_t column) const {
  if (names.empty() || names[column].empty()) {
    return std::to_string(column + first_index.value_or(1));
  }
  const bool plain = std::ranges::all_of(lower_case(names[column]), [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
  });
  return plain ? names[column] : std::to_string(column + 1);
}

std::size_t Columns::find(std::string_view name_or_position, std::string_view source) const {
  const std::string_view word = name_or_position;
  const std::vector<std::size_t> named = columns_named(names, as_utf8(word));
  if (named.size() == 1) return named[0];

  const std::size_t first = first_index.value_or(1);
  const std::size_t end = first_index ? first + count - 1 : first + count;
  std::size_t position = 0;
  const auto [last, error] = std::from_chars(word.data(), word.data() + word.size(), position);
  if (error == std::errc() && last == word.data() + word.size() && position >= first &&
      position < end) {
    return position - first;
  }
  if (!named.empty()) {
    fail("{}: columns {} and {} are both named {}; give a position instead", source, named[0] + 1,
         named[1] + 1, in_quotes(word));
  }
  const std::string choices =
      names.empty()
          ? "no header was found, so give --header yes if the first row is one, or else"
          : std::format("give one of {}, or",
                        short_list(count, [this](std::size_t at) { return in_quotes(names[at]); }));
  fail("{} has no column {}; {} a position from {} to {}", source, in_quotes(word), choices, first,
       end - 1);
}

}  // namespace gradus::data
