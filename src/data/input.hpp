#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "data/array.hpp"

namespace gradus::data {

// A file, a pipe or text in memory, read once from front to back.
class Input {
 public:
  explicit Input(const std::string& path);  // "-" is standard input.
  Input(std::string name, std::string content);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  const std::string& name() const { return name_; }

  // The next `bytes` bytes, or fewer at the end. Valid until the next call.
  std::string_view peek(std::size_t bytes);
  void skip(std::size_t bytes) { offset_ += bytes; }

  struct Content {
    platform::Memory memory;
    std::size_t size;
  };
  // Everything, mapped if it is a file. Nothing may have been skipped.
  Content take_all();

 private:
  std::string name_;
  int descriptor_ = -1;
  bool at_end_ = false;
  std::string buffer_;
  std::size_t offset_ = 0;
};

}  // namespace gradus::data
