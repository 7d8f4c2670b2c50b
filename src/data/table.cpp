#include "data/table.hpp"

#include <array>

#include "data/blocks.hpp"
#include "data/formats.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

constexpr std::size_t kStartBytes = 64 << 10;

void refuse_other_formats(Input& input) {
  using namespace std::string_view_literals;
  constexpr std::string_view kWide = "is UTF-16 text; save it as UTF-8 (iconv -f utf-16 -t utf-8)";
  constexpr std::string_view kPacked = "is compressed; unpack it first, or pipe it in as -";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kSignatures{{
      {"\xFF\xFE\0\0"sv, "is UTF-32 text; save it as UTF-8 (iconv -f utf-32 -t utf-8)"},
      {"\xFF\xFE", kWide},
      {"\xFE\xFF", kWide},
      {"\x1F\x8B", kPacked},
      {"BZh91AY", kPacked},
      {"\xFD\x37zXZ", kPacked},
      {"\x28\xB5\x2F\xFD", kPacked},
      {"PK\x03\x04", "is a zip archive, as .xlsx and .npz are; save the table as CSV or .npy"},
      {"\xD0\xCF\x11\xE0", "is an Excel workbook; save the table as CSV"},
      {"PAR1\x15", "is a Parquet file; save the table as CSV or .npy"},
  }};
  const std::string_view start = input.peek(kStartBytes);
  for (const auto& [signature, advice] : kSignatures) {
    if (start.starts_with(signature)) fail("{} {}", input.name(), advice);
  }
  if (start.contains('\0')) {
    fail("{} holds zero bytes, so it is UTF-16 or no text at all; save it as UTF-8 text or .npy",
         input.name());
  }
}

void skip_lines(Input& input, std::size_t count) {
  for (std::size_t line = 0; line < count;) {
    const std::string_view text = peek_rows(input, kStartBytes, whole_lines);
    if (text.empty()) fail("{} has no rows left after --skip-rows {}", input.name(), count);
    std::size_t at = 0;
    for (; line < count && at < text.size(); ++line) {
      at = std::min(text.find_first_of("\r\n", at), text.size() - 1);
      at += text.substr(at, 2) == "\r\n" ? 2 : 1;
    }
    input.skip(at);
  }
}

template <class T>
Table<T> read_any_format(Input& input, const TableRequest& request) {
  if (input.peek(kNpyMagic.size()) == kNpyMagic) return read_npy<T>(input, request);
  refuse_other_formats(input);
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (input.peek(kByteOrderMark.size()) == kByteOrderMark) input.skip(kByteOrderMark.size());
  if (input.peek(1).empty()) fail("{} is empty", input.name());
  skip_lines(input, request.options.skip_rows);
  const std::size_t first_line = request.options.skip_rows + 1;
  return looks_like_libsvm(peek_rows(input, kStartBytes, whole_lines))
             ? read_libsvm<T>(input, first_line, request)
             : read_delimited<T>(input, first_line, request);
}

}  // namespace

template <class T>
Table<T> read_table(Input& input, const TableRequest& request) {
  Table<T> table = read_any_format<T>(input, request);
  table.origin.name = input.name();
  if (table.rows > 0) return table;
  if (table.origin.rows_dropped == 0) fail("{} has no rows of data", input.name());
  fail(
      "{}: every row has a missing cell; run without --missing drop to see where, and leave that "
      "column out with --drop",
      input.name());
}

template Table<float> read_table(Input&, const TableRequest&);
template Table<double> read_table(Input&, const TableRequest&);

}  // namespace gradus::data
