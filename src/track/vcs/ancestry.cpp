#include "track/vcs/ancestry.hpp"

#include <algorithm>
#include <vector>

namespace gradus::track {
namespace {

// The full id of each commit that is found, with the names that it goes by.
std::unordered_map<std::string, std::vector<std::string>> resolve_all(
    const Repository& repository, const std::set<std::string>& names) {
  std::vector<std::string> asked;
  std::string questions;
  for (const std::string& name : names) {
    const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
    if (name.empty() || std::any_of(name.begin(), name.end(), is_blank)) continue;
    asked.push_back(name);
    questions += (looks_like_commit_id(name) ? "" : "refs/tags/") + name + "^{commit}\n";
  }
  const std::vector<std::string> answers =
      split_text(repository.try_git({"cat-file", "--batch-check=%(objectname)"}, questions).output);
  std::unordered_map<std::string, std::vector<std::string>> found;
  for (std::size_t line = 0; line < std::min(asked.size(), answers.size()); ++line) {
    if (looks_like_commit_id(answers[line])) found[answers[line]].push_back(asked[line]);
  }
  return found;
}

}  // namespace

bool looks_like_commit_id(const std::string& text) {
  return text.size() >= 7 && text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

CommitPlaces place_commits(const Repository& repository, const std::set<std::string>& names) {
  const auto found = resolve_all(repository, names);
  if (found.empty()) return {};
  std::set<std::string> ids;
  for (const auto& [id, aliases] : found) ids.insert(id + '\n');
  std::string tips;
  for (const std::string& id : ids) tips += id;

  // Topological order keeps a branch's commits together, where commit dates would mix two branches.
  const Finished walk = repository.try_git(
      {"rev-list", "--topo-order", "--reverse", "--format=%H %s", "--stdin"}, tips);
  CommitPlaces places;
  std::size_t rank = 0;
  for (const std::string& line : split_text(walk.output)) {
    const std::size_t space = line.find(' ');
    const auto commit = found.find(line.substr(0, space));
    if (commit == found.end()) continue;
    for (const std::string& name : commit->second) places[name] = {rank, line.substr(space + 1)};
    ++rank;
  }
  return places;
}

}  // namespace gradus::track
