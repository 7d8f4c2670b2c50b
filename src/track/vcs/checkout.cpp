#include "track/vcs/checkout.hpp"

#include <cctype>
#include <format>

#include "support/error.hpp"
#include "support/files.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

fs::path git_path(const Repository& repository, const std::string& name) {
  return repository.root() / repository.git({"rev-parse", "--git-path", name});
}

// Runs in `source`, whose settings say how to filter files and fetch missing ones.
void git_into(const fs::path& folder, const Repository& source,
              const std::vector<std::string>& arguments, const std::string& input = "") {
  Command command{
      .words = {"git", "--work-tree=" + folder.string(), "-c", "core.sparseCheckout=false", "-c",
                "core.splitIndex=false", "-c", "core.fsmonitor=false"},
      .directory = source.root(),
      .environment = without_git_location(),
      .input = input};
  command.words.insert(command.words.end(), arguments.begin(), arguments.end());
  command.environment.push_back("GIT_INDEX_FILE=" + (folder / ".git/index").string());
  const Finished finished = run_process(command);
  if (!finished.ok()) fail("cannot check out {}: {}", source.root().string(), finished.errors);
}

}  // namespace

std::vector<IndexEntry> index_entries(const Repository& repository) {
  std::vector<IndexEntry> entries;
  for (const std::string& line : split_text(repository.git({"ls-files", "-vsz"}), '\0')) {
    const std::size_t tab = line.find('\t');  // "tag mode object stage<tab>path"
    const std::vector<std::string> fields = split_text(line.substr(0, tab), ' ');
    IndexEntry entry{.mode = fields.at(1),
                     .object = fields.at(2),
                     .path = line.substr(tab + 1),
                     .assumed_unchanged = std::islower(line[0]) != 0,
                     .skips_worktree = std::toupper(line[0]) == 'S'};
    if (entries.empty() || entries.back().path != entry.path) entries.push_back(std::move(entry));
  }
  return entries;
}

// Unlike `git worktree`, this leaves no trace in `source`; unlike `git clone`, it reaches every
// commit of a shallow one.
Repository borrow_history(const Repository& source, const std::string& commit,
                          const fs::path& folder) {
  fs::create_directories(folder);
  Repository copy(folder);
  copy.git({"init", "--quiet",
            "--template=", "--object-format=" + source.git({"rev-parse", "--show-object-format"})});
  write_atomically(folder / ".git/objects/info/alternates", git_path(source, "objects").string());
  if (const fs::path shallow = git_path(source, "shallow"); fs::exists(shallow)) {
    fs::copy_file(shallow, folder / ".git/shallow");
  }
  const std::string tags =
      source.git({"for-each-ref", "--format=update %(refname) %(objectname)", "refs/tags"});
  copy.git({"-c", "core.hooksPath=/dev/null", "update-ref", "--no-deref", "--stdin"},
           std::format("update HEAD {}\n{}{}", commit, tags, tags.empty() ? "" : "\n"));
  return copy;
}

void write_files(const Repository& source, const std::vector<IndexEntry>& entries,
                 const fs::path& folder) {
  std::string index;
  std::string paths;
  for (const IndexEntry& entry : entries) {
    index += std::format("{} {}\t{}", entry.mode, entry.object, entry.path) + '\0';
    paths += entry.path + '\0';
  }
  git_into(folder, source, {"update-index", "-z", "--index-info"}, index);
  git_into(folder, source, {"checkout-index", "--force", "-z", "--stdin"}, paths);
}

void check_out(const Repository& repository, const std::string& commit, const fs::path& folder) {
  const Repository copy = borrow_history(repository, commit, folder);
  git_into(folder, repository, {"read-tree", "--reset", "-u", "--no-recurse-submodules", commit});
  for (const IndexEntry& entry : index_entries(copy)) {
    // One that the user has not initialised stays empty, as it is in the working tree.
    const Repository module(repository.root() / entry.path);
    if (!entry.is_submodule() || !fs::exists(module.root() / ".git")) continue;
    if (!module.resolve(entry.object)) {
      fail("the submodule {} lacks commit {}: run git fetch in it", entry.path, entry.object);
    }
    check_out(module, entry.object, folder / entry.path);
  }
}

}  // namespace gradus::track
