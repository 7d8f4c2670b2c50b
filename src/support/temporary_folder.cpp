#include "support/temporary_folder.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "support/error.hpp"

namespace gradus {

TemporaryFolder::TemporaryFolder() {
  std::string name =
      std::filesystem::canonical(std::filesystem::temp_directory_path()) / "gradus-XXXXXX";
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0 || mkdtemp(name.data()) == nullptr) {
    fail("cannot create {}: {}", name, std::strerror(errno));
  }
  path_ = name;
  lifeline_ = ends[1];
  janitor_ = fork();
  if (janitor_ == 0) {
    // The pipe ends once this program and all its keepers are gone, and so nothing writes here.
    setpgid(0, 0);
    prctl(PR_SET_NAME, "janitor");
    close(lifeline_);
    for (char byte = 0; read(ends[0], &byte, 1) < 0 && errno == EINTR;) continue;
    remove();
    _exit(0);
  }
  close(ends[0]);
}

TemporaryFolder::~TemporaryFolder() {
  remove();
  if (janitor_ > 0 && kill(janitor_, SIGKILL) == 0) waitpid(janitor_, nullptr, 0);
  close(lifeline_);
}

void TemporaryFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace gradus
