#include "data/splitter.hpp"

#include <algorithm>

namespace gradus::data {
namespace {

// The quote that closes the cell opened at `quote`, or `end`. Two in a row stand for one.
const char* closing_quote(const char* quote, const char* end) {
  const char* at = std::find(quote + 1, end, '"');
  while (end - at >= 2 && at[1] == '"') at = std::find(at + 2, end, '"');
  return at;
}

// A quote inside a cell, as in 5'11", is plain text.
bool opens_cell(std::string_view text, std::size_t quote, char separator) {
  while (quote > 0) {
    const char letter = text[--quote];
    if (letter == separator || is_line_end(letter)) return true;
    if (letter != ' ' && letter != '\t') return false;
    if (separator == kBlanks) return true;
  }
  return true;
}

std::string_view trimmed(const char* first, const char* last) {
  while (first != last && (*first == ' ' || *first == '\t')) ++first;
  while (first != last && (last[-1] == ' ' || last[-1] == '\t')) --last;
  return {first, last};
}

}  // namespace

std::string Cell::unescaped() const {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); at += quoted && text[at] == '"' ? 2 : 1) {
    plain += text[at];
  }
  return plain;
}

std::size_t whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // It may be half of a line end.
  return text.rend() - std::find_if(text.rbegin(), text.rend(), is_line_end);
}

std::size_t whole_rows(std::string_view text, char separator) {
  text = text.substr(0, whole_lines(text));
  const char* end = text.data() + text.size();
  std::size_t whole = 0;
  std::size_t unquoted = 0;  // Where the text after the last quoted cell starts.
  for (std::size_t quote = text.find('"'); quote != text.npos; quote = text.find('"', quote + 1)) {
    if (!opens_cell(text, quote, separator)) continue;
    const std::size_t lines = whole_lines(text.substr(unquoted, quote + 1 - unquoted));
    if (lines > 0) whole = unquoted + lines;
    const char* closing = closing_quote(text.data() + quote, end);
    if (closing == end) return whole;
    quote = closing - text.data();
    unquoted = quote + 1;
  }
  return text.size();
}

bool Splitter::pass_empty_rows() {
  while (at_ != end_) {
    const char* next = past_blanks(at_);
    while (next != end_) {
      if (end_ - next >= 2 && next[0] == '"' && next[1] == '"') next = past_blanks(next + 2);
      if (next == end_ || *next != separator_) break;
      next = past_blanks(next + 1);
    }
    if (next != end_ && !is_line_end(*next)) return true;
    at_ = next;
    if (at_ != end_) pass_line_end();
  }
  in_row_ = false;
  return false;
}

Cell Splitter::cell() {
  const char* first = past_blanks(at_);
  if (first != end_ && *first == '"') return quoted_cell(first);
  const char other_separator = separator_ == kBlanks ? '\t' : separator_;
  const char* last = first;
  while (last != end_ && *last != separator_ && *last != other_separator && !is_line_end(*last)) {
    ++last;
  }
  end_cell(last);
  return {trimmed(first, last)};
}

Cell Splitter::quoted_cell(const char* quote) {
  const char* closing = closing_quote(quote, end_);
  if (closing == end_) {
    throw BadLine{line_,
                  ": a quote is never closed; close it, or if the file is cut off, "
                  "export it again"};
  }
  if (!end_cell(closing + 1)) {
    throw BadLine{line_,
                  ": a quoted cell goes on after its closing quote; close the quote at "
                  "the end of the cell, and double any quote inside it"};
  }
  for (const char* at = quote; at != closing; ++at) {
    line_ += *at == '\n' || (*at == '\r' && at[1] != '\n') ? 1 : 0;
  }
  return {trimmed(quote + 1, closing), true};
}

}  // namespace gradus::data
