#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace gradus::track {

// A file keeps its pages of memory from one process to the next, and with them its luck: two copies
// of one program can differ by 8% in every pair. So no benchmark runs twice from the same copy.
//
// A program may look for libraries and data from its own place. Its copy therefore stands in a
// mirror of the file system, in which every other file is a link to the real one.
class FreshCopy {
 public:
  // `files` are the program and then its own shared libraries, by their absolute paths.
  FreshCopy(std::vector<std::filesystem::path> files, std::filesystem::path mirror);

  // Makes `command` run a copy of `sources`, which stand for the files in their order, that none of
  // these benchmarks has run from.
  void prepare(Command& command, const std::vector<std::filesystem::path>& sources,
               const std::vector<std::string>& benchmarks);

 private:
  std::filesystem::path mirrored(const std::filesystem::path& path) const;

  std::vector<std::filesystem::path> files_;
  std::filesystem::path mirror_;
  std::vector<std::filesystem::path> sources_;
  std::set<std::string> used_by_;
};

}  // namespace gradus::track
