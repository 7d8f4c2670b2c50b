#include "data/cells.hpp"

#include <fast_float/fast_float.h>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <format>

namespace gradus::data {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_utf8(std::string_view text) {
  int awaited = 0;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if ((ones == 1) != (awaited > 0) || byte > 0xF4 || byte == 0xC0 || byte == 0xC1) return false;
    awaited = ones > 1 ? ones - 1 : std::max(awaited - 1, 0);
  }
  return awaited == 0;
}

}  // namespace

template <class T>
std::optional<T> number_in(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  // "5," is a number and a separator, not a number with a decimal comma.
  if (text.empty() || text.back() == ',') return std::nullopt;
  T value{};
  const char* end = text.data() + text.size();
  const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced(text.data(), end, value, format);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return value;
}

template std::optional<float> number_in(std::string_view, char);
template std::optional<double> number_in(std::string_view, char);

bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 9> kWords{"",    "?",    "na",   "n/a", "#n/a",
                                                   "nan", "-nan", "+nan", "null"};
  return text.size() <= 4 && std::ranges::find(kWords, lower_case(text)) != kWords.end();
}

bool could_be_thousands(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text.size() == at + 4 && text[0] != '0' &&
         std::ranges::count_if(text, is_digit) == std::ssize(text) - 1;
}

bool is_formatted_number(std::string_view text) {
  return 2 * std::ranges::count_if(text, is_digit) >= std::ssize(text);
}

std::string_view how_to_write(std::string_view text) {
  return is_formatted_number(text) ? "write it like -1234.5, with no units or thousands separators"
                                   : "make it a number (1 and 0 for yes and no)";
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string encoded;
  for (const unsigned char byte : text) {
    if (byte >= 0x80) encoded += static_cast<char>(0xC0 | byte >> 6);
    encoded += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
  }
  return encoded;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool starts_character = (byte & 0xC0) != 0x80;
    if (shown.size() > (starts_character ? kLongest : 2 * kLongest)) {
      return as_utf8(shown) + "\"...";
    }
    shown += byte < ' ' || byte == 0x7F ? std::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return as_utf8(shown) + '"';
}

std::string infinite_value(std::string_view text) {
  const std::optional<double> wide = number_in(text);
  if (wide && std::isfinite(*wide)) {
    return std::format("{} is too large for float; use --type double", in_quotes(text));
  }
  return std::format(
      "{} is infinite; correct it, or make it NaN and leave such rows out with --missing drop",
      in_quotes(text));
}

}  // namespace gradus::data
