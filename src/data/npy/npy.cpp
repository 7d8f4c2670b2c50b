// NumPy's .npy. An array that is already what the kernels need is used where it is mapped.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <format>

#include "data/cells.hpp"
#include "data/formats.hpp"
#include "data/npy/header.hpp"
#include "platform/team.hpp"

#include "support/display.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

struct Half {
  std::uint16_t bits;

  operator float() const {
    const std::uint32_t size = bits & 0x7FFFU;
    // In a float's place, the exponent is too low by the difference of the two types' biases.
    float value = std::bit_cast<float>(size << 13) * 0x1p112F;
    if (size >= 0x7C00) value = size == 0x7C00 ? INFINITY : NAN;
    return bits == size ? value : -value;
  }
};

// Converts values that lie `step` bytes apart, at any alignment.
template <class Stored, class T>
void convert_values(const char* from, std::size_t step, bool swapped, std::span<T> to) {
  const auto convert = [&](std::size_t stride, auto arrange) {
    for (std::size_t index = 0; index < to.size(); ++index) {
      std::array<char, sizeof(Stored)> bytes;
      std::memcpy(bytes.data(), from + index * stride, sizeof(Stored));
      arrange(bytes);
      Stored value;
      std::memcpy(&value, bytes.data(), sizeof(Stored));
      to[index] = static_cast<T>(value);
    }
  };
  if (swapped) return convert(step, [](auto& bytes) { std::ranges::reverse(bytes); });
  if (step != sizeof(Stored)) return convert(step, [](auto&) {});
  convert(sizeof(Stored), [](auto&) {});  // With a constant step, this one is vectorised.
}

template <class T>
auto converter_from(std::string_view type) {
  if (type == "u1" || type == "b1") return convert_values<std::uint8_t, T>;
  if (type == "u2") return convert_values<std::uint16_t, T>;
  if (type == "u4") return convert_values<std::uint32_t, T>;
  if (type == "u8") return convert_values<std::uint64_t, T>;
  if (type == "i1") return convert_values<std::int8_t, T>;
  if (type == "i2") return convert_values<std::int16_t, T>;
  if (type == "i4") return convert_values<std::int32_t, T>;
  if (type == "i8") return convert_values<std::int64_t, T>;
  if (type == "f2") return convert_values<Half, T>;
  if (type == "f4") return convert_values<float, T>;
  if (type == "f8") return convert_values<double, T>;
  return convert_values<long double, T>;
}

// The array in the file, read as T.
template <class T>
class StoredArray {
 public:
  StoredArray(const NpyHeader& header, const char* file)
      : values_(file + header.offset),
        row_step_(header.value_bytes * (header.fortran_order ? 1 : header.columns)),
        column_step_(header.value_bytes * (header.fortran_order ? header.rows : 1)),
        swapped_(header.swapped && header.value_bytes > 1),
        convert_(converter_from<T>(header.type)) {}

  void read(std::size_t row, std::size_t first_column, std::span<T> to) const {
    convert_(values_ + row * row_step_ + first_column * column_step_, column_step_, swapped_, to);
  }

  T at(std::size_t row, std::size_t column) const {
    T value;
    read(row, column, {&value, 1});
    return value;
  }

 private:
  const char* values_;
  std::size_t row_step_, column_step_;
  bool swapped_;
  void (*convert_)(const char*, std::size_t, bool, std::span<T>);
};

// Features that are neighbours in the file.
struct Run {
  std::size_t column, place, size;
};

std::vector<Run> runs_of(const std::vector<std::size_t>& features) {
  std::vector<Run> runs;
  for (std::size_t place = 0; place < features.size(); ++place) {
    if (place == 0 || features[place] != features[place - 1] + 1) {
      runs.push_back({features[place], place, 0});
    }
    ++runs.back().size;
  }
  return runs;
}

template <class T>
bool all_finite(std::span<const T> values) {
  // Summed, so that it is vectorised. Zero times an infinity or a NaN is a NaN.
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t index = 0; index < values.size(); ++index) sum += values[index] * 0;
  return sum == 0;
}

template <class T>
class NpyReader {
 public:
  NpyReader(Input& input, const TableRequest& request)
      : name_(input.name()),
        request_(request),
        file_(input.take_all()),
        header_(parse_npy_header({file_.memory.data(), file_.size}, name_)),
        first_row_(std::min(request.options.skip_rows, header_.rows)),
        exact_(header_, file_.memory.data()) {}

  Table<T> read() && {
    table_.origin.format = std::format(".npy of type {}", header_.type);
    table_.origin.columns.count = header_.columns;
    table_.origin.selection = request_.select(table_.origin.columns, preview());
    table_.rows = header_.rows - first_row_;
    const std::vector<Run> runs = runs_of(table_.origin.selection.features);
    const bool in_place = runs.size() == 1 && header_.type == std::format("f{}", sizeof(T)) &&
                          !header_.swapped && !header_.fortran_order &&
                          header_.offset % sizeof(T) == 0;
    if (in_place) {
      table_.origin.format += ", used in place";
      table_.row_stride = header_.columns;
      table_.features = reinterpret_cast<T*>(file_.memory.data() + header_.offset) +
                        first_row_ * header_.columns + runs[0].column;
    } else {
      require_room(name_, table_.rows, table_.columns(), sizeof(T));
      Array<T> features;
      features.extend(table_.rows * table_.columns());
      table_.adopt(std::move(features));
    }
    keep_complete_rows(convert_features(in_place ? std::span<const Run>() : runs));
    if (in_place) table_.storage = std::move(file_.memory);
    return std::move(table_);
  }

 private:
  Preview preview() const {
    Preview rows;
    if (request_.wants_target) return rows;  // Only matching a model's columns needs it.
    for (std::size_t row = first_row_; row < header_.rows && rows.size() < kPreviewRows; ++row) {
      exact_.read(row, 0, rows.emplace_back(header_.columns));
    }
    return rows;
  }

  std::span<T> features_of(std::size_t row) const {
    return {table_.features + row * table_.row_stride, table_.columns()};
  }

  // Returns whether every feature is finite.
  bool convert_features(std::span<const Run> runs) const {
    const StoredArray<T> stored(header_, file_.memory.data());
    const bool is_integer = header_.type[0] != 'f';
    std::atomic<bool> finite = true;
    platform::Team(0, platform::threads_for(file_.size)).run([&](platform::Member member) {
      const std::size_t end = member.end_of(table_.rows);
      for (std::size_t row = member.first_of(table_.rows); row < end; ++row) {
        for (const Run& run : runs) {
          stored.read(first_row_ + row, run.column, features_of(row).subspan(run.place, run.size));
        }
        if (!is_integer && !all_finite<T>(features_of(row))) finite = false;
      }
    });
    return finite;
  }

  // Reads the targets, and closes up the rows that are dropped.
  void keep_complete_rows(bool features_are_finite) {
    const std::optional<std::size_t> target = table_.origin.selection.target;
    std::size_t kept = 0;
    for (std::size_t row = 0; row < table_.rows; ++row) {
      const double value = target ? exact_.at(first_row_ + row, *target) : 0;
      if (!std::isfinite(value) || !(features_are_finite || all_finite<T>(features_of(row)))) {
        refuse_unless_droppable(row);
        continue;
      }
      if (kept != row) std::ranges::copy(features_of(row), features_of(kept).begin());
      ++kept;
      if (!target) continue;
      table_.targets.add_number(value, first_row_ + row + 1, [&] { return spelled(value); });
    }
    table_.origin.rows_dropped = table_.rows - kept;
    table_.rows = kept;
  }

  std::string spelled(double value) const {
    return header_.type == "f4" ? format_number(static_cast<float>(value)) : format_number(value);
  }

  void refuse_unless_droppable(std::size_t row) const {
    const auto check = [&](std::size_t column, double value) {
      if (std::isfinite(value) || (std::isnan(value) && request_.options.drop_missing)) return;
      fail("{}, row {}, column {}: {}", name_, first_row_ + row + 1, column + 1,
           std::isnan(value) ? std::string(kMissingValue)
                             : infinite_value(spelled(exact_.at(first_row_ + row, column))));
    };
    const Selection& selection = table_.origin.selection;
    for (std::size_t place = 0; place < table_.columns(); ++place) {
      check(selection.features[place], features_of(row)[place]);
    }
    if (selection.target) check(*selection.target, exact_.at(first_row_ + row, *selection.target));
  }

  const std::string& name_;
  const TableRequest& request_;
  Input::Content file_;
  NpyHeader header_;
  std::size_t first_row_;
  StoredArray<double> exact_;
  Table<T> table_;
};

}  // namespace

template <class T>
Table<T> read_npy(Input& input, const TableRequest& request) {
  return NpyReader<T>(input, request).read();
}

template Table<float> read_npy(Input&, const TableRequest&);
template Table<double> read_npy(Input&, const TableRequest&);

}  // namespace gradus::data
