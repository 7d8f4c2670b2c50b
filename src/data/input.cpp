#include "data/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "platform/machine.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

constexpr std::size_t kPipeBytes = 1 << 20;  // The most that Linux grants by default.

}  // namespace

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail("cannot read {}: {}", name_, std::strerror(errno));
  // A longer pipe lets its writer work ahead. Any other kind of file ignores this.
  fcntl(descriptor_, F_SETPIPE_SZ, static_cast<int>(kPipeBytes));
}

Input::Input(std::string name, std::string content)
    : name_(std::move(name)), at_end_(true), buffer_(std::move(content)) {}

Input::~Input() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string_view Input::peek(std::size_t bytes) {
  if (!at_end_ && buffer_.size() - offset_ < bytes) {
    buffer_.erase(0, std::exchange(offset_, 0));
    std::size_t filled = buffer_.size();
    buffer_.resize(bytes);
    while (filled < bytes && !at_end_) {
      const ssize_t count = read(descriptor_, buffer_.data() + filled, bytes - filled);
      if (count < 0 && errno != EINTR) fail("cannot read {}: {}", name_, std::strerror(errno));
      at_end_ = count == 0;
      if (count > 0) filled += count;
    }
    buffer_.resize(filled);
  }
  return std::string_view(buffer_).substr(offset_, bytes);
}

Input::Content Input::take_all() {
  struct stat status{};
  if (descriptor_ >= 0 && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) &&
      lseek(descriptor_, 0, SEEK_CUR) == static_cast<off_t>(buffer_.size())) {
    const auto size = static_cast<std::size_t>(status.st_size);
    platform::Memory mapped = platform::Memory::of_file(descriptor_, size);
    if (mapped.data() != nullptr) return {std::move(mapped), size};
  }
  Array<char> content;
  for (std::string_view part; !(part = peek(kPipeBytes)).empty(); skip(part.size())) {
    constexpr std::size_t kBytesBetweenChecks = 256 << 20;
    content.append(part);
    if (content.values().size() % kBytesBetweenChecks == 0 &&
        platform::free_memory() < kBytesBetweenChecks) {
      fail("{} does not fit in memory; give it as a file, which is mapped", name_);
    }
  }
  const std::size_t size = content.values().size();
  return {std::move(content).release(), size};
}

}  // namespace gradus::data
