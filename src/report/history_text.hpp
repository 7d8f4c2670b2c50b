#pragma once

#include <json/value.h>

#include <cstdio>
#include <string>

#include "track/history/history.hpp"

namespace gradus::report {

// The changes, under their commits, with the latest at the end.
std::string history_text(const track::History& history);

// What `gradus history --json` prints.
Json::Value history_json(const track::History& history);

// One row a reading. It can be many times the size of the history, so it is not held in memory.
void write_history_csv(const track::History& history, std::FILE* out);

}  // namespace gradus::report
