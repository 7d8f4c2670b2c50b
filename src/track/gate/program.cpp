#include "track/gate/program.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

bool is_system_library(const fs::path& library) {
  return std::ranges::any_of(std::array{"/lib", "/lib64", "/usr/lib", "/usr/lib64"},
                             [&](const char* folder) { return is_within(library, folder); });
}

// From the dynamic loader's logs, which unlike ldd also see through a wrapper script.
std::vector<fs::path> libraries_logged_in(const fs::path& logs, const fs::path& directory) {
  constexpr std::string_view kMark = "calling init: ";
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(logs)) {
    std::ifstream log(entry.path());
    for (std::string line; std::getline(log, line);) {
      const std::size_t mark = line.find(kMark);
      if (mark != std::string::npos) names.insert(line.substr(mark + kMark.size()));
    }
  }
  std::set<fs::path> libraries;
  for (const std::string& name : names) {
    const fs::path path = fs::absolute(directory / name);
    // Its own name stays, even if that is a link: the loader asks for it by that name.
    const fs::path library = fs::weakly_canonical(path.parent_path()) / path.filename();
    if (fs::is_regular_file(library) && !is_system_library(library)) libraries.insert(library);
  }
  return {libraries.begin(), libraries.end()};
}

}  // namespace

Command Program::command() const {
  Command command{.words = arguments, .directory = directory};
  command.words.insert(command.words.begin(), fs::absolute(file));
  return command;
}

Program program_of(const Build& build, const std::vector<std::string>& arguments) {
  return {build.side.label, build.program, arguments, build.tree, build.links};
}

bool is_elf_file(const fs::path& file) { return first_bytes(file, 4) == "\177ELF"; }

Inventory take_inventory(const Program& program, Harness& harness, double timeout,
                         const fs::path& folder) {
  const fs::path logs = folder / "loader";
  fs::create_directories(logs);
  Command command = program.command();
  command.environment = {"LD_DEBUG=files", "LD_DEBUG_OUTPUT=" + (logs / "log").string()};
  command.timeout = timeout;
  return {harness.list(command, program.label, folder / "report"),
          libraries_logged_in(logs, program.directory)};
}

std::vector<std::string> set_aside_common_libraries(const BothSides<Program>& programs,
                                                    BothSides<Inventory>& inventories) {
  std::vector<std::string> notices;
  for (const fs::path& library : std::vector(inventories[kNew].libraries)) {
    const auto is_it = [&](const fs::path& other) { return fs::equivalent(library, other); };
    if (std::erase_if(inventories[kOld].libraries, is_it) == 0) continue;
    std::erase_if(inventories[kNew].libraries, is_it);
    for (const Program& program : programs) {
      if (fs::last_write_time(library) <= fs::last_write_time(program.file)) continue;
      fail(
          "both sides load {0}, which is newer than {1}, so a change in it cannot be measured. "
          "Give each side its own copy of the library, or link it statically. If it is not "
          "under test, run: touch {2}",
          library.string(), program.label, program.file.string());
    }
    notices.push_back(library.filename());
  }
  if (notices.empty()) return {};
  return {std::format("Both sides load the same {}, so no change there is measured.",
                      join(notices, ", "))};
}

}  // namespace gradus::track
