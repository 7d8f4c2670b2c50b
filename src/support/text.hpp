#pragma once

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace gradus {

// The parts of `text` between separators, empty ones left out.
inline std::vector<std::string> split_text(const std::string& text, char separator = '\n') {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

template <std::ranges::viewable_range Parts>
std::string join(Parts&& parts, std::string_view separator) {
  return std::ranges::to<std::string>(std::views::join_with(std::forward<Parts>(parts), separator));
}

// As exec takes them, with a null pointer at the end.
inline std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// Empty if it is not set.
inline std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// "NAME=first:rest", where the rest is the list of folders that the variable holds now.
inline std::string path_variable_starting_with(const char* name, const std::string& first) {
  const std::string rest = environment_variable(name);
  return name + ('=' + first) + (rest.empty() ? "" : ':' + rest);
}

}  // namespace gradus
