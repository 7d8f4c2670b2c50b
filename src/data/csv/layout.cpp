#include "data/csv/layout.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <span>

#include "data/blocks.hpp"
#include "data/cells.hpp"
#include "data/csv/survey.hpp"

namespace gradus::data {
namespace {

using Rows = std::span<const SurveyedRow>;

// Whether the cells from `first` on start 0, 1, 2, as pandas names columns that have no names.
std::size_t cells_counting_up(const SurveyedRow& row, std::size_t first) {
  std::size_t count = 0;
  while (first + count < row.cells.size() &&
         row.cells[first + count].text == std::to_string(count)) {
    ++count;
  }
  return count;
}

bool has_fraction(const SurveyedRow& row) {
  return std::ranges::any_of(row.cells, [](const SurveyedCell& cell) {
    return cell.kind == Kind::number && cell.text.find_first_of(".,") != std::string_view::npos;
  });
}

// The rows of data, as most of them look. Others are judged against it.
class Body {
 public:
  explicit Body(const Survey& survey) : survey_(survey), numeric_(survey.usual_size) {
    std::vector<std::ptrdiff_t> lead(survey.usual_size);  // Of numbers over text.
    for (const SurveyedRow& row : survey.rows) {
      if (row.cells.size() != survey.usual_size || row.count(Kind::number) == 0) continue;
      width_ = std::max(width_, row.filled_width());
      for (std::size_t column = 0; column < lead.size(); ++column) {
        const Kind kind = row.cells[column].kind;
        if (kind != Kind::missing) lead[column] += kind == Kind::number ? 1 : -1;
        if (kind == Kind::number) numeric_[column] = true;
      }
    }
    for (std::size_t column = 0; column < lead.size(); ++column) {
      if (lead[column] < 0) numeric_[column] = false;
    }
  }

  // Without trailing columns that are empty throughout. 0 if no row holds a number.
  std::size_t width() const { return width_; }

  bool fits(const SurveyedRow& row) const {
    return row.cells.size() >= width_ && row.filled_width() <= survey_.usual_size;
  }

  // A row of data with a bad cell must not pass for a header, so words have to be the majority.
  bool holds_names(const SurveyedRow& row) const {
    return fits(row) &&
           (misplaced(row, Kind::text) > misplaced(row, Kind::number) || is_numbered_header(row));
  }

  bool holds_only_names(const SurveyedRow& row) const {
    return holds_names(row) && row.count(Kind::number) == 0 && row.filled_width() >= width_;
  }

  bool is_sound_data(const SurveyedRow& row) const {
    return fits(row) && row.count(Kind::number) > 0 && misplaced(row, Kind::text) == 0;
  }

  // Units, say. One word where a number belongs, or a label, makes it a bad row of data instead.
  bool may_follow_header(const SurveyedRow& row) const {
    return row.count(Kind::number) == 0 &&
           (!fits(row) ||
            (misplaced(row, Kind::text) >= 2 && !has_a_label(row) && !stands_in_for_data(row)));
  }

  bool is_title(const SurveyedRow& row) const {
    if (fits(row)) return false;
    const std::size_t words = row.count(Kind::text);
    const std::size_t numbers = row.count(Kind::number);
    return row.cells[0].text.starts_with('#') || words > numbers ||
           (words == numbers && row.cells[0].kind == Kind::text);
  }

  // R and pandas may write no header cell above the row names.
  bool starts_with_row_names(const SurveyedRow& header, Rows data) const {
    if (data[0].cells[0].quoted || !numeric_[0]) return true;
    return (survey_.separator != kBlanks || header.indented) && data.size() > 1 &&
           data[1].cells[0].value == data[0].cells[0].value + 1;
  }

 private:
  // How many cells of this kind the row has in the columns of numbers.
  std::size_t misplaced(const SurveyedRow& row, Kind kind) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < std::min(row.cells.size(), width_); ++column) {
      count += numeric_[column] && row.cells[column].kind == kind ? 1 : 0;
    }
    return count;
  }

  // Such as #REF!, 10 kg, nothing but dashes, or anything beside a row's name.
  bool stands_in_for_data(const SurveyedRow& row) const {
    const auto is_dashes = [](const SurveyedCell& cell) {
      return cell.text.find_first_not_of("-.") == std::string_view::npos;
    };
    const auto is_value = [](const SurveyedCell& cell) {
      return cell.text.ends_with('!') ||
             (cell.text.find_first_of("0123456789") == 0 && !cell.text.starts_with("1/"));
    };
    return (!numeric_[0] && !is_dashes(row.cells[0])) ||
           std::ranges::all_of(row.cells, is_dashes) || std::ranges::any_of(row.cells, is_value);
  }

  bool has_a_label(const SurveyedRow& row) const {
    const auto shares_a_word = [&](const SurveyedRow& other) {
      if (!is_sound_data(other)) return false;
      for (std::size_t column = 0; column < width_; ++column) {
        const SurveyedCell& cell = row.cells[column];
        if (cell.kind == Kind::text && cell.text == other.cells[column].text) return true;
      }
      return false;
    };
    const Rows rows = survey_.rows;
    return std::ranges::any_of(rows.first(std::min(rows.size(), kPreviewRows)), shares_a_word);
  }

  bool is_numbered_header(const SurveyedRow& row) const {
    if (&row != survey_.rows.data() || survey_.rows.size() < 2) return false;
    const SurveyedRow& next = survey_.rows[1];
    const bool unnamed_first = row.cells[0].text.empty();
    const std::size_t count = cells_counting_up(row, unnamed_first ? 1 : 0);
    if (count < 2 || count != row.count(Kind::number)) return false;
    return misplaced(row, Kind::text) > 0 || (unnamed_first && !next.cells[0].text.empty()) ||
           (count >= 4 && has_fraction(next));
  }

  const Survey& survey_;
  std::vector<bool> numeric_;
  std::size_t width_ = 0;
};

// How many rows stand above the data.
std::size_t rows_above_data(Rows rows, const Body& body) {
  // Whatever comes before a plain header is a title, even with numbers in it.
  auto row = std::ranges::find_if(rows, [&](const SurveyedRow& candidate) {
    return body.holds_only_names(candidate) || body.is_sound_data(candidate);
  });
  if (row == rows.end() || !body.holds_only_names(*row)) {
    row = std::ranges::find_if(rows, [&](const SurveyedRow& candidate) {
      return !body.holds_names(candidate) && !body.is_title(candidate);
    });
    return row - rows.begin();
  }
  auto last = row;
  for (++row; row != rows.end() && body.may_follow_header(*row); ++row) {
    if (body.fits(*row)) last = row;  // Any other is a ragged row, unless a header follows it.
  }
  return last + 1 - rows.begin();
}

std::vector<std::string> names_in(const SurveyedRow& row, char separator) {
  std::vector<std::string> names;
  for (const SurveyedCell& cell : row.cells) names.push_back(as_utf8(cell.unescaped()));
  // NumPy starts its header with "# ".
  if (separator == kBlanks && names[0] == "#") {
    names.erase(names.begin());
  } else if (names[0].starts_with("# ")) {
    names[0].erase(0, 2);
  }
  return names;
}

// Of several rows of names, such as groups, names and units, the one that best tells columns apart.
const SurveyedRow* header_among(Rows above, const Survey& survey, const Body& body) {
  const SurveyedRow* header = nullptr;
  std::size_t most = 0;
  const auto is_plain = [&](const SurveyedRow& row) { return body.holds_only_names(row); };
  const bool has_plain = std::ranges::any_of(above, is_plain);
  for (const SurveyedRow& row : above) {
    if (has_plain && row.count(Kind::number) > 0) continue;
    std::vector<std::string> names = names_in(row, survey.separator);
    if (names.size() < body.width() || (!body.fits(row) && names.size() != body.width())) continue;
    std::set<std::string> distinct(names.begin(), names.end());
    distinct.erase("");
    if (2 * distinct.size() < body.width()) continue;
    // Units come right below the names. A title stands apart, or splits at its spaces.
    const bool later_wins =
        header != nullptr && (survey.separator == kBlanks || row.line > header->line + 1);
    if (distinct.size() > most || (distinct.size() == most && later_wins)) {
      header = &row;
      most = distinct.size();
    }
  }
  return header;
}

// Throws BadLine if what looks like the header does not fit the data.
std::vector<std::string> header_of(Rows above, Rows data, const Survey& survey, const Body& body) {
  if (above.empty()) return {};
  if (const SurveyedRow* header = header_among(above, survey, body)) {
    return names_in(*header, survey.separator);
  }
  const SurveyedRow& last = above.back();
  const std::size_t size = last.filled_width();
  if (data.empty() || data[0].line > last.line + 1) return {};
  if (size + 1 == body.width() && body.starts_with_row_names(last, data) &&
      (size > 1 || last.cells[0].quoted)) {
    std::vector<std::string> names = names_in(last, survey.separator);
    names.insert(names.begin(), "");
    return names;
  }
  if (survey.separator == kBlanks || size < 2 || 2 * size <= body.width() ||
      last.cells[0].text.starts_with('#') || last.cells[0].text == "sep=") {
    return {};
  }
  throw BadLine{last.line, std::format(": the header has {} names but the rows have {} cells; make "
                                       "them agree, or if it is a title, pass it with --skip-rows",
                                       size, body.width())};
}

Columns columns_of(std::vector<std::string> names, std::size_t width) {
  // pandas gives such a column a name when it saves the file again.
  const auto is_unnamed = [](std::string_view name) {
    return name.empty() || name.starts_with("Unnamed: ");
  };
  while (names.size() > width && is_unnamed(names.back())) names.pop_back();
  Columns columns{.count = std::max(width, names.size())};
  columns.row_names = names.size() > 1 && is_unnamed(names[0]);
  if (!names.empty()) names.resize(columns.count);
  columns.names = std::move(names);
  return columns;
}

// Whether some number has this mark where it cannot group thousands.
bool shows_decimal_mark(Rows data, char mark) {
  return std::ranges::any_of(data, [mark](const SurveyedRow& row) {
    return std::ranges::any_of(row.cells, [mark](const SurveyedCell& cell) {
      return cell.kind == Kind::number && cell.text.contains(mark) &&
             !could_be_thousands(cell.text, mark);
    });
  });
}

void look_at_data(Rows data, Layout& layout) {
  layout.comma_is_decimal = layout.separator == ';' || shows_decimal_mark(data, ',');
  layout.point_is_decimal = !layout.comma_is_decimal || shows_decimal_mark(data, '.');
  for (const SurveyedRow& row : data) {
    if (layout.preview.size() == kPreviewRows || row.cells.size() < layout.columns.count) continue;
    std::vector<double>& values = layout.preview.emplace_back();
    for (const SurveyedCell& cell : row.cells) values.push_back(cell.value);
  }
}

}  // namespace

Layout read_layout(Input& input, std::size_t first_line, const ReadOptions& options) {
  const Survey survey = survey_of(input, first_line);
  const Rows rows = survey.rows;
  const Body body(survey);
  // With no number in sight, the first row is the header, and reading the rest says what is wrong.
  const bool first_is_header = options.header.value_or(body.width() == 0);
  const std::size_t above = first_is_header ? 1 : options.header ? 0 : rows_above_data(rows, body);
  if (above >= rows.size()) fail("{} has no rows of data", input.name());
  const Rows data = rows.subspan(above);

  Layout layout{.separator = survey.separator, .first_data_line = first_line + data[0].line};
  try {
    layout.columns = columns_of(first_is_header ? names_in(rows[0], survey.separator)
                                                : header_of(rows.first(above), data, survey, body),
                                body.width() > 0 ? body.width() : rows[0].filled_width());
  } catch (const BadLine& fault) {
    fail_at(input, first_line, fault);
  }
  if (layout.columns.count == 0) fail("{} has no rows of data", input.name());
  layout.title_lines = layout.columns.names.empty() ? above : above - 1;
  look_at_data(data, layout);
  input.skip(data[0].offset);
  return layout;
}

}  // namespace gradus::data
