#include "track/vcs/git.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace gradus::track {
namespace {

std::string without_last_newline(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace

std::optional<Repository> Repository::containing(const std::filesystem::path& folder) {
  try {
    return Repository(Repository(folder).git({"rev-parse", "--show-toplevel"}));
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Finished Repository::try_git(const std::vector<std::string>& arguments,
                             const std::string& input) const {
  // Without this option, even `git status` rewrites the user's index.
  Command command{.words = {"git", "--no-optional-locks"},
                  .directory = root_,
                  .environment = without_git_location(),
                  .input = input};
  command.words.insert(command.words.end(), arguments.begin(), arguments.end());
  return run_process(command);
}

std::string Repository::git(const std::vector<std::string>& arguments,
                            const std::string& input) const {
  Finished finished = try_git(arguments, input);
  if (!finished.ok()) {
    fail("git {} {}: {}", join(arguments, " "), finished.ending(),
         without_last_newline(finished.errors));
  }
  return without_last_newline(std::move(finished.output));
}

std::optional<std::string> Repository::resolve(const std::string& revision) const {
  const Finished finished =
      try_git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  return finished.ok() ? std::optional(without_last_newline(finished.output)) : std::nullopt;
}

std::vector<std::string> without_git_location() {
  return {"GIT_DIR",    "GIT_WORK_TREE",  "GIT_INDEX_FILE",
          "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
}

}  // namespace gradus::track
