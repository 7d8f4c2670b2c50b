#include <gtest/gtest.h>

#include "helpers/programs.hpp"

namespace gradus::testing {

TEST(Usage, AnUnknownSubcommandCannotDoTheJob) {
  EXPECT_EQ(run_program("gradus", {"no-such-subcommand"}).status, 2);
}

}  // namespace gradus::testing
