#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <unordered_map>

#include "track/vcs/git.hpp"

namespace gradus::track {

// Seven hexadecimal digits or more. Git takes four, but a build number could match those by luck.
bool looks_like_commit_id(const std::string& text);

struct CommitPlace {
  std::size_t rank;  // Higher than that of every ancestor. Two names of a commit have the same.
  std::string subject;
};

using CommitPlaces = std::unordered_map<std::string, CommitPlace>;

// The places of those of `names`, commit ids or tags, that the repository has.
CommitPlaces place_commits(const Repository& repository, const std::set<std::string>& names);

}  // namespace gradus::track
