#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace gradus {

// The whole of a file or pipe. Fails, naming it, if it is unreadable or longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// Readers see the old file or the whole new one, even after a crash or on a full disk.
// A link is followed, and a device or pipe is written to directly.
void write_atomically(const std::filesystem::path& path, std::string_view content);

}  // namespace gradus
