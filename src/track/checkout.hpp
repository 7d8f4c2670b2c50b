#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "track/git.hpp"

// Copies of a repository's files, made without changing its working tree, index or references.
namespace gradus::track {

// Fills the empty `folder` with a commit and its submodules. It becomes a small repository that
// borrows the objects, so that a build can ask git for a version.
void check_out(const Repository& repository, const std::string& commit,
               const std::filesystem::path& folder);

// The working tree as it is now: tracked files, and others that git does not ignore.
class WorkingTree {
 public:
  // Leaves out the folder `cache`, and CMake's build folders, which work only where they were made.
  WorkingTree(Repository repository, const std::filesystem::path& cache);

  bool differs_from_head() const { return differs_from_head_; }

  // Changes when any file does.
  std::string fingerprint() const;

  void copy_to(const std::filesystem::path& folder) const;

 private:
  struct File {
    std::filesystem::path path;  // From the root.
    bool tracked;
  };

  void list(const std::filesystem::path& module, const std::filesystem::path& cache);

  Repository repository_;
  std::vector<File> files_;
  bool differs_from_head_ = false;
};

}  // namespace gradus::track
