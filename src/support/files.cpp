#include "support/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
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

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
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

void write_atomically(const fs::path& path, std::string_view content) {
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (!write_all(File(std::fopen(path.c_str(), "we")), content)) fail_to("write", path, errno);
    return;
  }
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".gradus-{}-{:x}.tmp", getpid(), std::random_device()());
  const File file(std::fopen(draft.c_str(), "wxe"));
  if (file && fs::exists(old)) fs::permissions(draft, old.permissions());
  if (!write_all(file, content) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    fail_to("write", path, cause);
  }
}

}  // namespace gradus
