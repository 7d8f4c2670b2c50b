#include "report/bench_run.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "support/display.hpp"
#include "support/text.hpp"
#include "track/stats/averages.hpp"

namespace gradus::report {
namespace {

double counter_in(const Json::Value& row, const char* name) {
  return row[name].isNumeric() ? row[name].asDouble() : 0;
}

Json::Value bench_row_data(const track::Measurement& measurement, const Json::Value& counters) {
  Json::Value data;
  if (measurement.error) {
    data["failure"] = printable(measurement.error->empty() ? "error" : *measurement.error);
    return data;
  }
  // "role" or "role: how"
  const std::string label = counters["label"].isString() ? counters["label"].asString() : "kernel";
  const std::size_t colon = label.find(": ");
  data["role"] = printable(label.substr(0, colon));
  data["how"] = colon == std::string::npos ? "" : printable(label.substr(colon + 2));
  data["seconds"] = track::median(measurement.real_ns) / 1e9;
  data["threads"] = counter_in(counters, "threads_used");
  data["bytesRead"] = counter_in(counters, "bytes_read");
  data["error"] = counter_in(counters, "error");
  return data;
}

Json::Value data_caches(const Json::Value& context) {
  Json::Value caches(Json::arrayValue);
  for (const Json::Value& cache : context["caches"]) {
    if (!cache.isObject() || cache["type"] == "Instruction") continue;
    Json::Value& entry = caches.append({});
    entry["level"] = cache["level"];
    entry["bytes"] = cache["size"];
  }
  return caches;
}

}  // namespace

Json::Value bench_run_data(const Json::Value& root, track::Results results) {
  if (!results.context.isMember("gradus_version")) return {};
  const auto row_of = [&](const track::Measurement& measurement) -> const Json::Value& {
    return root["benchmarks"][measurement.row];
  };
  // Interleaving shuffles a file's rows; the family index restores the ladder's order.
  std::ranges::stable_sort(results.benchmarks, {}, [&](const auto& measurement) {
    return counter_in(row_of(measurement), "family_index");
  });

  Json::Value data;
  std::map<std::vector<std::string>, Json::ArrayIndex> places;
  for (const track::Measurement& measurement : results.benchmarks) {
    // job/workload/type/activation/contender[/variant...]/real_time
    const std::vector<std::string> parts = split_text(printable(measurement.name), '/');
    if (parts.size() < 6 || (!measurement.error && measurement.real_ns.empty())) continue;
    const auto place = places.emplace(std::vector(parts.begin(), parts.begin() + 4), places.size());
    Json::Value& workload = data["workloads"][place.first->second];
    workload["job"] = parts[0];
    workload["name"] = parts[1];
    workload["type"] = parts[2];
    workload["activation"] = parts[3];
    const Json::Value& counters = row_of(measurement);
    if (!measurement.error || place.second) {
      workload["bytes"] = counter_in(counters, "data_bytes");
      workload["flops"] = counter_in(counters, "flops");
    }
    Json::Value& row = workload["rows"].append(bench_row_data(measurement, counters));
    row["contender"] = parts[4];
    row["variant"] = join(std::span(parts).subspan(5, parts.size() - 6), "/");
  }
  if (!data.isNull()) data["caches"] = data_caches(results.context);
  return data;
}

}  // namespace gradus::report
