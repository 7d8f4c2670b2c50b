#include <atomic>
#include <cmath>
#include <format>

#include "data/blocks.hpp"
#include "data/cells.hpp"
#include "data/csv/layout.hpp"
#include "data/csv/totals.hpp"
#include "data/formats.hpp"

namespace gradus::data {
namespace {

template <class T>
struct DenseRows {
  Array<T> features;
  TargetColumn targets;
  std::size_t count = 0, dropped = 0;
};

// Turns blocks of text into rows. All threads share one.
template <class T>
class RowParser {
 public:
  RowParser(const Layout& layout, const Selection& selection, const ReadOptions& options)
      : layout_(layout),
        options_(options),
        features_(selection.features.size()),
        has_target_(selection.target.has_value()),
        places_(layout.columns.count, kLeftOut),
        decimal_mark_(options.decimal_mark.value_or(kUndecided)) {
    for (std::size_t place = 0; place < features_; ++place) {
      places_[selection.features[place]] = place;
    }
    if (has_target_) places_[*selection.target] = kTarget;
  }

  std::size_t parse(std::string_view text, DenseRows<T>& rows) {
    rows.features.clear();
    rows.targets.clear();
    rows.count = rows.dropped = 0;
    Splitter splitter(text, layout_.separator);
    std::span<T> features;
    while (splitter.next_row()) {
      if (features.empty()) features = rows.features.extend(features_);
      if (parse_row(splitter, features, rows.targets)) {
        ++rows.count;
        features = {};
      } else {
        ++rows.dropped;
      }
    }
    return splitter.line();
  }

 private:
  static constexpr std::size_t kLeftOut = -1;
  static constexpr std::size_t kTarget = -2;
  // Until a number shows the mark, a digit stands in for it: no digit is ever taken for a mark.
  static constexpr char kUndecided = '0';

  // What is known so far about the row being read.
  struct Row {
    const char* start;
    std::size_t line;
    bool has_gap = false;
    std::string fault;  // Reported only if the row is not ragged, which would explain it.
    Cell target;
    double target_value = 0;  // NaN for a word.
  };

  // False if the row is dropped.
  bool parse_row(Splitter& splitter, std::span<T> features, TargetColumn& targets) {
    Row row{splitter.position(), splitter.line()};
    const char seen = decimal_mark_.load(std::memory_order_relaxed);
    const char mark = seen == layout_.separator ? kUndecided : seen;
    std::size_t column = 0;
    for (; column < places_.size() && splitter.in_row(); ++column) {
      const std::size_t place = places_[column];
      if (place < features_) {
        if (splitter.number(features[place], mark)) continue;
        features[place] = feature_in(splitter.cell(), column, row);
      } else if (place == kTarget) {
        read_target(splitter, mark, column, row);
      } else {
        splitter.cell();
      }
    }
    std::size_t width = column;
    while (splitter.in_row()) {
      ++column;
      if (!splitter.cell().text.empty()) width = column;
    }
    if (width != places_.size()) throw BadLine{row.line, ragged(splitter, row, width)};
    if (!row.fault.empty()) throw BadLine{row.line, row.fault};
    if (row.has_gap) return false;
    if (has_target_) add_target(row, targets);
    return true;
  }

  void read_target(Splitter& splitter, char mark, std::size_t column, Row& row) {
    const Splitter before = splitter;
    if (splitter.number(row.target_value, mark)) {
      // With its separator, which add_target() cuts off on the few occasions that need the text.
      row.target = {{before.position(), splitter.position()}};
      return;
    }
    row.target = splitter.cell();
    row.target_value = value_in<double>(row.target.text, column, row).value_or(NAN);
  }

  void add_target(const Row& row, TargetColumn& targets) const {
    if (!std::isnan(row.target_value)) {
      targets.add_number(row.target_value, row.line, [&] {
        if (row.target.quoted) return row.target.text;
        return Splitter(row.target.text, layout_.separator).cell().text;
      });
    } else if (row.target.quoted) {
      targets.add_word(row.target.unescaped(), row.line);
    } else {
      targets.add_word(row.target.text, row.line);
    }
  }

  T feature_in(const Cell& cell, std::size_t column, Row& row) {
    const std::optional<T> value = value_in<T>(cell.text, column, row);
    if (!value && row.fault.empty()) note(row, column, not_a_number(cell.text, column));
    return value.value_or(0);
  }

  // Nothing for a word. A gap or a bad number is noted in the row.
  template <class Number>
  std::optional<Number> value_in(std::string_view text, std::size_t column, Row& row) {
    const bool has_comma = text.contains(',');
    const std::optional<Number> value = number_in<Number>(text, has_comma ? ',' : '.');
    if (value ? std::isnan(*value) : is_missing(text)) {
      row.has_gap = true;
      if (!options_.drop_missing) {
        const bool is_target = places_[column] == kTarget;
        note(row, column,
             std::format("{}{}", kMissingValue,
                         is_target ? "; this is the target, unless --target names another" : ""));
      }
      return 0;
    }
    if (!value) return std::nullopt;
    if (std::isinf(*value)) note(row, column, infinite_value(text));
    if (has_comma || text.contains('.')) check_mark(text, has_comma, column, row);
    return value;
  }

  // One file has one decimal mark. The other would group thousands, and be misread.
  void check_mark(std::string_view text, bool is_comma, std::size_t column, Row& row) {
    const char mark = is_comma ? ',' : '.';
    char seen = decimal_mark_.load(std::memory_order_relaxed);
    const char* name = is_comma ? "comma" : "point";
    const bool surely_decimal = is_comma ? layout_.comma_is_decimal : layout_.point_is_decimal;
    if (!surely_decimal && !options_.decimal_mark && (seen == kUndecided || seen == mark) &&
        could_be_thousands(text, mark)) {
      note(row, column,
           std::format("{0} is ambiguous: if its {1} groups thousands, save the file without such "
                       "separators; if it is the decimal mark, give --decimal {1}",
                       in_quotes(text), name));
      return;
    }
    if (seen == kUndecided && decimal_mark_.compare_exchange_strong(seen, mark)) return;
    if (seen == mark) return;
    note(row, column,
         std::format("{} has a {} where the file has decimal {}s; use one decimal mark and no "
                     "thousands separators",
                     in_quotes(text), name, is_comma ? "point" : "comma"));
  }

  void note(Row& row, std::size_t column, std::string_view fault) const {
    if (!row.fault.empty()) return;
    row.fault = std::format(", {}: {}", layout_.columns.describe(column), fault);
  }

  std::string not_a_number(std::string_view text, std::size_t column) const {
    std::string advice(how_to_write(text));
    if (has_target_) {
      advice +=
          std::format(", leave the column out with --drop {0}, or predict it with --target {0}",
                      layout_.columns.handle(column));
    }
    if (layout_.columns.names.empty()) advice += "; if the line is a header, give --header yes";
    return std::format("{} is text, not a number; {}", in_quotes(text), advice);
  }

  std::string ragged(const Splitter& splitter, const Row& row, std::size_t width) const {
    const bool cut_off = splitter.at_end() && width < places_.size();
    return std::format(
        ": a ragged row, with {} cell{} where the table has {} columns ({}); {}", width,
        width == 1 ? "" : "s", places_.size(), in_quotes({row.start, splitter.position()}),
        cut_off ? "the file seems to be cut off, so copy it again or remove the line"
                : "correct or remove the line, or if it is above the table, give --skip-rows");
  }

  const Layout& layout_;
  const ReadOptions& options_;
  std::size_t features_;
  bool has_target_;
  std::vector<std::size_t> places_;  // For each column, its place among the features.
  std::atomic<char> decimal_mark_;
};

std::string format_name(char separator) {
  switch (separator) {
    case '\t':
      return "tab-separated text";
    case ';':
      return "semicolon-separated text";
    case '|':
      return "bar-separated text";
    case kBlanks:
      return "space-separated text";
    default:
      return "comma-separated text";
  }
}

}  // namespace

template <class T>
Table<T> read_delimited(Input& input, std::size_t first_line, const TableRequest& request) {
  const Layout layout = read_layout(input, first_line, request.options);
  Table<T> table{{.format = format_name(layout.separator),
                  .columns = layout.columns,
                  .selection = request.select(layout.columns, layout.preview),
                  .title_lines = layout.title_lines}};
  RowParser<T> parser(layout, table.origin.selection, request.options);
  Array<T> features;
  std::size_t rows_with_room = 0;
  parse_blocks<DenseRows<T>>(
      input, request.options.block_bytes, layout.first_data_line,
      [&](std::string_view text) { return whole_rows(text, layout.separator); },
      [&](std::string_view text, DenseRows<T>& rows) { return parser.parse(text, rows); },
      [&](const DenseRows<T>& rows, std::size_t line) {
        table.rows += rows.count;
        if (table.rows > rows_with_room) {
          require_room(input.name(), table.rows / 8, table.columns() + 1, sizeof(T), table.rows);
          rows_with_room = table.rows + table.rows / 8;
        }
        table.origin.rows_dropped += rows.dropped;
        table.targets.append(rows.targets, line);
        features.append(rows.features.values().first(rows.count * table.columns()));
      });
  table.adopt(std::move(features));
  if (ends_with_totals(table)) {
    fail(
        "{}: the last row holds the totals of the rows above it; remove it, or if it is data, move "
        "it up",
        input.name());
  }
  return table;
}

template Table<float> read_delimited(Input&, std::size_t, const TableRequest&);
template Table<double> read_delimited(Input&, std::size_t, const TableRequest&);

}  // namespace gradus::data
