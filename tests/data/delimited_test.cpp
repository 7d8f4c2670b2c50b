#include <cmath>
#include <format>

#include "helpers/properties.hpp"
#include "helpers/tables.hpp"
#include "support/display.hpp"
#include "support/text.hpp"

namespace gradus::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const Rows kClean{{1.5, -2, 1}, {1234.25, 4, 0}, {0.5, 6000, 1}};

TEST(Delimited, WaysToSaveATableGiveTheSameRows) {
  for (const char* text : {
           "1.5,-2,1\n1234.25,4,0\n0.5,6000,1\n",
           "1.5,-2,1\r\n1234.25,4,0\r0.5,6000,1",
           "\xEF\xBB\xBF+1.5,-2,+1\n\n  \n,,\n\"\",\"\",\"\"\n1234.25,+4,0\n.5,6e3,1.0\n\n",
           "1.5, -2, 1,,\n1234.25 ,\t4 ,0,,\n0.5, 6000, 1\n",
           "\"1.5\",\"-2\",\"1\"\n\"1234.25\", \"4\" ,\"0\"\n\" 0.5\",\"6000\",\"1\"\n",
           "1,5;-2;1\n1234,25;4;0\n0,500;6000;1\n",
           "1.5;-2;1\n1234.25;4;0\n0.5;6000;1\n",
           "\"1,5\",-2,1\n\"1234,25\",4,0\n\"0,5\",6000,1\n",
           "1,5\t-2\t1\n1234,25\t4\t0\n0,5\t6000\t1\n",
           "1.5\t-2\t1\n1234.25\t\t4\t0\n0.5\t6000\t1\n",
           "   1.5    -2 1 \n1234.25 \t4 0\n   0.5  6000 1\n",
           "1,5 -2 1\n1234,25 4 0\n0,5 6000 1\n",
           "1.5|-2|1\n1234.25|4|0\n0.5|6000|1\n",
           "Results\n1.5,-2,yes\n1234.25,4,no\n0.5,6000,yes\n",
           "0,1,target\n1.5,-2,1\n1234.25,4,0\n0.5,6000,1\n",
           ",0,1,2\n0,1.5,-2,1\n1,1234.25,4,0\n2,0.5,6000,1\n",
       }) {
    EXPECT_EQ(rows_of(text), kClean) << text;
  }
}

TEST(Delimited, TheHeaderIsFoundBelowTitlesAndAboveUnits) {
  const std::string rows = "1.5,-2,1\n1234.25,4,0\n0.5,6000,1\n";
  for (const char* top :
       {"a,b,y\n", "a ,\"b\", y,\n", "# a,b,y\n", "My table\n\na,b,y\n", "Title,,\n,,\na,b,y\n",
        "sep=,\na,b,y\n", "2024\na,b,y\n", "Table 1,2023,2024\na,b,y\n",
        "Exported,2024-01-05\nRows,3\n\na,b,y\n", "a,b,y\nm,kg,\n", "Size,,Outcome\na,b,y\n",
        "One, two, three\n\na,b,y\n", "Results, 2024\na,b,y\n"}) {
    const auto dataset = dataset_of(top + rows);
    EXPECT_EQ(rows_of(dataset), kClean) << top;
    EXPECT_THAT(dataset.table.origin.columns.names, ElementsAre("a", "b", "y")) << top;
  }
  for (const char* top : {"a b y\n", "# a b y\n", "Three word title\na b y\n"}) {
    EXPECT_THAT(dataset_of(top + std::string("1 2 3\n4 5 6\n")).table.origin.columns.names,
                ElementsAre("a", "b", "y"));
  }
  EXPECT_THAT(dataset_of(rows).table.origin.columns.names, IsEmpty());
}

TEST(Delimited, AnUnnamedFirstColumnNamesTheRows) {
  for (const char* text :
       {"\"\",a,y\nr1,5,1\nr2,7,0\n", "\ta\ty\n0\t5\t1\n1\t7\t0\n",
        "\"a\" \"y\"\n\"1\" 5 1\n\"2\" 7 0\n", "a,y\n1,5,1\n2,7,0\n", "   a  y\n0  5  1\n1  7  0\n",
        "Unnamed: 0,a,y,Unnamed: 3\n0,5,1,\n1,7,0,\n"}) {
    EXPECT_EQ(rows_of(text), (Rows{{5, 1}, {7, 0}})) << text;
  }
}

TEST(Delimited, OptionsChooseColumnsAndRows) {
  const std::string text = "Id,Note,y,a\n1,\"x, \"\"q\"\"\nz\",0,5\n2,5'11\",1,NA\n3,,1,7\n";
  EXPECT_EQ(rows_of(text, {.read = {.drop_missing = true}, .target = "Y", .drop = {"1", "Note"}}),
            (Rows{{5, 0}, {7, 1}}));
  EXPECT_THAT(refusal_of(text, {.drop = {"Note"}}), Mentions("line 4, column 4 (\"a\")"));
  EXPECT_EQ(rows_of("1,2,3\n4,5,6\n", {.drop = {"3"}}), (Rows{{1, 0}, {4, 1}}));
  EXPECT_EQ(rows_of("\"9\n8\r\n1,0\n", {.read = {.skip_rows = 2}}), (Rows{{1, 0}}));
  EXPECT_EQ(rows_of("2019,2020\n1,0\n", {.read = {.header = true}}), (Rows{{1, 0}}));
  EXPECT_EQ(rows_of("1,234\t0\n", {.read = {.decimal_mark = ','}}), (Rows{{1.234, 0}}));
  EXPECT_THAT(refusal_of(text, {.target = "z"}), Mentions("no column \"z\"", "\"Note\""));
  EXPECT_THAT(refusal_of("1,2\n", {.target = "3"}), Mentions("from 1 to 2"));
  EXPECT_THAT(refusal_of("a,a,y\n1,2,3\n", {.drop = {"a"}}), Mentions("both named"));
}

TEST(Delimited, FaultsNameTheirPlaceAndRemedy) {
  for (const char* gap : {"", "?", "NA", "NaN", "nan", "n/a", "\"\""}) {
    EXPECT_THAT(refusal_of(std::format("1,2,0\n\n3,{},1\n", gap)),
                Mentions("line 3, column 2", "--missing drop"));
    EXPECT_THAT(refusal_of(std::format("1,2,{}\n3,4,1\n", gap)), Mentions("line 1, column 3"));
  }
  EXPECT_THAT(refusal_of("a,b,y\n1,red,0\n2,tan,1\n"), Mentions("line 2, column 2", "--drop b"));
  EXPECT_THAT(refusal_of("1,x2,0\n3,4,1\n5,6,1\n"), Mentions("line 1, column 2", "text"));
  EXPECT_THAT(refusal_of("a,y\nx2,no\n3,yes\n4,no\n"), Mentions("line 2, column 1", "text"));
  EXPECT_THAT(refusal_of("a,b,y\nx,z,no\n1,2,no\n3,4,yes\n"), Mentions("line 2", "text"));
  EXPECT_THAT(refusal_of("a,b,y\nx\n1,2,no\n3,4,yes\n"), Mentions("line 2", "ragged"));
  EXPECT_THAT(refusal_of("1,2,0\n-inf,4,1\n"), Mentions("line 2, column 1", "infinite"));
  EXPECT_THAT(refusal_of("1,2,0\n1e999,4,1\n"), Mentions("line 2, column 1", "infinite"));
  EXPECT_THAT(refusal_of("1,2\n3,4,1\n5,6,1\n"), Mentions("line 1", "ragged"));
  EXPECT_THAT(refusal_of("1,2,0\n3,4,1,9\n5,6,1\n"), Mentions("line 2", "ragged"));
  EXPECT_THAT(refusal_of("1,2,0\n3,4,1\n5,"), Mentions("line 3", "cut off"));
  EXPECT_THAT(refusal_of("1,2,0\n3,4,\"ye"), Mentions("line 2", "never closed"));
  EXPECT_THAT(refusal_of("a,b,c,y\n1,2,0\n3,4,1\n"), Mentions("4 names", "3 cells"));
  EXPECT_THAT(refusal_of("1,234\t0\n5\t1\n"), Mentions("thousands", "--decimal comma"));
  EXPECT_THAT(refusal_of("1,5;0\n1.234;1\n"), Mentions("line 2", "decimal commas"));
  EXPECT_THAT(refusal_of(std::string("\xFF\xFE\x31\0,\0", 6)), Mentions("UTF-16", "UTF-8"));
  EXPECT_THAT(refusal_of(std::string("1\0,\0", 4)), Mentions("UTF-16"));
  EXPECT_THAT(refusal_of(""), Mentions("is empty"));
  EXPECT_THAT(refusal_of("a,b,y\n"), Mentions("no rows"));
  EXPECT_THAT(refusal_of("1\n2\n"), Mentions("no column to learn from"));
  EXPECT_THAT(message_of([] { dataset_of<float>("1e300,0\n"); }), Mentions("too large for float"));
}

TEST(Delimited, APointThatMayGroupThousandsIsNotGuessedAt) {
  EXPECT_THAT(refusal_of("80;0\n1.200;1\n"), Mentions("line 2", "--decimal point"));
  EXPECT_THAT(refusal_of("1,5\t80\t0\n2\t1.200\t1\n", {.drop = {"1"}}), Mentions("thousands"));
  EXPECT_EQ(rows_of("1.200;0\n0.5;1\n"), (Rows{{1.2, 0}, {0.5, 1}}));
  EXPECT_EQ(rows_of("1.200;0\n", {.read = {.decimal_mark = '.'}}), (Rows{{1.2, 0}}));
}

TEST(Delimited, ARowOfTotalsIsNoData) {
  const std::string rows = "id,a,b,y\nA,1.5,20,3\nB,2,30,4\nC,2.5,25,6\nD,1,40,5\n";
  for (const char* totals : {"Total,7,115,18\n", ",,,\n,7,115,18\n", "Summe,7,28.75,18\n"}) {
    EXPECT_THAT(refusal_of(rows + totals, {.drop = {"id"}}), Mentions("last row", "totals"));
  }
  EXPECT_EQ(rows_of(rows + "E,8,120,18\n", {.drop = {"id"}}).size(), 5);
  EXPECT_EQ(rows_of("0,0,0\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n").size(), 5);
}

TEST(Delimited, AFirstRowOfPlaceholdersIsNoRowOfUnits) {
  for (const char* first : {"A,-,-,-", "A,tbd,tbd,tbd", ",#REF!,#REF!,#REF!", ",1 kg,2 m,3 s"}) {
    EXPECT_THAT(
        refusal_of(std::format("id,a,b,y\n{}\nB,1,2,3\nC,4,5,6\n", first), {.drop = {"id"}}),
        Mentions("line 2", "is text"));
  }
  EXPECT_EQ(rows_of("id,a,b,y\n,kg,1/s,-\nB,1,2,3\nC,4,5,6\n", {.drop = {"id"}}).size(), 2);
}

TEST(Delimited, LinesAreCountedAcrossBlocksAndThreads) {
  std::string text = "a;note;y\r\n";
  for (int row = 0; row < 20'000; ++row) text += std::format("{};\"x\r\ny\";{}\r\n", row, row % 2);
  const data::DataOptions options{.read = {.block_bytes = 40'000}, .drop = {"note"}};
  const Rows rows = rows_of(text + "0,25;;1\r\n", options);
  ASSERT_EQ(rows.size(), 20'001);
  for (int row = 0; row < 20'000; ++row) ASSERT_THAT(rows[row], ElementsAre(row, row % 2));
  EXPECT_EQ(rows.back()[0], 0.25);
  EXPECT_THAT(refusal_of(text + "?;;1\r\n", options), Mentions("line 40002, column 1"));
}

TEST(Delimited, AnyTableReadsBackExactlyInBlocksOfAnySize) {
  EXPECT_TRUE(holds([] {
    const auto columns = *rc::gen::inRange<std::size_t>(2, 7);
    const auto finite = rc::gen::suchThat<double>([](double x) { return std::isfinite(x); });
    Rows rows = *rc::gen::container<Rows>(*rc::gen::inRange<std::size_t>(3, 30),
                                          rc::gen::container<std::vector<double>>(columns, finite));
    const std::string separator = *rc::gen::element<std::string>(",", ";", "\t", "  ", ", ");
    const std::string line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r", "\n\n");
    std::string text;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[row].back() = static_cast<double>(row);
      text += std::format("{}{}",
                          join(rows[row] | std::views::transform(format_number<double>), separator),
                          line_end);
    }
    if (separator == ";") std::ranges::replace(text, '.', ',');
    const auto block_bytes = *rc::gen::inRange<std::size_t>(1, 200);
    RC_ASSERT(rows_of(text, {.read = {.block_bytes = block_bytes}}) == rows);
  }));
}

}  // namespace
}  // namespace gradus::testing
