// Fuzzes the readers of Google Benchmark's results and of stored comparisons. They may refuse,
// but only with a message that names the file, and they must not let a bad time through.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "track/harness/google_benchmark_json.hpp"
#include "track/harness/google_benchmark_threads.hpp"
#include "track/results/comparison.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace gradus::track;
  try {
    const Json::Value root =
        parse_results_json({reinterpret_cast<const char*>(bytes), size}, "the file");
    if (is_comparison(root)) {
      parse_comparison(to_json(parse_comparison(root, "the file")), "its copy");
      return 0;
    }
    Results results = parse_results(root, "the file");
    if (!hardware_differences(results.context, results.context).empty()) std::abort();
    for (const Measurement& measurement : results.benchmarks) {
      for (const double time : measurement.real_ns) {
        if (!std::isfinite(time) || time < 0) std::abort();
      }
    }
    undo_thread_division(results);
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).find("the file") == std::string_view::npos) std::abort();
  }
  return 0;
}
