// Tells the title, the header and the data of delimited text apart.
#pragma once

#include <cstddef>

#include "data/table.hpp"

namespace gradus::data {

struct Layout {
  char separator = ',';
  Columns columns;
  Preview preview;
  bool comma_is_decimal = false;  // Even in 1,234.
  bool point_is_decimal = true;   // Even in 1.234.
  std::size_t title_lines = 0;
  std::size_t first_data_line = 0;
};

// Leaves the input at the first row of data.
Layout read_layout(Input& input, std::size_t first_line, const ReadOptions& options);

}  // namespace gradus::data
