#include "support/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>

#include "support/error.hpp"
#include "support/files.hpp"

namespace gradus {
namespace {

namespace fs = std::filesystem;

// /dev/stdout is a link to /proc/self/fd/1, and so names descriptor 1.
std::optional<int> descriptor_named_by(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    const fs::path folder = fs::absolute(path).parent_path();
    if (fs::equivalent(folder, "/proc/self/fd", error)) return std::stoi(path.filename());
    path = folder / fs::read_symlink(path);
  }
  return std::nullopt;
}

bool is_stream(const fs::path& path) {
  std::error_code error;
  return descriptor_named_by(path) || (fs::exists(path, error) && !fs::is_regular_file(path));
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code error;
  if (other.empty()) return false;
  if (fs::exists(one, error) || fs::exists(other, error)) {
    return fs::is_regular_file(one) && fs::equivalent(one, other, error);
  }
  return link_target(one) == link_target(other);
}

void require_writable(const fs::path& path) {
  const auto refuse = [&](const char* cause) { fail("cannot write {}: {}", path.string(), cause); };
  std::error_code error;
  if (const std::optional<int> descriptor = descriptor_named_by(path)) {
    if ((fcntl(*descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) refuse("it is open for reading");
    return;
  }
  if (fs::is_directory(path, error) || !path.has_filename()) refuse("it names a folder");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse(std::strerror(errno));
  if (is_stream(path)) return;
  const fs::path folder = link_target(path).parent_path();
  if (!fs::is_directory(folder, error)) refuse("its folder does not exist");
  // Permissions do not tell, for root or on a file system such as /proc.
  std::string trial = folder / ".gradus-XXXXXX";
  const int file = mkstemp(trial.data());
  if (file < 0) refuse(std::strerror(errno));
  close(file);
  unlink(trial.c_str());
}

}  // namespace

// Unlike SIG_IGN, a handler is not passed on to children.
void outlast_closed_pipes() {
  std::signal(SIGPIPE, [](int) {});
}

void prepare_outputs(const std::vector<NamedPath>& outputs, const std::vector<NamedPath>& inputs) {
  std::vector<NamedPath> files = {{"standard output", "/dev/stdout"},
                                  {"standard error", "/dev/stderr"}};
  for (const auto& [option, path] : outputs) {
    if (path.empty()) continue;
    require_writable(path);
    for (const NamedPath& input : inputs) {
      if (is_same_file(path, input.path)) {
        fail("{} {} would overwrite {}; name another file", option, path.string(), input.option);
      }
    }
    if (is_stream(path)) continue;
    for (const NamedPath& other : files) {
      if (is_same_file(path, other.path)) {
        fail("{} and {} both go to {}; name another file", other.option, option, path.string());
      }
    }
    files.push_back({option, path});
  }
  outlast_closed_pipes();
}

void write_output(const fs::path& path, std::string_view content) {
  const std::optional<int> descriptor = descriptor_named_by(path);
  if (!descriptor) return write_atomically(path, content);
  std::fflush(stdout);
  if (!write_all(*descriptor, content) && errno != EPIPE) {
    fail("cannot write {}: {}", path.string(), std::strerror(errno));
  }
}

void finish_standard_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  pollfd stream{STDOUT_FILENO, 0, 0};
  poll(&stream, 1, 0);
  if ((stream.revents & (POLLERR | POLLHUP)) == 0) fail("cannot write to standard output");
}

}  // namespace gradus
