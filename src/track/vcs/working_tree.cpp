#include "track/vcs/working_tree.hpp"

#include <algorithm>
#include <format>

#include "support/files.hpp"
#include "support/hash.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Larger files are data, and are known by their size and date.
constexpr std::size_t kLargestHashedFile = std::size_t{16} << 20;

std::string file_identity(const fs::path& file) {
  if (fs::is_symlink(file)) return fs::read_symlink(file);
  const auto mode = static_cast<unsigned>(fs::status(file).permissions());
  if (fs::file_size(file) <= kLargestHashedFile) {
    return std::format("{} {}", mode, stable_hash(read_file(file, kLargestHashedFile)));
  }
  return std::format("{} {} {}", mode, fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace

WorkingTree::WorkingTree(Repository repository, const fs::path& cache)
    : repository_(std::move(repository)), head_(repository_.resolve("HEAD")) {
  const fs::path& root = repository_.root();
  for (const IndexEntry& entry : index_entries(repository_)) {
    const bool present = fs::exists(fs::symlink_status(root / entry.path));
    if (!present && (entry.skips_worktree || entry.is_submodule())) {
      sparse_.push_back(entry);
      continue;
    }
    if (entry.assumed_unchanged || entry.skips_worktree) unwatched_.push_back(entry);
    add({entry.path, true}, cache);
  }

  const std::vector<std::string> others =
      split_text(repository_.git({"ls-files", "-z", "--others", "--exclude-standard"}), '\0');
  std::vector<fs::path> left_out = {fs::weakly_canonical(cache)};
  for (const std::string& name : others) {
    if (name.ends_with("/CMakeCache.txt")) left_out.push_back((root / name).parent_path());
  }
  for (const std::string& name : others) {
    const auto holds_it = [&](const fs::path& folder) { return is_within(root / name, folder); };
    if (std::ranges::any_of(left_out, holds_it)) continue;
    has_untracked_ = true;
    add({name, false}, cache);
  }
}

void WorkingTree::add(const File& file, const fs::path& cache) {
  const fs::path full = repository_.root() / file.path;
  if (fs::is_symlink(full) || fs::is_regular_file(full)) {
    files_.push_back(file);
  } else if (fs::exists(full / ".git")) {
    modules_.emplace_back(Repository(full), cache);
  }
}

bool WorkingTree::hides_an_edit(const IndexEntry& entry) const {
  const Finished hashed = repository_.try_git({"hash-object", "--", entry.path});
  return !hashed.output.starts_with(entry.object);
}

bool WorkingTree::differs_from_head() const {
  return has_untracked_ || std::ranges::any_of(modules_, &WorkingTree::differs_from_head) ||
         !repository_
              .git({"status", "--porcelain", "--untracked-files=no",
                    "--ignore-submodules=untracked"})
              .empty() ||
         std::ranges::any_of(unwatched_, [&](const auto& entry) { return hides_an_edit(entry); });
}

std::string WorkingTree::fingerprint() const {
  std::string identities = head_.value_or("");
  for (const File& file : files_) {
    identities += file.path.string() + '\0' + file_identity(repository_.root() / file.path) + '\0';
  }
  for (const IndexEntry& entry : sparse_) identities += entry.path + '\0' + entry.object;
  for (const WorkingTree& module : modules_) {
    identities += module.repository_.root().string() + '\0' + module.fingerprint();
  }
  return std::to_string(stable_hash(identities));
}

void WorkingTree::copy_to(const fs::path& folder) const {
  if (head_) borrow_history(repository_, *head_, folder).git({"read-tree", *head_});
  for (const File& file : files_) {
    const fs::path from = repository_.root() / file.path;
    const fs::path to = folder / file.path;
    fs::create_directories(to.parent_path());
    fs::copy(from, to, fs::copy_options::copy_symlinks);
    // An untracked file may be a stale build product, which must not look newer than its source.
    if (!file.tracked && !fs::is_symlink(from)) fs::last_write_time(to, fs::last_write_time(from));
  }
  if (!sparse_.empty()) write_files(repository_, sparse_, folder);
  for (const WorkingTree& module : modules_) {
    module.copy_to(folder / module.repository_.root().lexically_relative(repository_.root()));
  }
}

}  // namespace gradus::track
