#pragma once

#include <json/value.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Google Benchmark's JSON, in every layout it has had.
namespace gradus::track {

enum class Clock { real, cpu };

// All the rows of one benchmark.
struct Measurement {
  std::string name;
  // Nanoseconds an iteration, one value a repetition; finite and not negative. A file of
  // aggregates gives one value, the median. Empty if the benchmark has no usable time.
  std::vector<double> real_ns;
  std::vector<double> cpu_ns;
  std::optional<std::string> error;
  std::optional<std::string> skipped;
  double iterations = 0;  // In each repetition; 0 if the file does not say.
  double threads = 1;
  Json::ArrayIndex row = 0;  // The row of "benchmarks" to read its counters and label from.

  const std::vector<double>& times(Clock clock) const {
    return clock == Clock::real ? real_ns : cpu_ns;
  }
};

struct Results {
  Json::Value context{Json::objectValue};
  std::vector<Measurement> benchmarks;  // In the file's order, with distinct names.
};

// Errors name `source`. There may be no benchmarks.
Results parse_results(const Json::Value& root, std::string_view source);

// Also fails if there are no benchmarks.
Results read_results(const std::filesystem::path& path);

// A program may register one name twice. The second is then called "name #2".
std::string numbered_name(const std::string& name, std::size_t occurrence);

// What a context says of the hardware, as an object of strings. The host's name and the clock
// rate are left out: they differ between runs on the same kind of machine.
Json::Value hardware_of(const Json::Value& context);

// One line for each part of the hardware that both contexts describe, and describe differently.
std::vector<std::string> hardware_differences(const Json::Value& old_context,
                                              const Json::Value& new_context);

}  // namespace gradus::track
