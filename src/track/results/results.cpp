#include "track/results/results.hpp"

#include <algorithm>
#include <format>

#include "support/display.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace gradus::track {
namespace {

std::string plain_text(const Json::Value& value) {
  if (value.isNumeric()) return format_number(value.asDouble());  // 4.0 is 4.
  if (value.isConvertibleTo(Json::stringValue)) return value.asString();
  std::string text = to_json_text(value, JsonLayout::one_line);
  text.pop_back();
  return text;
}

std::string describe_caches(const Json::Value& caches) {
  std::vector<std::string> parts;
  for (const Json::Value& cache : caches) {
    if (!cache.isObject() || !cache["size"].isNumeric()) return plain_text(caches);
    parts.push_back(std::format("L{} {} {:g} KiB shared by {}", plain_text(cache["level"]),
                                plain_text(cache["type"]), cache["size"].asDouble() / 1024,
                                plain_text(cache["num_sharing"])));
  }
  return join(parts, ", ");
}

}  // namespace

const Measurement* Results::find(const std::string& name) const {
  const auto found = std::ranges::find(benchmarks, name, &Measurement::name);
  return found == benchmarks.end() ? nullptr : &*found;
}

std::string numbered_name(const std::string& name, std::size_t occurrence) {
  return occurrence == 1 ? name : std::format("{} #{}", name, occurrence);
}

Json::Value hardware_of(const Json::Value& context) {
  Json::Value hardware(Json::objectValue);
  if (!context.isObject()) return hardware;
  for (const char* key : {"cpu_model", "num_cpus"}) {
    if (context.isMember(key)) hardware[key] = plain_text(context[key]);
  }
  if (!context["caches"].empty()) hardware["caches"] = describe_caches(context["caches"]);
  return hardware;
}

std::vector<std::string> hardware_differences(const Json::Value& old_context,
                                              const Json::Value& new_context) {
  const Json::Value before = hardware_of(old_context);
  const Json::Value after = hardware_of(new_context);
  std::vector<std::string> differences;
  for (const std::string& key : before.getMemberNames()) {
    if (!after.isMember(key) || before[key] == after[key]) continue;
    differences.push_back(
        std::format("{}: {} against {}", key, before[key].asString(), after[key].asString()));
  }
  return differences;
}

}  // namespace gradus::track
