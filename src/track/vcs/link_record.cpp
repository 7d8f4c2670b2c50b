#include "track/vcs/link_record.hpp"

#include <elf.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <format>
#include <fstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Its path is the same for every build, because ccache counts COMPILER_PATH as an input.
constexpr const char* kScriptFolder = ".gradus-linker";
constexpr const char* kRecordFile = "link.json";

// With those of its options that bear on the choice of a linker. g++ has already put its own into
// COMPILER_PATH.
std::vector<std::string> calling_compiler() {
  const fs::path parent = std::format("/proc/{}", getppid());
  std::error_code unknown;
  if (fs::read_symlink(parent / "exe", unknown).filename().string().find("clang") ==
      std::string::npos) {
    return split_text(environment_variable("COLLECT_GCC"), '\0');
  }
  const std::vector<std::string> words = split_text(read_file(parent / "cmdline", SIZE_MAX), '\0');
  std::vector<std::string> kept = {words.at(0)};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.starts_with("--target=") || word.starts_with("--gcc-") ||
        word.starts_with("--config=") || word == "-target" || words[i - 1] == "-target") {
      kept.push_back(word);
    }
  }
  return kept;
}

// The one that the compiler would have run.
std::string real_linker(const std::string& name) {
  std::vector<std::string> folders = split_text(environment_variable("COMPILER_PATH"), ':');
  std::erase_if(folders, [](const auto& one) { return one.contains(kScriptFolder); });
  const std::string others = join(folders, ":");
  others.empty() ? unsetenv("COMPILER_PATH") : setenv("COMPILER_PATH", others.c_str(), 1);

  std::vector<std::string> question = calling_compiler();
  if (question.empty()) return name;
  question.push_back("-print-prog-name=" + name);
  const auto answer = split_text(run_process({question}).output);
  return answer.empty() ? name : answer[0];
}

// Words are set apart by white space, and may be quoted or escaped with a backslash.
void append_response_file(std::vector<std::string>& words, const fs::path& file) {
  std::ifstream text(file);
  for (char letter = 0, quote = 0; (text >> std::ws).peek() != EOF;) {
    std::string& word = words.emplace_back();
    while (text.get(letter) && (quote != 0 || std::isspace(letter & 0xff) == 0)) {
      if (letter == '\\') {
        word += static_cast<char>(text.get());
      } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
        quote = quote == 0 ? letter : '\0';
      } else {
        word += letter;
      }
    }
  }
}

// A hash of the loaded segments that have this flag.
std::string segments_digest(const fs::path& file, Elf64_Word flag) {
  if (first_bytes(file, SELFMAG + 1) != ELFMAG "\2") return "";  // 2 is the class of 64 bits.
  std::ifstream stream(file, std::ios::binary);
  const auto read_at = [&](std::size_t offset, void* into, std::size_t bytes) {
    stream.seekg(static_cast<std::streamoff>(offset));
    return !stream.read(static_cast<char*>(into), static_cast<std::streamsize>(bytes)).fail();
  };
  Elf64_Ehdr header{};
  read_at(0, &header, sizeof header);
  std::string digest;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment{};
    read_at(header.e_phoff + index * sizeof segment, &segment, sizeof segment);
    if (segment.p_type != PT_LOAD || (segment.p_flags & flag) == 0) continue;
    std::string code(std::min<std::size_t>(segment.p_filesz, fs::file_size(file)), '\0');
    read_at(segment.p_offset, code.data(), code.size());
    if (segment.p_offset == 0) code.erase(0, sizeof header);  // Stripping changes the header.
    digest = std::format("{:016x}", stable_hash(code.append(digest)));
  }
  return digest;
}

// A compiler deletes its temporary objects after the link, and a build may delete its own.
void save_input(const fs::path& input, const fs::path& copy) {
  const fs::path file = fs::weakly_canonical(fs::absolute(input));
  const bool temporary = file.parent_path() == fs::weakly_canonical(fs::temp_directory_path());
  const fs::path build = fs::weakly_canonical(environment_variable("GRADUS_LINKS")).parent_path();
  std::error_code error;
  if (temporary || is_within(file, build)) fs::create_hard_link(file, copy, error);
  if (temporary && error) fs::copy_file(file, copy, error);
}

void store_record(const std::vector<std::string>& given) {
  std::vector<std::string> words;
  for (const std::string& word : given) {
    if (word.starts_with('@') && fs::is_regular_file(word.substr(1))) {
      append_response_file(words, word.substr(1));
    } else {
      words.push_back(word);
    }
  }
  const auto flag = std::find(words.rbegin() + 1, words.rend(), "-o");
  const fs::path output = flag == words.rend() ? "a.out" : *(flag - 1);
  const std::string digest = code_digest(output);
  const fs::path folder =
      fs::path(environment_variable("GRADUS_LINKS")) / digest / segments_digest(output, PF_R);
  if (digest.empty() || !fs::create_directories(folder)) return;

  Json::Value record;
  record["words"] = json_array(words);
  record["directory"] = fs::current_path().string();
  // Link-time optimisation needs these. Other variables may hold secrets, and are not stored.
  for (const char* name : {"COLLECT_GCC", "COLLECT_GCC_OPTIONS", "COLLECT_LTO_WRAPPER",
                           "COMPILER_PATH", "LIBRARY_PATH", "LD_RUN_PATH"}) {
    const std::string value = environment_variable(name);
    if (!value.empty()) record["environment"].append(name + ('=' + value));
  }
  for (std::size_t place = 0; place < words.size(); ++place) {
    if (names_object_code(words[place])) save_input(words[place], folder / std::to_string(place));
  }
  write_atomically(folder / kRecordFile, to_json_text(record));
}

}  // namespace

void record_links(Command& build, const fs::path& cache, const fs::path& records) {
  const fs::path scripts = cache / kScriptFolder;
  fs::create_directories(scripts);
  // A g++ that brings its own linker finds that before any `ld` of ours. But it looks everywhere
  // for `real-ld` first, whichever linker was asked for.
  const std::string script = std::format(R"(#!/bin/sh
name=${{0##*/}}
case $name:$COLLECT_GCC_OPTIONS in
  real-ld:*\'-fuse-ld=*) name=${{COLLECT_GCC_OPTIONS##*\'-fuse-ld=}} && name=ld.${{name%%\'*}} ;;
  real-ld:*) name=ld ;;
esac
[ "$GRADUS_SELF" ] || exec "$name" "$@"
exec "$GRADUS_SELF" {} "$name" "$@"
)",
                                         kAsLinker);
  for (const char* name : {"real-ld", "ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"}) {
    if (first_bytes(scripts / name, script.size()) != script)
      write_atomically(scripts / name, script);
    std::error_code not_ours;
    fs::permissions(scripts / name, fs::perms::owner_exec, fs::perm_options::add, not_ours);
  }
  build.environment.insert(build.environment.end(),
                           {path_variable_starting_with("COMPILER_PATH", scripts),
                            "GRADUS_SELF=" + fs::read_symlink("/proc/self/exe").string(),
                            "GRADUS_LINKS=" + records.string()});
}

int act_as_linker(const std::vector<std::string>& words) {
  std::vector<std::string> link = words;
  link.at(0) = real_linker(words[0]);
  pid_t linker = 0;
  const int error =
      posix_spawnp(&linker, link[0].c_str(), nullptr, nullptr, c_strings(link).data(), environ);
  if (error != 0) fail("cannot run {}: {}", link[0], std::strerror(error));
  int status = 0;
  if (waitpid(linker, &status, 0) < 0 || !WIFEXITED(status)) return 1;
  try {
    if (status == 0) store_record(link);
  } catch (const std::exception&) {
    return 0;  // The build goes on. The comparison will say that it has no other layouts.
  }
  return WEXITSTATUS(status);
}

std::optional<LinkRecord> find_link_record(const fs::path& records, const fs::path& file) {
  // Installing a program may rewrite its data. It is then known by its code, if that is unique.
  const fs::path same_code = records / code_digest(file);
  fs::path folder = same_code / segments_digest(file, PF_R);
  std::error_code absent;
  const std::vector<fs::path> candidates(fs::directory_iterator(same_code, absent), {});
  if (candidates.size() == 1) folder = candidates[0];
  if (!fs::exists(folder / kRecordFile)) return std::nullopt;
  const Json::Value json = read_json(folder / kRecordFile);
  LinkRecord record{{.directory = json["directory"].asString()}};
  for (const Json::Value& change : json["environment"]) {
    record.command.environment.push_back(change.asString());
  }
  for (const Json::Value& word : json["words"]) {
    const std::size_t place = record.command.words.size();
    const fs::path saved = folder / std::to_string(place);
    if (fs::exists(saved)) record.saved_inputs[place] = saved;
    record.command.words.push_back(word.asString());
  }
  return record;
}

bool names_object_code(const std::string& word) {
  return !word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a"));
}

std::string code_digest(const fs::path& file) { return segments_digest(file, PF_X); }

}  // namespace gradus::track
