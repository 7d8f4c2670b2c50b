#include "report/bench_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/text.hpp"

namespace gradus::report {
namespace {

std::string bench_row_name(const BenchRow& row) {
  return printable(row.variant.empty() ? row.contender : row.contender + "/" + row.variant);
}

std::string bench_note(const BenchWorkload& workload, const BenchRow& row) {
  std::vector<std::string> parts;
  if (!row.how.empty()) parts.push_back(printable(row.how));
  if (row.repack_seconds > 0) {
    parts.push_back(fmt::format("+{} in {}", format_bytes(row.extra_bytes),
                                format_nanoseconds(row.repack_seconds * 1e9)));
  }
  if (const std::optional<double> calls = workload.break_even_calls(row)) {
    parts.push_back(std::isinf(*calls) ? "never pays" : fmt::format("pays at {} calls", *calls));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string bench_line(std::size_t name_width, const std::array<std::string, 10>& cells) {
  std::string line = fmt::format("  {:<{}} {:>9} {:>4} {:>6} {:>7} {:>8} {:>7} {:>6} {:>7}  {}",
                                 cells[0], name_width, cells[1], cells[2], cells[3], cells[4],
                                 cells[5], cells[6], cells[7], cells[8], cells[9]);
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

std::array<std::string, 10> bench_cells(const BenchWorkload& workload, const BenchRow& row) {
  const bool ceiling = row.role == Role::ceiling;
  const BenchRow* scalar = workload.find("scalar", row.variant);
  const std::optional<double> share = workload.ceiling_share(row);
  const auto faster = std::ranges::count_if(workload.contenders, [&](const BenchRow& other) {
    return other.role != Role::ceiling && !other.failure && other.seconds < row.seconds;
  });
  const auto rate = [&](double amount) {
    return amount > 0 ? fmt::format("{:.1f}", amount / row.seconds / 1e9) : "";
  };
  return {bench_row_name(row),
          format_nanoseconds(row.seconds * 1e9),
          ceiling ? "" : std::to_string(faster + 1),
          rate(row.bytes_read),
          rate(ceiling && row.bytes_read > 0 ? 0 : workload.flops),
          scalar == nullptr ? "" : fmt::format("{:.2f}x", scalar->seconds / row.seconds),
          share ? fmt::format("{:.0f}%", 100 * *share) : "",
          row.error ? fmt::format("{:.2f}", *row.error) : "",
          row.threads > 0 ? fmt::format("{}", row.threads) : "",
          bench_note(workload, row)};
}

std::string lead_line(const std::vector<BenchWorkload>& workloads,
                      std::initializer_list<Role> roles, const char* over) {
  std::vector<double> leads;
  for (const BenchWorkload& workload : workloads) {
    const BenchRow* ours = workload.find("auto");
    const BenchRow* theirs = workload.fastest(roles);
    if (ours != nullptr && theirs != nullptr) leads.push_back(theirs->seconds / ours->seconds);
  }
  if (leads.empty()) return "";
  if (leads.size() == 1) return fmt::format("auto against {}: {:.2f}x\n", over, leads[0]);
  return fmt::format("auto against {}: {:.2f}x (geometric mean), from {:.2f}x to {:.2f}x\n", over,
                     geometric_mean(leads), std::ranges::min(leads), std::ranges::max(leads));
}

}  // namespace

std::string format_bytes(double bytes) {
  const char* unit = "B";
  for (const char* larger : {"kB", "MB", "GB"}) {
    if (bytes < 999.5) break;
    bytes /= 1000;
    unit = larger;
  }
  return fmt::format("{:.3g} {}", bytes, unit);
}

std::string bench_heading(const Json::Value& context) {
  return printable(fmt::format("{}, {}, {} threads, {}", context["cpu_model"].asString(),
                               context["instruction_set"].asString(), context["threads"].asString(),
                               context["compiler"].asString())) +
         '\n';
}

std::string bench_table(const BenchWorkload& workload, const std::vector<std::string>& too_slow) {
  std::size_t width = 13;
  for (const BenchRow& row : workload.contenders)
    width = std::max(width, bench_row_name(row).size());
  std::string table = fmt::format("\n{} of {}, {}, {}", workload.job, printable(workload.name),
                                  workload.type, workload.activation);
  if (workload.rows > 0)
    table += fmt::format(" ({:.0f} x {:.0f}, {})", workload.rows, workload.columns,
                         format_bytes(workload.data_bytes));
  table += '\n' + bench_line(width, {"", "time", "rank", "GB/s", "GFLOP/s", "speed-up", "ceiling",
                                     "error", "threads", ""});
  for (const std::string& name : too_slow)
    table +=
        bench_line(width, {name, "not run", "", "", "", "", "", "", "", "would take too long"});
  Role role = Role::kernel;
  for (const BenchRow& row : workload.contenders) {
    if (row.failure) {
      table += fmt::format("  {:<{}} {}\n", bench_row_name(row), width, printable(*row.failure));
      continue;
    }
    if (role == Role::kernel && row.role != role && row.role != Role::ceiling) table += " peers\n";
    if (role != Role::ceiling && row.role == Role::ceiling) table += " ceilings\n";
    role = row.role;
    table += bench_line(width, bench_cells(workload, row));
  }
  return table;
}

std::string bench_summary(const std::vector<BenchWorkload>& workloads) {
  return "\nspeed-up: over scalar. ceiling: share of the read or multiply-add limit. error: in "
         "epsilons.\n" +
         lead_line(workloads, {Role::stock_peer}, "the faster of Eigen and OpenBLAS") +
         lead_line(workloads, {Role::stock_peer, Role::tuned_peer}, "the fastest of all peers");
}

}  // namespace gradus::report
