#include "support/display.hpp"

#include <clocale>
#include <cwchar>
#include <cwctype>
#include <format>

namespace gradus {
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
      [](unsigned char byte) { return std::format("\\x{:02x}", byte); });
}

std::string valid_utf8(std::string_view text) {
  return replace_bytes(
      text, [](wchar_t letter) { return letter <= 0x10ffff; },
      [](char) { return std::string("\uFFFD"); });
}

std::string format_nanoseconds(double nanoseconds) {
  double time = nanoseconds;
  for (const char* unit : {"ns", "us", "ms"}) {
    if (time < 999.5) return std::format("{:.3g} {}", time, unit);
    time /= 1000;
  }
  return std::format("{:.{}g} s", time, time < 999.5 ? 3 : 6);
}

}  // namespace gradus
