#include "data/target_column.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <format>

#include "data/splitter.hpp"

namespace gradus::data {
namespace {

constexpr std::uint64_t kQuietNan = 0x7FF8'0000'0000'0000;

}  // namespace

std::size_t TargetColumn::word_index(double value) {
  return std::bit_cast<std::uint64_t>(value) - kQuietNan;
}

double TargetColumn::value_of_word(std::string_view word, std::size_t line) {
  const auto known = value_of_word_.find(word);
  if (known != value_of_word_.end()) return known->second;
  if (words_.size() == kMaxWords) {
    throw BadLine{line, std::format(": the target has more than the limit of {} different labels; "
                                    "choose another column with --target",
                                    kMaxWords)};
  }
  const auto value = std::bit_cast<double>(kQuietNan + words_.size());
  words_.push_back({std::string(word), value, line});
  value_of_word_.emplace(word, value);
  return value;
}

void TargetColumn::add_word(std::string_view word, std::size_t line) {
  values_.extend(1)[0] = value_of_word(word, line);
}

void TargetColumn::append(const TargetColumn& part, std::size_t first_line) {
  for (const Label& number : part.numbers_) {
    if (!is_new_number(number.value)) continue;
    numbers_.push_back({number.text, number.value, first_line + number.line});
  }
  std::vector<double> own_values;
  for (const Label& word : part.words_) {
    const std::size_t known = words_.size();
    own_values.push_back(value_of_word(word.text, word.line));
    if (words_.size() > known) words_.back().line += first_line;
  }
  std::ranges::transform(
      part.values(), values_.extend(part.values().size()).begin(),
      [&](double value) { return std::isnan(value) ? own_values[word_index(value)] : value; });
}

void TargetColumn::clear() {
  values_.clear();
  numbers_.clear();
  words_.clear();
  value_of_word_.clear();
}

}  // namespace gradus::data
