// Users' text and numbers, made safe and readable for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace gradus {

// Valid UTF-8 on one line. Control characters, which a terminal would obey and XML forbids,
// and stray bytes are spelled out, as in \x1b.
std::string printable(std::string_view text);

// Stray bytes become U+FFFD, without which other programs would refuse the whole text.
std::string valid_utf8(std::string_view text);

// "12.3 us"
std::string format_nanoseconds(double nanoseconds);

}  // namespace gradus
