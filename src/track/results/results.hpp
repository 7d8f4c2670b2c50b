#pragma once

#include <json/value.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// What one run of a benchmark program measured, whatever its harness.
namespace gradus::track {

enum SideIndex : std::size_t { kOld, kNew };
template <class T>
using BothSides = std::array<T, 2>;

enum class Clock { real, cpu };

struct Measurement {
  std::string name;
  // Nanoseconds an iteration, one value a repetition; finite and not negative. A file of
  // aggregates gives one value, the median. Empty if the benchmark has no such time.
  std::vector<double> real_ns;
  std::vector<double> cpu_ns;
  std::optional<std::string> error;
  std::optional<std::string> skipped;
  std::string remark;     // What a reader of its times must be told.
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

  bool random_addresses = true;  // Unless the program says that it turned ASLR off.

  // Null if there is none of that name.
  const Measurement* find(const std::string& name) const;
};

// A program may register one name twice. The second is then called "name #2".
std::string numbered_name(const std::string& name, std::size_t occurrence);

// What a context says of the hardware, as an object of strings. The host's name and the clock
// rate are left out: they differ between runs on the same kind of machine.
Json::Value hardware_of(const Json::Value& context);

// One line for each part of the hardware that both contexts describe, and describe differently.
std::vector<std::string> hardware_differences(const Json::Value& old_context,
                                              const Json::Value& new_context);

}  // namespace gradus::track
