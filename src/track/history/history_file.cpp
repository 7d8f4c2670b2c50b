#include "track/history/history_file.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <format>
#include <iterator>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace gradus::track {
namespace {

// Stored ids depend on this spelling: changing it needs a new kHistoryVersion.
void spell_out(const Json::Value& value, std::string& text) {
  if (value.isObject() || value.isArray()) {
    text += '{';
    for (auto member = value.begin(); member != value.end(); ++member) {
      text += member.name();
      text += '\0';
      spell_out(*member, text);
    }
    text += '}';
  } else if (value.isNumeric()) {
    text += std::to_string(std::bit_cast<std::uint64_t>(value.asDouble()));
  } else {
    text += value.asString();
  }
  text += '\0';
}

bool is_sound(const std::filesystem::path& path, const Json::Value& id) {
  try {
    return read_history_file(path)["id"] == id;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

std::string digest_of(const Json::Value& document) {
  std::string text;
  spell_out(document, text);
  return std::format("{:016x}", stable_hash(text));
}

StoredFile store_history_file(const std::filesystem::path& folder, std::string_view prefix,
                              Json::Value document) {
  constexpr std::size_t kLongestPrefix = 12;
  document["version"] = kHistoryVersion;
  const std::string id = digest_of(document);
  document["id"] = id;

  std::string name(prefix.substr(0, kLongestPrefix));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '_');
  const std::filesystem::path path = folder / std::format("{}-{}.json", name, id);
  if (is_sound(path, document["id"])) return {path, false};

  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail("cannot create the folder {}: {}", folder.string(), error.message());
  write_atomically(path, to_json_text(document));
  // The file's time orders runs of equal date, and the system stamps it only to a few milliseconds.
  last_write_time(path, std::filesystem::file_time_type::clock::now(), error);
  return {path, true};
}

Json::Value read_history_file(const std::filesystem::path& path) {
  Json::Value document = read_json(path);
  if (!document.isObject() || !document["version"].isInt() || !document["format"].isString()) {
    fail("{} was not written by gradus record", path.string());
  }
  if (const int version = document["version"].asInt(); version > kHistoryVersion) {
    fail("{} has version {}, which needs a newer gradus", path.string(), version);
  }
  Json::Value id;
  document.removeMember("id", &id);
  if (id != digest_of(document)) fail("{} is damaged: it does not match its id", path.string());
  document["id"] = id;
  return document;
}

}  // namespace gradus::track
