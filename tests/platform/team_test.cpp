#include "platform/team.hpp"

#include <gmock/gmock.h>

#include <thread>
#include <vector>

namespace gradus::platform {
namespace {

std::size_t members_of(const Team& team) {
  return team.run([](Member) {});
}

TEST(Team, EachMemberWorksOnceAlsoBesideALargerTeam) {
  const Team larger(5, 1);
  const Team team(3, 1);
  std::vector<int> calls(5);
  EXPECT_EQ(team.run([&](Member member) { calls[member.index] += int(member.team_size); }), 3);
  EXPECT_THAT(calls, ::testing::ElementsAre(3, 3, 3, 0, 0));
}

// A member that sleeps is one that another program has kept from its core.
TEST(Team, GivesWayAfterAStallUnlessItsSizeWasAskedFor) {
  using std::chrono::milliseconds;
  const Team by_default(0, 2);
  const Team asked_for(2, 1);
  const auto until_it_has_threads = [&](auto work) {
    while (by_default.run(work) == 1) std::this_thread::sleep_for(milliseconds(10));
  };
  until_it_has_threads(
      [](Member member) { std::this_thread::sleep_for(milliseconds(200 * member.index)); });
  EXPECT_EQ(members_of(by_default), 1);
  EXPECT_EQ(members_of(asked_for), 2);
  until_it_has_threads([](Member) {});  // It comes back.
}

}  // namespace
}  // namespace gradus::platform
