#pragma once

#include <string_view>

namespace gradus::report {

// page/page.html with its styles, its scripts and Chart.js in place. The build defines it.
extern const std::string_view kPageTemplate;

}  // namespace gradus::report
