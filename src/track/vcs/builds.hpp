#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "track/results/comparison.hpp"
#include "track/vcs/git.hpp"

namespace gradus::track {

struct BuildRecipe {
  std::string command;            // For sh, at the top of a checkout.
  std::filesystem::path program;  // What it builds, from the top of the checkout.
  std::filesystem::path cache;    // Empty: the user's cache folder.
};

struct BuildFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class FolderLock;

// While this exists, no process removes the build from the cache.
struct Build {
  Side side;
  std::shared_ptr<FolderLock> lock;
  std::filesystem::path tree;  // The checkout.
  std::filesystem::path program;
  std::filesystem::path links;  // The folder in which the build's links were recorded.
};

// Builds revisions outside the working tree, and keeps the few builds that were used last.
class Builder {
 public:
  Builder(Repository repository, BuildRecipe recipe,
          std::function<void(const std::string&)> announce);

  const Repository& repository() const { return repository_; }

  // Fails if there is no such revision.
  Side resolve(const std::string& revision) const;

  // These throw BuildFailed, with the end of the build's output.
  Build build(const Side& side);
  Build build_working_tree();

 private:
  using Fill = std::function<void(const std::filesystem::path&)>;

  Build obtain(const Side& side, const std::string& content, const Fill& fill);
  void make(const Side& side, const std::filesystem::path& entry, const Fill& fill) const;
  void trim_cache() const;

  Repository repository_;
  BuildRecipe recipe_;
  std::function<void(const std::string&)> announce_;
  std::string toolchain_;
};

}  // namespace gradus::track
