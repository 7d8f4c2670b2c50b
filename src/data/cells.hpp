// What the text of one cell means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gradus::data {

// The whole text as a number, whatever the locale. It may be infinite or NaN.
// T is float or double; parsing straight to float avoids rounding twice.
template <class T = double>
std::optional<T> number_in(std::string_view text, char decimal_mark = '.');

// Empty, ?, NA, N/A, #N/A, NaN or NULL, in any letter case.
bool is_missing(std::string_view text);

// Such as 1,234, which is as likely a thousand as one.
bool could_be_thousands(std::string_view text, char mark);

// Such as $1,200.50 or 16%.
bool is_formatted_number(std::string_view text);

// Advice for text that stands where a number belongs.
std::string_view how_to_write(std::string_view text);

std::string lower_case(std::string_view text);

// Names and labels end up in JSON, which must be UTF-8. Other text is taken as Latin-1.
std::string as_utf8(std::string_view text);

// For messages: in quotes, with control characters spelled out, and cut short if it is long.
std::string in_quotes(std::string_view text);

// How to end a message that starts with the place of the cell.
inline constexpr std::string_view kMissingValue =
    "the value is missing; fill it in, or leave such rows out with --missing drop";
std::string infinite_value(std::string_view text);

}  // namespace gradus::data
