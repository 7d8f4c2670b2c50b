// Recognises a spreadsheet's row of totals by its numbers, since its label may be in any language.
#pragma once

#include <cmath>

#include "data/table.hpp"

namespace gradus::data {

// Small whole numbers often add up by chance, so a total must also tower over its terms.
template <class T>
bool is_total_of_column(const Table<T>& table, std::size_t column) {
  constexpr double kRoundingInCells = 2e-3;
  const double last = table.features[(table.rows - 1) * table.row_stride + column];
  double sum = 0;
  for (std::size_t row = 0; row + 1 < table.rows; ++row) {
    const double value = table.features[row * table.row_stride + column];
    if (2 * std::abs(value) >= std::abs(last)) return false;
    sum += value;
  }
  return std::abs(sum - last) <= kRoundingInCells * std::abs(last);
}

// Other columns may hold a mean or a zero there, so half of them is enough.
template <class T>
bool ends_with_totals(const Table<T>& table) {
  constexpr std::size_t kFewestRows = 5;
  if (table.rows < kFewestRows) return false;
  std::size_t totals = 0;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    totals += is_total_of_column(table, column) ? 1 : 0;
  }
  return totals > 0 && 2 * totals >= table.columns();
}

}  // namespace gradus::data
