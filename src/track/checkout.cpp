#include "track/checkout.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Larger files are data, and are known by their size and date.
constexpr std::size_t kLargestHashedFile = std::size_t{16} << 20;

fs::path git_path(const Repository& repository, const std::string& name) {
  return repository.root() / repository.git({"rev-parse", "--git-path", name});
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
      source.git({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) write_atomically(folder / ".git/packed-refs", tags + '\n');
  write_atomically(folder / ".git/HEAD", commit + '\n');
  return copy;
}

// Runs in `source`, whose settings say how to filter files and fetch missing ones.
void write_files(const Repository& source, const std::string& commit, const fs::path& folder) {
  Command command{
      .words = {"git", "--work-tree=" + folder.string(), "-c", "core.sparseCheckout=false", "-c",
                "core.splitIndex=false", "-c", "core.fsmonitor=false", "read-tree", "--reset", "-u",
                "--no-recurse-submodules", commit},
      .directory = source.root(),
      .environment = without_git_location()};
  command.environment.push_back("GIT_INDEX_FILE=" + (folder / ".git/index").string());
  const Finished finished = run_process(command);
  if (!finished.ok()) fail("cannot check out {}: {}", commit, finished.errors);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::string file_identity(const fs::path& file) {
  if (fs::is_symlink(file)) return fs::read_symlink(file);
  const auto mode = static_cast<unsigned>(fs::status(file).permissions());
  if (fs::file_size(file) <= kLargestHashedFile) {
    return fmt::format("{} {}", mode, stable_hash(read_file(file, kLargestHashedFile)));
  }
  return fmt::format("{} {} {}", mode, fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace

void check_out(const Repository& repository, const std::string& commit, const fs::path& folder) {
  const Repository copy = borrow_history(repository, commit, folder);
  write_files(repository, commit, folder);
  constexpr std::string_view kSubmoduleMode = "160000 ";
  for (const std::string& entry : split_text(copy.git({"ls-files", "--stage", "-z"}), '\0')) {
    if (!entry.starts_with(kSubmoduleMode)) continue;
    const std::string pinned = split_text(entry, ' ').at(1);
    const std::string path = entry.substr(entry.find('\t') + 1);
    // One that the user has not initialised stays empty, as it is in the working tree.
    const Repository module(repository.root() / path);
    if (!fs::exists(module.root() / ".git")) continue;
    if (!module.resolve(pinned)) {
      fail("the submodule {} lacks commit {}: run git fetch in it", path, pinned);
    }
    check_out(module, pinned, folder / path);
  }
}

WorkingTree::WorkingTree(Repository repository, const fs::path& cache)
    : repository_(std::move(repository)) {
  list("", fs::weakly_canonical(cache));
  differs_from_head_ =
      std::any_of(files_.begin(), files_.end(), [](const File& file) { return !file.tracked; }) ||
      !repository_.git({"status", "--porcelain", "--untracked-files=no"}).empty();
}

void WorkingTree::list(const fs::path& module, const fs::path& cache) {
  const Repository inner(repository_.root() / module);
  std::vector<File> found;
  for (const std::string& name : split_text(inner.git({"ls-files", "-z"}), '\0')) {
    found.push_back({module / name, true});
  }
  std::vector<fs::path> left_out = {cache};
  for (const std::string& name :
       split_text(inner.git({"ls-files", "-z", "--others", "--exclude-standard"}), '\0')) {
    found.push_back({module / name, false});
    if (name.ends_with("/CMakeCache.txt")) left_out.push_back((inner.root() / name).parent_path());
  }
  for (const File& file : found) {
    const fs::path full = repository_.root() / file.path;
    const auto holds_it = [&](const fs::path& folder) { return is_within(full, folder); };
    if (!file.tracked && std::any_of(left_out.begin(), left_out.end(), holds_it)) continue;
    if (fs::is_symlink(full) || fs::is_regular_file(full)) {
      files_.push_back(file);
    } else if (fs::exists(full / ".git")) {
      list(file.path, cache);
    }
  }
}

std::string WorkingTree::fingerprint() const {
  std::string identities;
  for (const File& file : files_) {
    identities += file.path.string() + '\0' + file_identity(repository_.root() / file.path) + '\0';
  }
  return std::to_string(stable_hash(identities));
}

void WorkingTree::copy_to(const fs::path& folder) const {
  const std::string head = repository_.git({"rev-parse", "HEAD"});
  borrow_history(repository_, head, folder).git({"read-tree", head});
  for (const File& file : files_) {
    const fs::path from = repository_.root() / file.path;
    const fs::path to = folder / file.path;
    fs::create_directories(to.parent_path());
    // A file in a merge conflict is listed once for each of its versions.
    if (fs::exists(fs::symlink_status(to))) continue;
    fs::copy(from, to, fs::copy_options::copy_symlinks);
    // An untracked file may be a stale build product, which must not look newer than its source.
    if (!file.tracked && !fs::is_symlink(from)) fs::last_write_time(to, fs::last_write_time(from));
  }
}

}  // namespace gradus::track
