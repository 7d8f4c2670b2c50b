#include "checking.hpp"

#include <algorithm>
#include <format>
#include <print>
#include <regex>
#include <set>

#include "check/checker.hpp"
#include "support/display.hpp"

namespace gradus::bench {
namespace {

struct Tally {
  int passed = 0;
  int failed = 0;

  void note(const std::string& name, double error, const std::optional<std::string>& failure) {
    if (passed + failed == 0) std::print("{:<5} {:>8}  {}\n", "", "error", "checked");
    ++(failure ? failed : passed);
    std::print("{:<5} {:>8.3g}  {}{}\n", failure ? "WRONG" : "ok", error, printable(name),
               failure ? ": " + *failure : "");
    std::fflush(stdout);
  }
};

// As Google Benchmark reads --benchmark_filter.
std::function<bool(const Row&)> row_filter() {
  std::string pattern = benchmark::GetBenchmarkFilter();
  if (pattern.empty() || pattern == "all") pattern = ".";
  const bool negated = pattern.starts_with('-');
  return
      [negated, regex = std::regex(pattern.substr(negated ? 1 : 0), std::regex::extended)](
          const Row& row) { return std::regex_search(row.name + "/real_time", regex) != negated; };
}

template <class T>
void check_hard_inputs(const std::set<std::string>& chosen, const Options& options, Tally& tally) {
  const std::vector<std::string> every_isa(instruction_sets().begin(), instruction_sets().end());
  std::vector<check::Entry<T>> entries;
  std::vector<std::string> names;
  for (const KernelInfo& kernel : kernels()) {
    const std::string name(kernel.name);
    if (!chosen.contains(name)) continue;
    for (const std::string& isa : options.isas.front().empty() ? every_isa : options.isas) {
      entries.push_back(
          {name, check::kernel_candidate<T>({.kernel = name, .calls = options.calls, .isa = isa}),
           isa});
      names.push_back(std::format("hard-inputs/f{}/{}/isa:{}", 8 * sizeof(T), name, isa));
    }
  }
  const std::vector<check::Finding> findings =
      check::check_all(entries, check::hard_recipes(), options.seed);
  for (std::size_t e = 0; e < findings.size(); ++e) {
    tally.note(names[e], findings[e].worst.error,
               findings[e].passed() ? std::nullopt : std::optional(findings[e].text()));
  }
}

}  // namespace

ExitStatus check_workloads(std::vector<Workload> workloads, const Options& options) {
  const auto is_chosen = row_filter();
  Tally tally;
  std::set<std::string> chosen;
  for (Workload& planned : workloads) {
    const Workload workload = std::move(planned);
    for (const Row& row : workload.rows) {
      if (row.role == Role::ceiling || !is_chosen(row)) continue;
      chosen.insert(row.contender);
      const Result result = row.check();
      tally.note(row.name, result.error.value_or(0), result.failure);
    }
  }
  if (chosen.empty()) fail("nothing to check: no kernel or peer matches");
  check_hard_inputs<float>(chosen, options, tally);
  check_hard_inputs<double>(chosen, options, tally);
  std::print("Errors are in epsilons; a kernel's limit is {}.\n{} passed, {} failed\n",
             check::kErrorLimit, tally.passed, tally.failed);
  return tally.failed == 0 ? kFine : kFinding;
}

}  // namespace gradus::bench
