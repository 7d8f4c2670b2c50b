#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gradus::data {

// What a .npy file says of its array, checked against the size of the file.
struct NpyHeader {
  std::string type;  // Without the byte order: f4, u1, b1 and so on.
  std::size_t value_bytes = 0;
  bool swapped = false;  // The byte order is not this machine's.
  bool fortran_order = false;
  std::size_t rows = 0, columns = 0;
  std::size_t offset = 0;  // Of the first value.
};

NpyHeader parse_npy_header(std::string_view file, std::string_view source);

}  // namespace gradus::data
