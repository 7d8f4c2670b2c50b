// Reads delimited text, .npy and LIBSVM text, which it tells apart by their content.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/columns.hpp"
#include "data/input.hpp"
#include "data/options.hpp"
#include "data/target_column.hpp"

namespace gradus::data {

// The first few rows of a file, with NaN for whatever is no number.
using Preview = std::vector<std::vector<double>>;
inline constexpr std::size_t kPreviewRows = 32;

struct TableRequest {
  ReadOptions options;
  bool wants_target = true;
  // Called once, when the columns are known.
  std::function<Selection(const Columns&, const Preview&)> select;
};

// What was found in a file, and what was taken from it.
struct Origin {
  std::string name;
  std::string format;
  Columns columns;
  Selection selection;
  std::size_t title_lines = 0;   // Above the data, apart from the header and --skip-rows.
  std::size_t rows_dropped = 0;  // For a missing cell.
};

// At least one row. Every feature is finite.
template <class T>
struct Table {
  Origin origin;
  platform::Memory storage;
  T* features = nullptr;  // Row-major, somewhere in `storage`.
  std::size_t rows = 0;
  std::size_t row_stride = 0;
  TargetColumn targets;

  std::size_t columns() const { return origin.selection.features.size(); }

  // Takes over rows that lie one after another.
  void adopt(Array<T> values) {
    features = values.values().data();
    storage = std::move(values).release();
    row_stride = columns();
  }
};

template <class T>
Table<T> read_table(Input& input, const TableRequest& request);

}  // namespace gradus::data
