#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gradus::core {

[[noreturn]] inline void throw_wrong_size(std::string_view what, std::size_t given,
                                          std::size_t needed) {
  throw std::invalid_argument("wrong number of " + std::string(what) + ": " +
                              std::to_string(given) + " given, " + std::to_string(needed) +
                              " needed");
}

inline void require_size(std::string_view what, std::size_t given, std::size_t needed) {
  if (given != needed) throw_wrong_size(what, given, needed);
}

inline void require_thread_count(int threads) {
  if (threads < 0) throw std::invalid_argument("the number of threads is negative");
}

// `name_of` turns each of the `choices` into its name.
template <class Choices, class NameOf>
[[noreturn]] void throw_unknown(std::string_view what, std::string_view name,
                                const Choices& choices, NameOf name_of) {
  std::string names;
  for (const auto& choice : choices)
    names.append(names.empty() ? "" : ", ").append(name_of(choice));
  throw std::invalid_argument("unknown " + std::string(what) + " '" + std::string(name) +
                              "'; choose from " + names);
}

}  // namespace gradus::core
