#include "support/json.hpp"

#include <json/reader.h>
#include <json/writer.h>

#include <algorithm>
#include <memory>

#include "support/error.hpp"
#include "support/files.hpp"

namespace gradus {
namespace {

constexpr int kMaxJsonDepth = 64;

}  // namespace

Json::Value parse_json(std::string_view text, std::string_view source) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) fail("{} is empty", source);
  Json::CharReaderBuilder builder;
  builder["allowSpecialFloats"] = true;
  builder["failIfExtra"] = true;
  builder["stackLimit"] = kMaxJsonDepth;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  Json::Value root;
  std::string errors;
  try {
    if (reader->parse(text.data(), text.data() + text.size(), &root, &errors)) return root;
  } catch (const Json::Exception&) {
    fail("{} is nested more than {} levels deep", source, kMaxJsonDepth);
  }
  errors.resize(std::min(errors.size(), errors.find("\n* ")));  // Later ones follow from the first.
  std::erase(errors, '\n');
  fail("{} is cut off or is not JSON ({})", source, errors.erase(0, 2));
}

Json::Value read_json(const std::filesystem::path& path) {
  return parse_json(read_file(path, kMaxJsonBytes), path.string());
}

std::string to_json_text(const Json::Value& value, JsonLayout layout) {
  Json::StreamWriterBuilder builder;
  builder["indentation"] = layout == JsonLayout::indented ? "  " : "";
  builder["commentStyle"] = "None";
  builder["emitUTF8"] = true;
  return Json::writeString(builder, value) + '\n';
}

}  // namespace gradus
