#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>
#include <cwctype>

namespace gradus::report {

std::string printable(std::string_view text) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  std::string shown;
  while (!text.empty()) {
    wchar_t letter = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&letter, text.data(), text.size(), &state);
    const bool fine = length <= text.size() && std::iswprint(letter) != 0;
    shown += fine ? std::string(text.substr(0, length))
                  : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(fine ? length : 1);
  }
  uselocale(previous);
  return shown;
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

std::string format_change(double ratio) {
  if (ratio >= 10) return fmt::format("{:.1f}x", ratio);
  return fmt::format("{:+.1f}%", std::abs(ratio - 1) < 0.0005 ? 0 : (ratio - 1) * 100);
}

}  // namespace gradus::report
