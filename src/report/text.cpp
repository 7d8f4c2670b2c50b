#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>
#include <cwctype>

namespace gradus::report {
namespace {

// Replaces each byte that is not part of a UTF-8 character which `allowed` accepts.
template <class Allowed, class Replacement>
std::string replace_bytes(std::string_view text, Allowed allowed, Replacement replacement) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  std::string result;
  while (!text.empty()) {
    wchar_t letter = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&letter, text.data(), text.size(), &state);
    const bool fine = length > 0 && length <= text.size() && allowed(letter);
    result += fine ? std::string(text.substr(0, length)) : replacement(text[0]);
    text.remove_prefix(fine ? length : 1);
  }
  uselocale(previous);
  return result;
}

}  // namespace

std::string printable(std::string_view text) {
  return replace_bytes(
      text, [](wchar_t letter) { return std::iswprint(letter) != 0; },
      [](unsigned char byte) { return fmt::format("\\x{:02x}", byte); });
}

std::string valid_utf8(std::string_view text) {
  return replace_bytes(
      text, [](wchar_t letter) { return letter <= 0x10ffff; },
      [](char) { return std::string("\uFFFD"); });
}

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
  return fmt::format("{0}{1}{2}{1}{0}", fence, most_backticks > 0 || code.empty() ? " " : "", code);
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
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

std::string format_nanoseconds(double nanoseconds) {
  double time = nanoseconds;
  for (const char* unit : {"ns", "us", "ms"}) {
    if (time < 999.5) return fmt::format("{:.3g} {}", time, unit);
    time /= 1000;
  }
  return fmt::format("{:.{}g} s", time, time < 999.5 ? 3 : 6);
}

}  // namespace gradus::report
