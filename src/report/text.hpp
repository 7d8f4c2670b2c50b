// Users' text, made safe for Markdown and XML.
#pragma once

#include <string>
#include <string_view>

#include "support/display.hpp"

namespace gradus::report {

// A code span, which is safe in a table and in which links, mentions and markup stay text.
std::string markdown_code(std::string_view text);

// The same, of as much of the text as a comment has room for.
std::string markdown_excerpt(std::string_view text);

// For an XML element or attribute.
std::string xml_text(std::string_view text);

}  // namespace gradus::report
