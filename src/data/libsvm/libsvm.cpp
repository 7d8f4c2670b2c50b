// LIBSVM text: a label, then index:value for each feature that is not zero.

#include <charconv>
#include <cmath>
#include <cstdint>
#include <deque>
#include <format>

#include "data/blocks.hpp"
#include "data/cells.hpp"
#include "data/formats.hpp"

namespace gradus::data {
namespace {

// Hands out the lines of a text, and the words of each line up to a # comment.
class Words {
 public:
  explicit Words(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  // Empty at the end of the line.
  std::string_view next() {
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
    const char* first = at_;
    while (at_ != end_ && *at_ != ' ' && *at_ != '\t' && *at_ != '#' && !is_line_end(*at_)) ++at_;
    return {first, at_};
  }

  bool next_line() {
    at_ = std::find_if(at_, end_, is_line_end);
    if (at_ == end_) return false;
    at_ += std::string_view(at_, end_).starts_with("\r\n") ? 2 : 1;
    ++line_;
    return true;
  }

  std::size_t line() const { return line_; }
  bool at_end() const { return at_ == end_; }

 private:
  const char* at_;
  const char* end_;
  std::size_t line_ = 0;
};

bool is_pair(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == word.npos) return false;
  const std::string_view value = word.substr(colon + 1);
  return (word.starts_with("qid:") || number_in(word.substr(0, colon))) &&
         (number_in(value) || is_missing(value));
}

template <class T>
struct SparseRows {
  struct Entry {
    std::uint32_t index;
    T value;
  };
  std::vector<Entry> entries;
  std::vector<std::size_t> ends;  // Of each row's entries.
  std::size_t end_index = 0;      // One past the largest.
  bool has_index_zero = false;
};

template <class T>
class SparseParser {
 public:
  SparseRows<T> rows;
  TargetColumn targets;
  std::size_t dropped = 0;

  std::size_t parse(std::string_view text, const TableRequest& request) {
    rows.entries.clear();
    rows.ends.clear();
    targets.clear();
    dropped = 0;
    Words words(text);
    do {
      const std::string_view first = words.next();
      if (!first.empty()) parse_row(first, words, request);
    } while (words.next_line());
    return words.line();
  }

 private:
  using Entry = SparseRows<T>::Entry;

  void parse_row(std::string_view first, Words& words, const TableRequest& request) {
    const bool has_label = first.find(':') == first.npos;
    const std::size_t start = rows.entries.size();
    std::string gap;  // The place of the first missing value.
    if (request.wants_target && (!has_label || is_missing(first))) gap = "the label";
    for (auto word = has_label ? words.next() : first; !word.empty(); word = words.next()) {
      if (word.starts_with("qid:")) continue;
      const Entry entry = rows.entries.emplace_back(entry_in(word, words));
      rows.end_index = std::max<std::size_t>(rows.end_index, entry.index + 1);
      rows.has_index_zero = rows.has_index_zero || entry.index == 0;
      if (std::isnan(entry.value) && gap.empty()) gap = std::format("index {}", entry.index);
    }
    refuse_repeats(std::span(rows.entries).subspan(start), words.line());
    if (gap.empty()) {
      rows.ends.push_back(rows.entries.size());
      if (request.wants_target) add_label(first, words.line());
    } else if (request.options.drop_missing) {
      rows.entries.resize(start);
      ++dropped;
    } else {
      throw BadLine{words.line(), std::format(", {}: {}", gap, kMissingValue)};
    }
  }

  // The value is NaN if it is missing.
  static Entry entry_in(std::string_view word, const Words& words) {
    const char* end = word.data() + word.size();
    std::uint64_t index = 0;
    const auto [colon, error] = std::from_chars(word.data(), end, index);
    const bool has_index = error == std::errc() && colon != end && *colon == ':';
    if (!has_index || index > kMaxColumns) refuse_index(word, words);
    const std::string_view text(colon + 1, end);
    const std::optional<T> value = number_in<T>(text);
    if (value && !std::isinf(*value)) return {static_cast<std::uint32_t>(index), *value};
    if (text.empty() && words.at_end()) refuse_index(word, words);
    if (is_missing(text)) return {static_cast<std::uint32_t>(index), NAN};
    throw BadLine{words.line(),
                  std::format(", index {}: {}", index,
                              value ? infinite_value(text)
                                    : in_quotes(text) + " is text, not a number; correct it")};
  }

  [[noreturn]] static void refuse_index(std::string_view word, const Words& words) {
    const std::string_view index = word.substr(0, word.find(':'));
    if (index.size() < word.size() && number_in(index).value_or(0) > kMaxColumns) {
      throw BadLine{words.line(),
                    std::format(": index {} is past the limit of {} columns, as rows are held "
                                "dense and would not fit in memory; number the features from 1",
                                in_quotes(index), kMaxColumns)};
    }
    throw BadLine{words.line(),
                  std::format(": {} is not of the form index:value; {}", in_quotes(word),
                              words.at_end() ? "the file seems to be cut off, so copy it again"
                                             : "correct it")};
  }

  static void refuse_repeats(std::span<Entry> row, std::size_t line) {
    if (!std::ranges::is_sorted(row, {}, &Entry::index)) std::ranges::sort(row, {}, &Entry::index);
    const auto repeat = std::ranges::adjacent_find(row, {}, &Entry::index);
    if (repeat == row.end()) return;
    throw BadLine{line, std::format(": index {} comes twice; remove one", repeat->index)};
  }

  void add_label(std::string_view label, std::size_t line) {
    const std::optional<double> value = number_in(label);
    if (!value) return targets.add_word(label, line);
    if (!std::isfinite(*value)) throw BadLine{line, ", the label: " + infinite_value(label)};
    targets.add_number(*value, line, [&] { return label; });
  }
};

// Frees each part once it is spread out.
template <class T>
Array<T> spread_out(std::deque<SparseRows<T>> parts, const Table<T>& table) {
  const Origin& origin = table.origin;
  std::vector<std::size_t> places(origin.columns.count, Selection::kZeros);
  for (std::size_t place = 0; place < table.columns(); ++place) {
    const std::size_t column = origin.selection.features[place];
    if (column != Selection::kZeros) places[column] = place;
  }
  Array<T> features;
  std::span<T> rest = features.extend(table.rows * table.columns());
  for (; !parts.empty(); parts.pop_front()) {
    std::size_t at = 0;
    for (const std::size_t end : parts.front().ends) {
      for (; at < end; ++at) {
        const auto [index, value] = parts.front().entries[at];
        const std::size_t place = places[index - *origin.columns.first_index];
        if (place != Selection::kZeros) rest[place] = value;
      }
      rest = rest.subspan(table.columns());
    }
  }
  return features;
}

}  // namespace

// By a vote of the first lines, since a title such as "Saved 12:30" also looks like a row.
bool looks_like_libsvm(std::string_view start) {
  constexpr int kVoters = 20;
  int in_favour = 0;
  int against = 0;
  Words words(start);
  do {
    const std::string_view first = words.next();
    bool has_pair = is_pair(first);
    std::string_view word = words.next();
    for (; is_pair(word); word = words.next()) has_pair = true;
    if (!word.empty() || first.find_first_of(",;|\"") != first.npos) {
      ++against;
    } else if (has_pair) {
      ++in_favour;
    }
  } while (in_favour + against < kVoters && words.next_line());
  return in_favour > 0 && in_favour >= against;
}

template <class T>
Table<T> read_libsvm(Input& input, std::size_t first_line, const TableRequest& request) {
  Table<T> table{{.format = "LIBSVM text"}};
  std::deque<SparseRows<T>> parts;
  std::size_t first_index = 1;
  std::size_t end_index = 1;
  parse_blocks<SparseParser<T>>(
      input, request.options.block_bytes, first_line, whole_lines,
      [&](std::string_view text, SparseParser<T>& parser) { return parser.parse(text, request); },
      [&](const SparseParser<T>& parser, std::size_t line) {
        parts.push_back(parser.rows);
        table.rows += parser.rows.ends.size();
        table.origin.rows_dropped += parser.dropped;
        table.targets.append(parser.targets, line);
        end_index = std::max(end_index, parser.rows.end_index);
        if (parser.rows.has_index_zero) first_index = 0;
        if (request.wants_target) require_room(input.name(), table.rows, end_index, sizeof(T));
      });
  table.origin.columns = {.count = end_index - first_index + 1, .first_index = first_index};
  table.origin.selection = request.select(table.origin.columns, {});
  require_room(input.name(), table.rows, table.columns(), sizeof(T));
  table.adopt(spread_out(std::move(parts), table));
  return table;
}

template Table<float> read_libsvm(Input&, std::size_t, const TableRequest&);
template Table<double> read_libsvm(Input&, std::size_t, const TableRequest&);

}  // namespace gradus::data
