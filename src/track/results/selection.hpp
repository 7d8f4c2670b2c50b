#pragma once

#include <string>
#include <vector>

namespace gradus::track {

// For each name, whether the user's filter picks it. As in Google Benchmark, a filter is a POSIX
// extended expression, and a leading "-" negates it. But one that stands letter for letter in some
// name is plain text, so that a name such as "sort<int[4]>" can be pasted. Fails if none is picked.
std::vector<bool> apply_filter(const std::string& filter, const std::vector<std::string>& names);

}  // namespace gradus::track
