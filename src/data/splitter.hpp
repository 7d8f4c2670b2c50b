// Cuts delimited text into rows and cells.
#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

namespace gradus::data {

// As a separator, this stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

// A fault in a piece of text that does not know how many lines come before it.
struct BadLine {
  std::size_t line;     // Counted from 0.
  std::string message;  // Goes on from "FILE, line N".
};

struct Cell {
  std::string_view text;  // Trimmed, and without its outer quotes.
  bool quoted = false;

  std::string unescaped() const;
};

// The length of the longest start of `text` that holds whole rows only, given that more may follow.
std::size_t whole_lines(std::string_view text);
std::size_t whole_rows(std::string_view text, char separator);

class Splitter {
 public:
  Splitter(std::string_view text, char separator)
      : at_(text.data()), end_(text.data() + text.size()), separator_(separator) {}

  // Moves to the next row that holds anything. The one before must have been read to its end.
  bool next_row() {
    if (at_ != end_ && is_line_end(*at_)) pass_line_end();
    in_row_ = true;
    const bool starts_with_number = at_ != end_ && *at_ >= '-' && *at_ <= '9';
    return starts_with_number || pass_empty_rows();
  }

  bool in_row() const { return in_row_; }
  bool at_end() const { return at_ == end_; }
  const char* position() const { return at_; }
  std::size_t line() const { return line_; }

  // Throws BadLine for a broken quote.
  Cell cell();

  // The short cut for nearly every cell: a bare, finite number. Anything else is left for cell().
  template <class T>
  bool number(T& value, char decimal_mark) {
    const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(past_blanks(at_), end_, value, format);
    return result.ec == std::errc() && std::isfinite(value) && end_cell(result.ptr);
  }

 private:
  bool is_blank(char letter) const {
    return letter == ' ' || (letter == '\t' && separator_ != '\t');
  }

  const char* past_blanks(const char* from) const {
    while (from != end_ && is_blank(*from)) ++from;
    return from;
  }

  // Moves on to the next cell, if one can end at `last`.
  bool end_cell(const char* last) {
    const char* next = past_blanks(last);
    if (next != end_ && *next == separator_) {
      ++next;
    } else if (next == end_ || is_line_end(*next)) {
      in_row_ = false;
    } else if (separator_ != kBlanks || next == last) {
      return false;
    }
    at_ = next;
    return true;
  }

  void pass_line_end() {
    at_ += std::string_view(at_, end_).starts_with("\r\n") ? 2 : 1;
    ++line_;
  }

  bool pass_empty_rows();
  Cell quoted_cell(const char* quote);

  const char* at_;
  const char* end_;
  char separator_;
  bool in_row_ = false;
  std::size_t line_ = 0;
};

}  // namespace gradus::data
