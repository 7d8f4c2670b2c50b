#include "data/csv/survey.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>

#include "data/blocks.hpp"
#include "data/cells.hpp"
#include "data/columns.hpp"

namespace gradus::data {
namespace {

// A tie goes to the earlier one.
constexpr std::array kSeparators{'\t', ';', ',', '|', kBlanks};
constexpr std::size_t kSurveyRows = 1000;
constexpr std::size_t kSurveyBytes = 128 << 10;
// Long rows get more bytes, until there are this many of them or this many bytes.
constexpr std::ptrdiff_t kFewestLineEnds = 12;
constexpr std::size_t kMostSurveyBytes = 16 << 20;

SurveyedCell surveyed(const Cell& cell) {
  if (is_missing(cell.text)) return {cell, Kind::missing};
  std::optional<double> value = number_in(cell.text);
  if (!value) value = number_in(cell.text, ',');
  return value ? SurveyedCell{cell, Kind::number, *value} : SurveyedCell{cell, Kind::text};
}

// Stops at a broken quote, which it reports in `fault`.
std::vector<SurveyedRow> first_rows(std::string_view text, char separator,
                                    std::optional<BadLine>& fault) {
  std::vector<SurveyedRow> rows;
  Splitter splitter(text, separator);
  try {
    while (rows.size() < kSurveyRows && splitter.next_row()) {
      SurveyedRow row{static_cast<std::size_t>(splitter.position() - text.data()), splitter.line(),
                      *splitter.position() == ' '};
      while (splitter.in_row() && row.cells.size() <= kMaxColumns) {
        row.cells.push_back(surveyed(splitter.cell()));
      }
      if (row.cells.size() > kMaxColumns) {
        throw BadLine{row.line, std::format(": more than the limit of {} columns", kMaxColumns)};
      }
      rows.push_back(std::move(row));
    }
  } catch (const BadLine& broken) {
    fault = broken;
  }
  return rows;
}

std::size_t usual_size(const std::vector<SurveyedRow>& rows) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t winner = 0;
  for (const SurveyedRow& row : rows) {
    // Rows without a number are titles and headers. They only settle ties.
    votes[row.cells.size()] += row.count(Kind::number) > 0 ? kSurveyRows : 1;
    if (votes[row.cells.size()] > votes[winner]) winner = row.cells.size();
  }
  return winner;
}

// Numbers speak for a separator, and text that still holds another separator speaks against it.
double evidence_in(const SurveyedRow& row) {
  const auto unsplit = std::ranges::count_if(row.cells, [](const SurveyedCell& cell) {
    return cell.kind == Kind::text && !cell.quoted &&
           cell.text.find_first_of(",;\t") != std::string_view::npos;
  });
  const auto numbers = static_cast<double>(row.count(Kind::number));
  const auto filled = static_cast<double>(row.cells.size() - row.count(Kind::missing));
  // Such text is often just text, so it costs less than a number earns.
  return numbers == 0 ? 0 : (numbers - 0.75 * static_cast<double>(unsplit)) / filled;
}

double score_of(const Survey& survey) {
  constexpr double kForAnEvenRow = 1e-3;  // Decides where there are no numbers at all.
  double score = 0;
  for (const SurveyedRow& row : survey.rows) {
    if (row.cells.size() != survey.usual_size) continue;
    if (survey.usual_size == 1) {
      score += 0.5 * evidence_in(row);
    } else {
      score += std::max(evidence_in(row), 0.0) + kForAnEvenRow;
    }
  }
  return score;
}

std::string_view text_to_survey(Input& input) {
  for (std::size_t bytes = kSurveyBytes;; bytes *= 2) {
    const bool is_all = input.peek(bytes).size() < bytes;
    const std::string_view text = peek_rows(input, bytes, whole_lines);
    const auto line_ends = std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
    const bool has_content = text.find_first_not_of(" \t\r\n") != text.npos;
    if (is_all || (line_ends >= kFewestLineEnds && has_content) ||
        (bytes >= kMostSurveyBytes && line_ends >= 2) || bytes >= kMaxRowBytes) {
      return text;
    }
  }
}

}  // namespace

std::size_t SurveyedRow::count(Kind kind) const {
  return std::ranges::count(cells, kind, &SurveyedCell::kind);
}

std::size_t SurveyedRow::filled_width() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].text.empty()) --width;
  return width;
}

Survey survey_of(Input& input, std::size_t first_line) {
  const std::string_view text = text_to_survey(input);
  Survey best{.score = -1};
  std::optional<BadLine> best_fault;
  for (const char separator : kSeparators) {
    // A file of one column is read as comma-separated.
    const bool may_apply = separator == ',' || text.contains(separator) ||
                           (separator == kBlanks && text.contains('\t'));
    if (!may_apply) continue;
    std::optional<BadLine> fault;
    Survey survey{separator, first_rows(text, separator, fault)};
    survey.usual_size = usual_size(survey.rows);
    survey.score = score_of(survey);
    if (survey.score > best.score) {
      best = std::move(survey);
      best_fault = fault;
    }
  }
  // Among the data, the fault is met again, unless it came only from where the survey stopped.
  const auto has_numbers = [](const SurveyedRow& row) { return row.count(Kind::number) > 0; };
  if (best_fault && std::ranges::none_of(best.rows, has_numbers)) {
    best_fault->message += "; if the line is a title, pass it with --skip-rows";
    fail_at(input, first_line, *best_fault);
  }
  return best;
}

}  // namespace gradus::data
