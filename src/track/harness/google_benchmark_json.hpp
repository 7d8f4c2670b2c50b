#pragma once

#include <json/value.h>

#include <filesystem>
#include <string_view>

#include "track/results/results.hpp"

// Google Benchmark's JSON, in every layout it has had. Errors name `source`.
namespace gradus::track {

// Like parse_json and read_json, for text that the library may have written.
Json::Value parse_results_json(std::string_view text, std::string_view source);
Json::Value read_results_json(const std::filesystem::path& path);

// There may be no benchmarks.
Results parse_results(const Json::Value& root, std::string_view source);

// Also fails if there are no benchmarks.
Results read_results(const std::filesystem::path& path);

}  // namespace gradus::track
