#include "support/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <format>
#include <memory>
#include <random>

#include "support/error.hpp"

namespace gradus {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

bool write_to(const File& file, std::string_view content) {
  return file && write_all(fileno(file.get()), content);
}

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int cause) {
  fail("cannot {} {}: {}", verb, path.string(), std::strerror(cause));
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail_to("read", path, errno);
  std::string content;
  std::array<char, 1 << 16> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    content.append(buffer.data(), count);
    if (content.size() > max_bytes) {
      fail("{} is larger than the limit of {} MiB", path.string(), max_bytes >> 20);
    }
  }
  if (std::ferror(file.get()) != 0) fail_to("read", path, errno);
  return content;
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) content.remove_prefix(count);
  }
  return true;
}

fs::path link_target(const fs::path& path) {
  fs::path target = fs::weakly_canonical(fs::absolute(path));
  for (int links = 0; links < kMostLinks && fs::is_symlink(target); ++links) {  // It dangles.
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
  }
  return target;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string first_bytes(const fs::path& path, std::size_t count) {
  std::string start(count, '\0');
  const File file(fs::is_regular_file(path) ? std::fopen(path.c_str(), "rbe") : nullptr);
  start.resize(file ? std::fread(start.data(), 1, count, file.get()) : 0);
  return start;
}

void write_atomically(const fs::path& path, std::string_view content) {
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (!write_to(File(std::fopen(path.c_str(), "we")), content)) fail_to("write", path, errno);
    return;
  }
  const fs::path target = link_target(path);
  const fs::path draft =
      target.parent_path() / std::format(".gradus-{}-{:x}.tmp", getpid(), std::random_device()());
  const File file(std::fopen(draft.c_str(), "wxe"));
  if (file && fs::exists(old)) fs::permissions(draft, old.permissions());
  if (!write_to(file, content) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    fail_to("write", path, cause);
  }
}

}  // namespace gradus
