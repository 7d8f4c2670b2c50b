// Users' text and numbers, made safe and readable for a terminal.
#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

namespace gradus {

// Valid UTF-8 on one line. Control characters, which a terminal would obey and XML forbids,
// and stray bytes are spelled out, as in \x1b.
std::string printable(std::string_view text);

// Stray bytes become U+FFFD, without which other programs would refuse the whole text.
std::string valid_utf8(std::string_view text);

// The fewest digits that read back as the same number. Unlike std::format's, 100000 is not 1e+05.
std::string format_number(std::floating_point auto number) {
  const bool plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  char digits[32];
  const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits, std::to_chars(digits, std::end(digits), number, style).ptr};
}

// "12.3 us"
std::string format_nanoseconds(double nanoseconds);

}  // namespace gradus
