#include "track/gate/fresh_copy.hpp"

#include <algorithm>
#include <fstream>

#include "support/text.hpp"

namespace gradus::track {

namespace fs = std::filesystem;

FreshCopy::FreshCopy(std::vector<fs::path> files, fs::path mirror)
    : files_(std::move(files)), mirror_(std::move(mirror)) {
  std::set<fs::path> folders = {"/"};
  for (const fs::path& file : files_) {
    fs::create_directories(mirrored(file).parent_path());
    for (fs::path above = file.parent_path(); folders.insert(above).second;) {
      above = above.parent_path();
    }
  }
  std::error_code ignored;  // A folder may be unreadable, and those above a file are there already.
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      fs::create_symlink(entry.path(), mirrored(entry.path()), ignored);
    }
  }
}

fs::path FreshCopy::mirrored(const fs::path& path) const { return mirror_ / path.relative_path(); }

void FreshCopy::prepare(Command& command, const std::vector<fs::path>& sources,
                        const std::vector<std::string>& benchmarks) {
  const auto has_used_it = [&](const std::string& name) { return used_by_.contains(name); };
  if (sources != sources_ || std::ranges::any_of(benchmarks, has_used_it)) {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      // Held open, so that its pages are not the very ones that the new copy gets.
      const std::ifstream previous(mirrored(files_[i]));
      fs::remove(mirrored(files_[i]));
      fs::copy_file(sources[i], mirrored(files_[i]));
    }
    sources_ = sources;
    used_by_.clear();
  }
  used_by_.insert(benchmarks.begin(), benchmarks.end());

  command.words[0] = mirrored(files_[0]);
  std::set<std::string> folders;
  for (std::size_t i = 1; i < files_.size(); ++i) folders.insert(mirrored(files_[i]).parent_path());
  if (folders.empty()) return;
  command.environment.push_back(path_variable_starting_with("LD_LIBRARY_PATH", join(folders, ":")));
}

}  // namespace gradus::track
