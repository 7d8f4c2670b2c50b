#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace gradus {

inline constexpr int kMostLinks = 40;  // That Linux follows in one path.

// The whole of a file or pipe. Fails, naming it, if it is unreadable or longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// False, with errno set, if not all of it could be written.
bool write_all(int descriptor, std::string_view content);

// The absolute path that `path` leads to through any links, whether or not a file is there.
std::filesystem::path link_target(const std::filesystem::path& path);

// By their spelling alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// Up to `count` bytes from the start of a regular file, or none.
std::string first_bytes(const std::filesystem::path& path, std::size_t count);

// Readers see the old file or the whole new one, even after a crash or on a full disk.
// A link is followed, and a device or pipe is written to directly.
void write_atomically(const std::filesystem::path& path, std::string_view content);

}  // namespace gradus
