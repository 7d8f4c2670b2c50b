#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "track/vcs/checkout.hpp"

namespace gradus::track {

// The working tree as it is now: tracked files, and others that git does not ignore. What a sparse
// checkout leaves out comes from the index, so that it is as whole as a commit's checkout.
class WorkingTree {
 public:
  // Leaves out the folder `cache`, and CMake's build folders, which work only where they were made.
  WorkingTree(Repository repository, const std::filesystem::path& cache);

  bool differs_from_head() const;

  // Changes when any file does.
  std::string fingerprint() const;

  void copy_to(const std::filesystem::path& folder) const;

 private:
  struct File {
    std::filesystem::path path;  // From the root.
    bool tracked;
  };

  void add(const File& file, const std::filesystem::path& cache);
  bool hides_an_edit(const IndexEntry& entry) const;

  Repository repository_;
  std::optional<std::string> head_;
  std::vector<File> files_;
  std::vector<IndexEntry> sparse_;
  std::vector<IndexEntry> unwatched_;  // Those that `git status` does not look at.
  std::vector<WorkingTree> modules_;
  bool has_untracked_ = false;
};

}  // namespace gradus::track
