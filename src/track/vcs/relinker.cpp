#include "track/vcs/relinker.hpp"

#include <format>
#include <fstream>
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

bool succeeds(const Command& command) {
  try {
    return run_process(command).ok();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error&) {
    return false;  // The tool is missing.
  }
}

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
  if (faithful) {
    relinker.make_inputs_movable();
    if (!relinker.link(0, trial)) relinker.movable_inputs_.clear();
  }
  fs::remove(trial);
  return faithful ? std::optional(std::move(relinker)) : std::nullopt;
}

std::optional<fs::path> Relinker::input_at(std::size_t place) const {
  const std::string& word = record_.command.words[place];
  if (names_object_code(word) && fs::exists(record_.command.directory / word)) return word;
  const auto saved = record_.saved_inputs.find(place);
  return saved != record_.saved_inputs.end() ? std::optional(saved->second) : std::nullopt;
}

// One aligned loop gives its whole section that alignment, and g++ aligns many. Padding would then
// never change the place in a cache line of that section's code, nor of the code that follows it.
void Relinker::make_inputs_movable() {
  for (std::size_t place = 0; place < record_.command.words.size(); ++place) {
    const std::optional<fs::path> input = input_at(place);
    if (!input) continue;
    const fs::path original = record_.command.directory / *input;
    const fs::path copy =
        folder_ / std::format("input-{:x}", fs::hash_value(original)) / original.filename();
    fs::create_directories(copy.parent_path());
    const std::string flag = std::format("--set-section-alignment=.text*={}", kStepBytes);
    if (succeeds({.words = {"objcopy", "--strip-debug", flag, original, copy}}))
      movable_inputs_[place] = copy;
  }
}

bool Relinker::link(std::optional<std::uint32_t> seed, const fs::path& output) const {
  std::mt19937 random(seed.value_or(0));
  const std::vector<std::string>& words = record_.command.words;
  Command command = record_.command;
  command.words.clear();
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::string& word = words[place];
    std::optional<fs::path> input = input_at(place);
    if (seed && (input || word.starts_with("-l"))) {
      command.words.push_back(padding(1 + random() % kMostSteps));
    }
    if (seed && movable_inputs_.contains(place)) {
      input = movable_inputs_.at(place);
      if (input->extension() == ".a")
        input = with_padded_members(*input, 1 + random() % kMostSteps);
    }
    command.words.push_back(input.value_or(word));
    // The compiler would have deleted this file of link-time optimisation.
    if (word.starts_with(kResolutionFlag))
      command.words.back() = kResolutionFlag + (folder_ / "resolution").string();
  }
  command.words.insert(command.words.end(), {"-o", output});
  // It is then quicker to link and to copy, and LD_LIBRARY_PATH can give it other libraries.
  if (seed) command.words.insert(command.words.end(), {"--strip-debug", "--enable-new-dtags"});
  return succeeds(command);
}

// The distance between two functions can matter as much as the place of either.
fs::path Relinker::with_padded_members(const fs::path& archive, unsigned steps) const {
  const fs::path bytes = folder_ / "member-padding";
  const fs::path copy = archive.parent_path() / "padded" / archive.filename();
  fs::create_directories(copy.parent_path());
  std::ofstream(bytes) << std::string(std::size_t{steps} * kStepBytes, '\0');
  const bool padded =
      succeeds({.words = {"objcopy", "--add-section=.text.padding=" + bytes.string(),
                          "--set-section-flags=.text.padding=alloc,code,readonly", archive, copy}});
  return padded ? copy : archive;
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
  succeeds({.words = {"as", "-o", object}, .input = source});  // Or else the link fails.
  return object;
}

}  // namespace gradus::track
