#pragma once

#include <json/value.h>

#include <filesystem>
#include <string>
#include <string_view>

// The envelope of every file in a history folder. A file's name and bytes follow from its content
// alone, so two writers, or two branches, either write different files or agree.
namespace gradus::track {

inline constexpr int kHistoryVersion = 1;

// Sixteen hexadecimal digits that depend on a document's values, not on how they are laid out.
std::string digest_of(const Json::Value& document);

struct StoredFile {
  std::filesystem::path path;
  bool is_new = false;
};

// Adds a version and an id to `document`, and writes it as <prefix>-<id>.json unless that file is
// there and sound. It looks at no other file.
StoredFile store_history_file(const std::filesystem::path& folder, std::string_view prefix,
                              Json::Value document);

// Fails, naming the file, if it is damaged or from a later release.
Json::Value read_history_file(const std::filesystem::path& path);

}  // namespace gradus::track
