#include "report/text.hpp"

#include <algorithm>
#include <format>

namespace gradus::report {

std::string markdown_code(std::string_view text) {
  std::string code;
  std::size_t backticks = 0;
  std::size_t most_backticks = 0;
  for (const char letter : printable(text)) {
    backticks = letter == '`' ? backticks + 1 : 0;
    most_backticks = std::max(most_backticks, backticks);
    if (letter == '|') code += '\\';
    code += letter;
  }
  const std::string fence(most_backticks + 1, '`');
  return std::format("{0}{1}{2}{1}{0}", fence, most_backticks > 0 || code.empty() ? " " : "", code);
}

std::string markdown_excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 300;  // Escapes and fences can make it four times as long.
  if (text.size() <= kLongest) return markdown_code(text);
  return markdown_code(valid_utf8(text.substr(0, kLongest / 2)) + "..." +
                       valid_utf8(text.substr(text.size() - kLongest / 2)));
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("<>&\"'").contains(letter);
    escaped += special ? std::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace gradus::report
