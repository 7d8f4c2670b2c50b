#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "track/vcs/git.hpp"

// Copies of a repository's files, made without changing its working tree, index or references.
namespace gradus::track {

struct IndexEntry {
  std::string mode;
  std::string object;
  std::string path;
  bool assumed_unchanged = false;
  bool skips_worktree = false;  // Outside a sparse checkout, or marked so by hand.

  bool is_submodule() const { return mode == "160000"; }
};

// A file in a merge conflict is listed once.
std::vector<IndexEntry> index_entries(const Repository& repository);

// Makes `folder` a small repository at `commit`, with no files yet. It borrows the objects and has
// the tags, so that a build can ask git for a version.
Repository borrow_history(const Repository& source, const std::string& commit,
                          const std::filesystem::path& folder);

// Writes these files of `source` into a folder that borrows its history.
void write_files(const Repository& source, const std::vector<IndexEntry>& entries,
                 const std::filesystem::path& folder);

// Fills the empty `folder` with the whole of a commit, and its submodules.
void check_out(const Repository& repository, const std::string& commit,
               const std::filesystem::path& folder);

}  // namespace gradus::track
