#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

// Learns how a build links its programs, without changing its command. g++ and clang look for the
// linker in COMPILER_PATH first, where they find a script that starts this program in its place.
namespace gradus::track {

// Cached builds hold records, so this is part of their key.
inline constexpr int kLinkRecordVersion = 1;

// The first argument that this program gets when it stands in for a linker.
inline constexpr std::string_view kAsLinker = "--as-linker";

struct LinkRecord {
  Command command;  // With the real linker, and with response files spelled out.
  // Copies of the inputs that the build may since have deleted, by their place among the words.
  std::map<std::size_t, std::filesystem::path> saved_inputs;
};

// Makes `build` record its links in the folder `records`. The scripts go into `cache`.
void record_links(Command& build, const std::filesystem::path& cache,
                  const std::filesystem::path& records);

// `words` are the linker's name and its arguments. Returns the real linker's exit status.
int act_as_linker(const std::vector<std::string>& words);

// Of the link that made the machine code in `file`, which may since have been moved or stripped.
std::optional<LinkRecord> find_link_record(const std::filesystem::path& records,
                                           const std::filesystem::path& file);

// Whether a linker's argument names an object file or an archive.
bool names_object_code(const std::string& word);

// A hash of an ELF file's executable segments. Empty if it has none.
std::string code_digest(const std::filesystem::path& file);

}  // namespace gradus::track
