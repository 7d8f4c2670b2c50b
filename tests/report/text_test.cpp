#include "report/text.hpp"

#include <gtest/gtest.h>

namespace gradus::report {

TEST(Text, SpellsOutControlCharactersAndStrayBytes) {
  EXPECT_EQ(printable("größe/\x1b[31m\n\xff\xc3"), "größe/\\x1b[31m\\x0a\\xff\\xc3");
  EXPECT_EQ(printable(std::string_view("a\0b", 3)), "a\\x00b");
}

TEST(Text, StrayBytesDoNotSpoilTheRest) { EXPECT_EQ(valid_utf8("gr\xf6ße\n"), "gr\uFFFDße\n"); }

TEST(Text, MarkupStaysText) {
  EXPECT_EQ(markdown_code("a|b<i>"), "`a\\|b<i>`");
  EXPECT_EQ(markdown_code("`a``"), "``` `a`` ```");
  EXPECT_EQ(xml_text("<a b=\"&\">"), "&#60;a b=&#34;&#38;&#34;&#62;");
}

TEST(Text, NumbersAreShort) {
  EXPECT_EQ(format_nanoseconds(999.7), "1 us");
  EXPECT_EQ(format_nanoseconds(12'345'678), "12.3 ms");
}

}  // namespace gradus::report
