#include "track/harness/google_benchmark_threads.hpp"

#include <format>
#include <regex>

namespace gradus::track {
namespace {

// In a vendored copy, "library_version" is the enclosing project's tag. So it is believed only if
// it is exactly that of a release, and the keys that later releases added count for more.
std::optional<bool> divides_by_threads(const Json::Value& context) {
  if (context.isMember("aslr_enabled")) return false;       // From 1.9.3 on.
  if (!context["library_version"].isString()) return true;  // Before 1.8.4.
  static const std::regex kRelease(R"(v?1\.(8\.[45]|9\.[0-9]))");
  const std::string version = context["library_version"].asString().substr(0, 8);
  if (!std::regex_match(version, kRelease)) return std::nullopt;
  return version.contains("1.8");
}

void multiply_by_threads(Results& results) {
  for (Measurement& benchmark : results.benchmarks) {
    if (benchmark.threads == 1) continue;
    for (double& time : benchmark.real_ns) time *= benchmark.threads;
    // A thread's own CPU time was never divided.
    const bool of_process = benchmark.name.contains("/process_time");
    for (double& time : benchmark.cpu_ns) time *= of_process ? benchmark.threads : 1;
    benchmark.remark =
        std::format("times from Google Benchmark before 1.9 are multiplied by its {:g} threads",
                    benchmark.threads);
  }
}

void remark_on_unknown_version(Results& results) {
  for (Measurement& benchmark : results.benchmarks) {
    if (benchmark.threads == 1) continue;
    benchmark.remark =
        "its times are taken as written: Google Benchmark 1.9 changed those of threads, and the "
        "library's version is not known";
  }
}

}  // namespace

void undo_thread_division(Results& results) {
  const std::optional<bool> divides = divides_by_threads(results.context);
  if (!divides) remark_on_unknown_version(results);
  if (divides.value_or(false)) multiply_by_threads(results);
}

void reconcile_thread_times(Results& before, Results& after) {
  const std::optional<bool> old_divides = divides_by_threads(before.context);
  const std::optional<bool> new_divides = divides_by_threads(after.context);
  if (before.context.get("library_version", "") == after.context.get("library_version", "")) return;
  if (!old_divides || !new_divides) {
    remark_on_unknown_version(after);
  } else if (old_divides != new_divides) {
    multiply_by_threads(*old_divides ? before : after);
  }
}

}  // namespace gradus::track
