// Finds the separator of delimited text, by splitting its first rows in every way.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "data/input.hpp"
#include "data/splitter.hpp"

namespace gradus::data {

enum class Kind { missing, number, text };

struct SurveyedCell : Cell {
  Kind kind;
  double value = std::numeric_limits<double>::quiet_NaN();
};

struct SurveyedRow {
  std::size_t offset;  // In bytes from where the input stands.
  std::size_t line;    // Counted from 0.
  bool indented;
  std::vector<SurveyedCell> cells;

  std::size_t count(Kind kind) const;
  // Without the empty cells at its end.
  std::size_t filled_width() const;
};

struct Survey {
  char separator = ',';
  std::vector<SurveyedRow> rows;  // They point into the input, until it is next used.
  std::size_t usual_size = 0;     // The commonest number of cells in a row of data.
  double score = 0;
};

// Reads ahead, and leaves the input where it stood.
Survey survey_of(Input& input, std::size_t first_line);

}  // namespace gradus::data
