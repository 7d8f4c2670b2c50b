#include "track/vcs/relinker.hpp"

#include <format>
#include <random>

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Steps of a function's usual alignment, up to a page.
constexpr unsigned kStepBytes = 16;
constexpr unsigned kMostSteps = 256;
// Zeroed data moves further, and with it the heap of a program that turns off ASLR.
constexpr unsigned kZeroedStepBytes = 17 * kStepBytes;

constexpr const char* kResolutionFlag = "-plugin-opt=-fresolution=";

}  // namespace

std::optional<Relinker> Relinker::of(const fs::path& file, const fs::path& records,
                                     const fs::path& folder) {
  std::optional<LinkRecord> record = find_link_record(records, file);
  if (!record) return std::nullopt;
  fs::create_directories(folder);
  Relinker relinker(std::move(*record), folder);
  const fs::path trial = folder / "trial";
  const bool faithful =
      relinker.link(std::nullopt, trial) && code_digest(trial) == code_digest(file);
  fs::remove(trial);
  return faithful ? std::optional(std::move(relinker)) : std::nullopt;
}

bool Relinker::link(std::optional<std::uint32_t> seed, const fs::path& output) const {
  std::mt19937 random(seed.value_or(0));
  const std::vector<std::string>& words = record_.command.words;
  Command command = record_.command;
  command.words.clear();
  try {
    for (std::size_t place = 0; place < words.size(); ++place) {
      const std::string& word = words[place];
      const bool is_input = names_object_code(word) && fs::exists(command.directory / word);
      const bool is_gone = !is_input && record_.saved_inputs.contains(place);
      if (seed && (is_input || is_gone || word.starts_with("-l"))) {
        command.words.push_back(padding(1 + random() % kMostSteps));
      }
      command.words.push_back(is_gone ? record_.saved_inputs.at(place).string() : word);
      // The compiler would have deleted this file of link-time optimisation.
      if (word.starts_with(kResolutionFlag))
        command.words.back() = kResolutionFlag + (folder_ / "resolution").string();
    }
    command.words.insert(command.words.end(), {"-o", output});
    // It is then quicker to link and to copy, and LD_LIBRARY_PATH can give it other libraries.
    if (seed) command.words.insert(command.words.end(), {"--strip-debug", "--enable-new-dtags"});
    return run_process(command).ok();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error&) {
    return false;  // The assembler or the linker is missing.
  }
}

fs::path Relinker::padding(unsigned steps) const {
  fs::path object = folder_ / std::format("padding-{}.o", steps);
  if (fs::exists(object)) return object;
  // The flag R keeps a section from --gc-sections. Unlikely code goes first, and so moves hot code.
  const std::string source = std::format(R"(
      .section .text.unlikely.padding,"axR",%progbits; .skip {0}
      .section .text.padding,"axR",%progbits; .skip {0}
      .section .rodata.padding,"aR",%progbits; .skip {0}
      .section .data.padding,"awR",%progbits; .skip {0}
      .section .bss.padding,"awR",%nobits; .skip {1}
      .section .note.GNU-stack,"",%progbits
)",
                                         steps * kStepBytes, steps * kZeroedStepBytes);
  run_process({.words = {"as", "-o", object}, .input = source});
  return object;
}

}  // namespace gradus::track
