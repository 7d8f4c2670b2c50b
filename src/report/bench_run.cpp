#include "report/bench_run.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sstream>
#include <tuple>

#include "track/harness/google_benchmark_json.hpp"
#include "track/stats/averages.hpp"

namespace gradus::report {
namespace {

constexpr std::array<std::string_view, 4> kRoleNames{"kernel", "stock peer", "tuned peer",
                                                     "ceiling"};

double counter_in(const Json::Value& row, const char* name) {
  return row[name].isNumeric() ? row[name].asDouble() : 0;
}

BenchRow bench_row_of(const track::Measurement& measurement, const Json::Value& counters) {
  BenchRow row{.failure = measurement.error};
  if (row.failure) return row;
  const std::string label = counters["label"].isString() ? counters["label"].asString() : "";
  for (std::size_t role = 0; role < kRoleNames.size(); ++role) {
    if (label.starts_with(kRoleNames[role])) row.role = static_cast<Role>(role);
  }
  if (const std::size_t colon = label.find(": "); colon != std::string::npos)
    row.how = label.substr(colon + 2);
  row.seconds = track::median(measurement.real_ns) / 1e9;
  if (row.role != Role::ceiling) row.error = counter_in(counters, "error");
  row.threads = counter_in(counters, "threads_used");
  row.bytes_read = counter_in(counters, "bytes_read");
  row.extra_bytes = counter_in(counters, "extra_bytes");
  row.repack_seconds = counter_in(counters, "repack_seconds");
  return row;
}

template <class Predicate>
const BenchRow* fastest_where(const BenchWorkload& workload, std::string_view variant,
                              Predicate wanted) {
  const BenchRow* best = nullptr;
  for (const BenchRow& row : workload.contenders) {
    if (row.failure || row.variant != variant || !wanted(row)) continue;
    if (best == nullptr || row.seconds < best->seconds) best = &row;
  }
  return best;
}

}  // namespace

const BenchRow* BenchWorkload::find(std::string_view contender, std::string_view variant) const {
  return fastest_where(*this, variant,
                       [&](const BenchRow& row) { return row.contender == contender; });
}

const BenchRow* BenchWorkload::fastest(std::initializer_list<Role> roles,
                                       std::string_view variant) const {
  return fastest_where(
      *this, variant, [&](const BenchRow& row) { return std::ranges::count(roles, row.role) > 0; });
}

std::optional<double> BenchWorkload::ceiling_share(const BenchRow& row) const {
  const BenchRow* read = find("read", row.variant);
  const BenchRow* narrow = find("read-narrow", row.variant);
  if (narrow != nullptr && row.bytes_read < data_bytes) read = narrow;
  if (read == nullptr || row.failure || row.role == Role::ceiling) return std::nullopt;
  const BenchRow* fma = find("fma", row.variant);
  return std::max(read->seconds * row.bytes_read / read->bytes_read,
                  fma == nullptr ? 0 : fma->seconds) /
         row.seconds;
}

std::optional<double> BenchWorkload::break_even_calls(const BenchRow& row) const {
  const BenchRow* in_place = fastest_where(*this, row.variant, [](const BenchRow& other) {
    return other.role == Role::kernel && other.repack_seconds == 0;
  });
  if (in_place == nullptr || row.repack_seconds == 0) return std::nullopt;
  if (in_place->seconds <= row.seconds) return std::numeric_limits<double>::infinity();
  return std::ceil(row.repack_seconds / (in_place->seconds - row.seconds));
}

BenchRun parse_bench_run(const Json::Value& root, std::string_view source) {
  track::Results results = track::parse_results(root, source);
  const auto row_of = [&](const track::Measurement& measurement) -> const Json::Value& {
    return root["benchmarks"][measurement.row];
  };
  // Interleaving shuffles a file's rows; the family index restores the ladder's order.
  std::ranges::stable_sort(results.benchmarks, {}, [&](const auto& measurement) {
    return counter_in(row_of(measurement), "family_index");
  });

  BenchRun run{.context = results.context};
  if (!run.context.isMember("gradus_version")) return run;
  for (const track::Measurement& measurement : results.benchmarks) {
    // job/workload/type/activation/contender[/variant...]/real_time
    std::vector<std::string> parts;
    std::istringstream name(measurement.name);
    for (std::string part; std::getline(name, part, '/');) parts.push_back(part);
    if (parts.size() < 6 || (!measurement.error && measurement.real_ns.empty())) continue;

    auto workload = std::ranges::find_if(run.workloads, [&](const BenchWorkload& known) {
      return std::tie(known.job, known.name, known.type, known.activation) ==
             std::tie(parts[0], parts[1], parts[2], parts[3]);
    });
    if (workload == run.workloads.end())
      workload = run.workloads.insert(workload, {parts[0], parts[1], parts[2], parts[3]});
    const Json::Value& counters = row_of(measurement);
    BenchRow& row = workload->contenders.emplace_back(bench_row_of(measurement, counters));
    row.contender = parts[4];
    for (std::size_t p = 5; p + 1 < parts.size(); ++p) row.variant += (p > 5 ? "/" : "") + parts[p];
    if (row.failure) continue;
    workload->rows = counter_in(counters, "rows");
    workload->columns = counter_in(counters, "columns");
    workload->data_bytes = counter_in(counters, "data_bytes");
    workload->flops = counter_in(counters, "flops");
  }
  return run;
}

std::string_view name_of(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

std::string label_of(const BenchRow& row) {
  return std::string(name_of(row.role)) + (row.how.empty() ? "" : ": " + row.how);
}

double geometric_mean(const std::vector<double>& ratios) {
  double logs = 0;
  for (const double ratio : ratios) logs += std::log(ratio);
  return std::exp(logs / static_cast<double>(ratios.size()));
}

}  // namespace gradus::report
