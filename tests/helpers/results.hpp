#pragma once

#include <format>
#include <map>
#include <string>

#include "support/json.hpp"

namespace gradus::testing {

// A result file of Google Benchmark's, made `minute` minutes into 2024.
inline Json::Value results_json(int minute, const std::map<std::string, double>& nanoseconds) {
  Json::Value root;
  root["context"]["date"] =
      std::format("2024-01-01T{:02}:{:02}:00+00:00", minute / 60, minute % 60);
  root["context"]["host_name"] = std::format("runner-{}", minute);
  root["context"]["mhz_per_cpu"] = 3000 + minute;
  root["context"]["num_cpus"] = 4;
  for (const auto& [name, time] : nanoseconds) {
    Json::Value& row = root["benchmarks"].append({});
    row["name"] = name;
    row["real_time"] = row["cpu_time"] = time;
    row["time_unit"] = "ns";
  }
  return root;
}

}  // namespace gradus::testing
