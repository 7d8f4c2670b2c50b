#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/array.hpp"

namespace gradus::data {

// A target column as the file has it: numbers, words, or both.
class TargetColumn {
 public:
  static constexpr std::size_t kMaxWords = 10'000;

  struct Label {
    std::string text;  // As it was first written.
    double value;      // What values() holds for it.
    std::size_t line;  // Where it was first seen.
  };

  // `spell()` is asked for the text of the first few different numbers.
  template <class Spell>
  void add_number(double value, std::size_t line, Spell spell) {
    values_.extend(1)[0] = value;
    if (is_new_number(value)) numbers_.push_back({std::string(spell()), value, line});
  }
  // Throws BadLine past kMaxWords different words.
  void add_word(std::string_view word, std::size_t line);
  void append(const TargetColumn& part, std::size_t first_line);
  void clear();

  // One a row. A word is a NaN that carries its place in words(), so that a row takes 8 bytes.
  std::span<const double> values() const { return values_.values(); }
  static std::size_t word_index(double value);

  const std::vector<Label>& words() const { return words_; }
  // The first kNumbersKept different ones only: enough to tell two classes from more.
  const std::vector<Label>& numbers() const { return numbers_; }
  static constexpr std::size_t kNumbersKept = 3;

 private:
  bool is_new_number(double value) const {
    if (numbers_.size() == kNumbersKept) return false;
    // Counted, not searched: which of two classes comes next is a branch that nobody predicts.
    return !std::ranges::contains(numbers_, value, &Label::value);
  }
  double value_of_word(std::string_view word, std::size_t line);

  Array<double> values_;
  std::vector<Label> numbers_, words_;
  std::map<std::string, double, std::less<>> value_of_word_;
};

}  // namespace gradus::data
