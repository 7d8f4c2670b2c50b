#include <cmath>
#include <cstdint>
#include <format>

#include "helpers/scratch.hpp"
#include "helpers/tables.hpp"

namespace gradus::testing {
namespace {

// `values` are in the order of the file.
template <class Stored>
std::string npy_file(const std::string& type, const std::string& shape,
                     const std::vector<Stored>& values, bool fortran_order = false) {
  std::string file =
      std::string("\x93NUMPY\1\0\x76\0", 10) +
      std::format("{:117}\n", std::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}",
                                          type, fortran_order ? "True" : "False", shape));
  for (const Stored& value : values) {
    file.append(reinterpret_cast<const char*>(&value), sizeof(value));
    if (type[0] == '>') std::reverse(file.end() - sizeof(value), file.end());
  }
  return file;
}

template <class Stored>
void expect_every_order(char kind) {
  const auto low = static_cast<Stored>(kind == 'u' ? 200 : -100);
  const Rows expected{{1, static_cast<double>(low), 7}, {3, 4, 8}, {5, 6, 9}};
  for (const char order : {'<', '>'}) {
    const std::string type = std::format("{}{}{}", order, kind, sizeof(Stored));
    const std::string by_rows = npy_file<Stored>(type, "(3, 3)", {1, low, 7, 3, 4, 8, 5, 6, 9});
    EXPECT_EQ(rows_of(by_rows), expected) << type;
    EXPECT_EQ(rows_of(dataset_of<float>(by_rows)), expected) << type;
    EXPECT_EQ(rows_of(npy_file<Stored>(type, "(3, 3)", {1, 3, 5, low, 4, 6, 7, 8, 9}, true)),
              expected)
        << type;
  }
}

TEST(Npy, EveryTypeAndOrderIsRead) {
  expect_every_order<std::int8_t>('i');
  expect_every_order<std::int16_t>('i');
  expect_every_order<std::int32_t>('i');
  expect_every_order<std::int64_t>('i');
  expect_every_order<std::uint8_t>('u');
  expect_every_order<std::uint16_t>('u');
  expect_every_order<std::uint32_t>('u');
  expect_every_order<std::uint64_t>('u');
  expect_every_order<float>('f');
  expect_every_order<double>('f');
  expect_every_order<long double>('f');
  EXPECT_EQ(rows_of(npy_file<std::uint8_t>("|b1", "(1, 2)", {1, 0})), (Rows{{1, 0}}));
  EXPECT_EQ(rows_of(npy_file<std::uint16_t>("<f2", "(1, 4)", {0x3C00, 0xC500, 0x0001, 0x7BFF})),
            (Rows{{1, -5, 0x1p-24, 65504}}));
}

TEST(Npy, TheWorkingTypeIsMappedAndTheFileIsNeverChanged) {
  const Scratch scratch;
  const std::string content = npy_file<double>("<f8", "(3, 3)", {0, 1, 2, 1, NAN, 4, 1, 5, 6});
  data::Input input(scratch.write("a.npy", content));
  const auto dataset = train::load_dataset<double>(
      input, {.read = {.drop_missing = true}, .target = "1"}, Activation::logit, {});
  EXPECT_EQ(dataset.samples().row_stride(), 3);
  EXPECT_EQ(rows_of(dataset), (Rows{{1, 2, 0}, {5, 6, 1}}));
  EXPECT_EQ(scratch.read("a.npy"), content);
  EXPECT_EQ(rows_of(content, {.drop = {"2"}}), (Rows{{0, 2}, {1, 4}, {1, 6}}));
}

TEST(Npy, FaultsNameTheirCause) {
  const auto refusal = [](const char* type, const char* shape, const std::vector<double>& values) {
    return refusal_of(npy_file(type, shape, values));
  };
  EXPECT_THAT(refusal("<f8", "(2, 2)", {1, 2, NAN, 4}), Mentions("row 2, column 1", "--missing"));
  EXPECT_THAT(refusal("<f8", "(1, 2)", {1, INFINITY}), Mentions("row 1, column 2", "infinite"));
  EXPECT_THAT(refusal("<f8", "(2, 2)", {1, 2, 3}), Mentions("cut off"));
  EXPECT_THAT(refusal("<f8", "(4294967296, 4294967296)", {1}), Mentions("cut off"));
  EXPECT_THAT(refusal("<f8", "(2,)", {1, 2}), Mentions("shape (2,)"));
  EXPECT_THAT(refusal("<f8", "(0, 3)", {}), Mentions("no data"));
  EXPECT_THAT(refusal("<c16", "(1, 1)", {1, 2}), Mentions("<c16", "real numbers"));
  EXPECT_THAT(refusal_of(npy_file<double>("<f8", "(1, 1)", {}).substr(0, 50)), Mentions("header"));
}

}  // namespace
}  // namespace gradus::testing
