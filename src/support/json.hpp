#pragma once

#include <json/value.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace gradus {

inline constexpr std::size_t kMaxJsonBytes = std::size_t{256} << 20;

// Reads bare NaN and Infinity too, as Google Benchmark writes them. Errors name `source`.
Json::Value parse_json(std::string_view text, std::string_view source);

Json::Value read_json(const std::filesystem::path& path);

template <class Values, class ToJson = std::identity>
Json::Value json_array(const Values& values, ToJson to_json = {}) {
  Json::Value array(Json::arrayValue);
  for (const auto& value : values) array.append(to_json(value));
  return array;
}

enum class JsonLayout { indented, one_line };

// Ends in a newline. Every double reads back bit for bit.
std::string to_json_text(const Json::Value& value, JsonLayout layout = JsonLayout::indented);

}  // namespace gradus
