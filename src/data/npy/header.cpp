#include "data/npy/header.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <vector>

#include "data/cells.hpp"
#include "data/columns.hpp"
#include "data/formats.hpp"
#include "support/error.hpp"

namespace gradus::data {
namespace {

[[noreturn]] void fail_as_damaged(std::string_view source) {
  fail("{}: the .npy header is cut off or damaged; copy or save the file again", source);
}

std::string_view without_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// The header is a Python dictionary with three known keys. Returns the text from a key's value on.
std::string_view from_value_of(std::string_view key, std::string_view dictionary,
                               std::string_view source) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == dictionary.npos) fail_as_damaged(source);
  return without_spaces(dictionary.substr(colon + 1));
}

void parse_type(std::string_view text, std::string_view source, NpyHeader& header) {
  if (text.starts_with('[')) {
    fail("{} holds records with named fields; save a plain 2-D array of numbers", source);
  }
  const std::size_t end = text.empty() ? text.npos : text.find(text[0], 1);
  if (end == text.npos || end < 2) fail_as_damaged(source);
  text = text.substr(1, end - 1);
  header.swapped = text[0] == (std::endian::native == std::endian::little ? '>' : '<');
  header.type = text.substr(std::min(text.find_first_not_of("<>|="), text.size()));
  constexpr std::string_view kRealTypes[]{"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                          "u4", "u8", "f2", "f4", "f8", "f16"};
  if (!std::ranges::contains(kRealTypes, header.type)) {
    fail("{} holds values of type {}, not real numbers; save it with astype(float)", source,
         in_quotes(text));
  }
  header.value_bytes = std::stoul(header.type.substr(1));
}

std::vector<std::size_t> parse_shape(std::string_view text, std::string_view source) {
  if (!text.starts_with('(')) fail_as_damaged(source);
  std::vector<std::size_t> shape;
  for (text = without_spaces(text.substr(1)); !text.starts_with(')');) {
    const auto [last, error] =
        std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc()) fail_as_damaged(source);
    // Python 2 wrote 3L.
    text.remove_prefix(std::min(text.find_first_not_of("L, ", last - text.data()), text.size()));
  }
  return shape;
}

}  // namespace

NpyHeader parse_npy_header(std::string_view file, std::string_view source) {
  constexpr std::size_t kVersionAt = kNpyMagic.size();
  constexpr std::size_t kLengthAt = kVersionAt + 2;
  if (file.size() < kLengthAt + 4) fail_as_damaged(source);
  const int version = static_cast<unsigned char>(file[kVersionAt]);
  if (version < 1 || version > 3) {
    fail("{} is in version {} of the .npy format; save it in version 1, 2 or 3", source, version);
  }
  const std::size_t start = kLengthAt + (version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = start; at-- > kLengthAt;) {
    length = length << 8 | static_cast<unsigned char>(file[at]);
  }
  if (length > file.size() - start) fail_as_damaged(source);
  const std::string_view dictionary = file.substr(start, length);

  NpyHeader header{.offset = start + length};
  parse_type(from_value_of("descr", dictionary, source), source, header);
  const std::string_view order = from_value_of("fortran_order", dictionary, source);
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) fail_as_damaged(source);
  const auto shape = parse_shape(from_value_of("shape", dictionary, source), source);
  const std::string shown =
      short_list(shape.size(), [&](std::size_t axis) { return std::to_string(shape[axis]); });
  if (shape.size() != 2) {
    fail(
        "{} holds an array of shape ({}{}), but a table has two dimensions; reshape it to "
        "(rows, columns)",
        source, shown, shape.size() == 1 ? "," : "");
  }
  header.rows = shape[0];
  header.columns = shape[1];
  if (header.rows == 0 || header.columns == 0)
    fail("{} has no data: its shape is ({})", source, shown);
  const std::size_t values = (file.size() - header.offset) / header.value_bytes;
  if (header.rows > values / header.columns) {
    fail("{} is cut off: its shape is ({}), but it holds only {} values; copy or save it again",
         source, shown, values);
  }
  if (header.columns > kMaxColumns) {
    fail("{} has {} columns, more than the limit of {}", source, header.columns, kMaxColumns);
  }
  return header;
}

}  // namespace gradus::data
