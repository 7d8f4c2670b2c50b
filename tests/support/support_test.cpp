#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "helpers/scratch.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace gradus {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Files, ReplacingKeepsLinksAndPermissionsAndLeavesNoDraft) {
  const testing::Scratch scratch;
  fs::permissions(scratch.write("file", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("file", scratch / "link");
  write_atomically(scratch / "link", "new");
  EXPECT_EQ(scratch.read("file"), "new");
  EXPECT_EQ(fs::status(scratch / "file").permissions() & fs::perms::others_all, fs::perms::none);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

TEST(Files, ErrorsNameTheCause) {
  EXPECT_THAT([] { write_atomically("/dev/full", "text"); },
              ThrowsMessage<std::exception>(HasSubstr("No space left")));
  EXPECT_THAT([] { read_file("/dev/zero", 1 << 20); },
              ThrowsMessage<std::exception>(HasSubstr("limit of 1 MiB")));
}

TEST(Json, DoublesReadBackBitForBit) {
  for (const double value : {0.1, 1.0 / 3, 1e-300, -1.7976931348623157e308}) {
    EXPECT_EQ(parse_json(to_json_text(value), "text").asDouble(), value);
  }
  EXPECT_TRUE(std::isnan(parse_json("[NaN]", "text")[0].asDouble()));
}

TEST(Json, BadTextIsRefusedWithItsSourceAndCause) {
  const auto refusal = [](const std::string& text, const char* message) {
    EXPECT_THAT([&] { parse_json(text, "a.json"); },
                ThrowsMessage<std::exception>(HasSubstr(message)));
  };
  refusal(" \n", "a.json is empty");
  refusal("{\"a\": [1,", "a.json is cut off");
  refusal(std::string(100000, '['), "a.json is nested");
}

}  // namespace
}  // namespace gradus
