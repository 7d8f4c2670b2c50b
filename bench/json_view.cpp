#include <cmath>

#include <gradus/gradient.hpp>

#include "views.hpp"

namespace gradus::bench {
namespace {

Json::Value ratio_json(const Ratio& ratio) {
  Json::Value json;
  json["ratio"] = ratio.value;
  if (ratio.interval) {
    json["low"] = ratio.interval->low;
    json["high"] = ratio.interval->high;
  }
  return json;
}

Json::Value result_json(const Table& table, const Result& row) {
  Json::Value json;
  json["name"] = row.contender;
  json["role"] = std::string(name_of(row.role));
  if (row.failure) {
    json["failure"] = *row.failure;
    return json;
  }
  json["how"] = row.how;
  json["stand_in"] = row.stand_in;
  json["seconds"] = row.seconds();
  json["threads"] = row.threads;
  json["gigabytes_a_second"] = table.gigabytes_a_second(row);
  if (row.error) json["error"] = *row.error;
  if (const auto gain = table.gain_over_parent(row.contender)) {
    json["over_parent"] = ratio_json(*gain);
  }
  if (const Result* ceiling = table.ceiling()) {
    json["of_ceiling"] = ratio_json(speed_up(row, *ceiling));
  }
  if (const auto calls = table.break_even_calls(row)) {
    json["break_even_calls"] = std::isinf(*calls) ? Json::Value() : *calls;
  }
  return json;
}

}  // namespace

Json::Value tables_as_json(const std::vector<Table>& tables, const Facts& facts) {
  Json::Value json;
  for (const auto& [key, value] : facts) json["context"][key] = value;
  for (const KernelInfo& kernel : kernels()) {
    json["parents"][std::string(kernel.name)] = std::string(kernel.improves_on);
  }
  for (const Table& table : tables) {
    Json::Value& entry = json["tables"].append({});
    entry["job"] = table.job;
    entry["input"] = table.input;
    entry["type"] = table.type;
    entry["activation"] = table.activation;
    entry["variant"] = table.variant;
    entry["columns"] = Json::UInt64{table.columns};
    entry["data_bytes"] = Json::UInt64{table.data_bytes};
    entry["whole_numbers"] = table.whole_numbers;
    entry["contended"] = table.contended;
    for (const Result& row : table.results) entry["rows"].append(result_json(table, row));
  }
  return json;
}

}  // namespace gradus::bench
