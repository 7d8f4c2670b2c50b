#pragma once

#include <json/value.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "track/history/history_file.hpp"
#include "track/vcs/git.hpp"

// Turns results into the documents that a history stores. docs/history.md has their format.
namespace gradus::track {

inline constexpr const char* kRunFormat = "gradus-run";
inline constexpr const char* kRenameFormat = "gradus-rename";

struct RecordOptions {
  std::string commit;    // If empty: the one that the results name, or else the repository's HEAD.
  std::string label;     // Runs with different labels are different series.
  std::string baseline;  // If empty: the old side of the comparison.
  std::optional<Repository> repository;
  // Told of each time that is not simply the one in the results.
  std::function<void(const std::string& name, const std::string& remark)> on_remark;
};

// `results` is Google Benchmark's JSON or that of gradus compare. Errors name `source`.
Json::Value run_document(const Json::Value& results, std::string_view source,
                         const RecordOptions& options);

StoredFile store_run(const std::filesystem::path& folder, const Json::Value& run);

// A date as any Google Benchmark has written it, in ISO 8601 and UTC. Empty if it is no date.
std::string utc_date(const std::string& text);

}  // namespace gradus::track
