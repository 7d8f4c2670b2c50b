#pragma once

#include <cstdio>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>
#include <vector>

// Where a command's results go: to files that the user names, and to its standard streams.
namespace gradus {

struct NamedPath {
  std::string option;          // What the user knows it by, such as "-o" or "the data".
  std::filesystem::path path;  // Empty if it was not given.
};

// From now on a reader that closes its pipe does not end this program, so that its files are still
// written and its exit status stands.
void outlast_closed_pipes();

// Call before the work. Fails if an output cannot be written, or is also an input, another output
// or the file that a standard stream is redirected to. It calls outlast_closed_pipes.
void prepare_outputs(const std::vector<NamedPath>& outputs, const std::vector<NamedPath>& inputs);

// A file is replaced atomically. A stream such as /dev/stdout is added to, wherever it leads.
void write_output(const std::filesystem::path& path, std::string_view content);

// Like std::print, but an error is left for finish_standard_output.
template <class... Arguments>
void print_to(std::FILE* stream, std::format_string<Arguments...> format,
              Arguments&&... arguments) {
  const std::string text = std::format(format, std::forward<Arguments>(arguments)...);
  std::fwrite(text.data(), 1, text.size(), stream);
}

// Fails if anything printed was lost, unless its reader had left.
void finish_standard_output();

}  // namespace gradus
