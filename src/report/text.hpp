#pragma once

#include <string>
#include <string_view>

// Users' text and numbers, made safe and readable for each kind of view.
namespace gradus::report {

// Valid UTF-8 on one line. Control characters, which a terminal would obey and XML forbids,
// and stray bytes are spelled out, as in \x1b.
std::string printable(std::string_view text);

// Stray bytes become U+FFFD, without which other programs would refuse the whole text.
std::string valid_utf8(std::string_view text);

// A code span, which is safe in a table and in which links, mentions and markup stay text.
std::string markdown_code(std::string_view text);

// The same, of as much of the text as a comment has room for.
std::string markdown_excerpt(std::string_view text);

// For an XML element or attribute.
std::string xml_text(std::string_view text);

// "12.3 us"
std::string format_nanoseconds(double nanoseconds);

}  // namespace gradus::report
