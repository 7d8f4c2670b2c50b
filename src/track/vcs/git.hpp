#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/text.hpp"

namespace gradus::track {

class Repository {
 public:
  // The working tree that holds `folder`, if git is installed and there is one.
  static std::optional<Repository> containing(const std::filesystem::path& folder);

  explicit Repository(std::filesystem::path root) : root_(std::move(root)) {}

  const std::filesystem::path& root() const { return root_; }

  Finished try_git(const std::vector<std::string>& arguments, const std::string& input = "") const;

  // Standard output without its last newline. Fails with git's own message.
  std::string git(const std::vector<std::string>& arguments, const std::string& input = "") const;

  // The full id of the commit that `revision` names.
  std::optional<std::string> resolve(const std::string& revision) const;

 private:
  std::filesystem::path root_;
};

// For Command::environment. A git hook exports variables that would otherwise point every git
// command, wherever it runs, at the user's own repository and index.
std::vector<std::string> without_git_location();

}  // namespace gradus::track
