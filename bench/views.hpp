// The harness's tables, as text and as JSON.
#pragma once

#include <json/value.h>

#include <string>
#include <vector>

#include "context.hpp"
#include "table.hpp"

namespace gradus::bench {

// A short table of the main contenders, then the ladder. `details` adds every row of every table.
std::string tables_as_text(const std::vector<Table>& tables, const Facts& facts, bool details);

Json::Value tables_as_json(const std::vector<Table>& tables, const Facts& facts);

// Empty unless threads had to wait for cores.
std::string contention_notice(const std::vector<Table>& tables);

}  // namespace gradus::bench
