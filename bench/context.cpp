#include "context.hpp"

#include <fstream>

#include <gradus/gradient.hpp>

#include "build_info.hpp"
#include "openblas.hpp"
#include "platform/machine.hpp"

namespace gradus::bench {
namespace {

// A virtual machine may call every generation "AMD EPYC", and Arm has numbers but no name.
std::string cpu_model() {
  std::string name;
  std::string numbers;
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    const std::string key = line.substr(0, line.find_first_of("\t:"));
    const std::string value = line.substr(std::min(line.find(':') + 2, line.size()));
    if (key == "model name") name = value;
    if (key == "cpu family" || key == "model" || key == "CPU implementer" || key == "CPU part") {
      numbers.append(numbers.empty() ? "" : ", ").append(key).append(" ").append(value);
    }
  }
  return name.empty() ? numbers : name + " (" + numbers + ")";
}

}  // namespace

Facts machine_and_build(bool with_openblas) {
  Facts facts{{"cpu_model", cpu_model()},
              {"instruction_set", std::string(instruction_sets().back())},
              {"threads", std::to_string(platform::usable_cores())},
              {"last_cache_bytes", std::to_string(platform::caches().l3)},
              {"compiler", GRADUS_COMPILER},
              {"build_type", GRADUS_BUILD_TYPE},
              {"flags", GRADUS_FLAGS},
              {"commit", GRADUS_COMMIT},
              {"gradus_version", GRADUS_VERSION},
              {"libraries", GRADUS_LIBRARIES}};
  if (with_openblas) facts.emplace("openblas", openblas::description());
  return facts;
}

}  // namespace gradus::bench
