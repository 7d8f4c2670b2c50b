#pragma once

#include <sys/types.h>

#include <filesystem>

namespace gradus {

// A private folder that is removed with this object, or soon after this program is killed.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  void remove() const;

  std::filesystem::path path_;
  pid_t janitor_ = -1;
  int lifeline_ = -1;
};

}  // namespace gradus
