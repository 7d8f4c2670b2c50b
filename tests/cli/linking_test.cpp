// Shared libraries and code layouts, with programs that are really compiled and linked.
#include <gmock/gmock.h>

#include <format>

#include "helpers/git_shell.hpp"
#include "helpers/subject.hpp"

namespace gradus::testing {

using ::testing::HasSubstr;

class Linking : public GitShell {
 protected:
  // It speaks Google Benchmark's command line, and reports the time that `cost` returns.
  void SetUp() override {
    scratch.write("repo/main.c", R"(
      #include <stdio.h>
      #include <string.h>
      int cost(void);
      int main(int count, char** words) {
        for (int i = 1; i < count; ++i) {
          if (strncmp(words[i], "--benchmark_out=", 16) != 0) continue;
          return 0 > fprintf(fopen(words[i] + 16, "w"), "{\"benchmarks\": [{\"name\": \"work\","
                             "\"real_time\": %d, \"cpu_time\": %d}]}", cost(), cost());
        }
        if (count == 3) puts("work");
      })");
    sh("cd repo; git init -q");
  }

  // `place` is the address of the function within its page.
  void write_cost(const std::string& expression) const {
    scratch.write(
        "repo/cost.c",
        std::format("int cost(void) {{ long place = (long)cost % 4096; return {}; }}", expression));
  }

  Outcome compare_with_head(const std::string& build, const std::string& flags = "") const {
    return attempt(std::format("cd repo; gradus compare HEAD --json --program bench --build {} {}",
                               shell_quoted(build), flags));
  }
};

class LinkingBuilds : public Linking, public ::testing::WithParamInterface<const char*> {};

TEST_P(LinkingBuilds, ASlowdownThatOnlyOneAddressHasPassesWithANote) {
  // The first build finds where the function lies. Only that address is slow in the second.
  write_cost("1000 + (place == 4095 ? 150 : 0) + (place << 12)");
  sh(std::format("cp -r repo trial; cd trial; {}; ./bench --benchmark_out=../place", GetParam()));
  const int place =
      parse_json(scratch.read("place"), "")["benchmarks"][0]["cpu_time"].asInt() >> 12;
  write_cost("1000");
  sh("cd repo; git add .; git commit -qm Start");

  write_cost(std::format("1000 + (place == {} ? 150 : 0)", place));
  const Outcome moved = compare_with_head(GetParam());
  EXPECT_EQ(moved.status, 0) << moved.out << moved.err;
  EXPECT_THAT(moved.out, HasSubstr("+15.0% as built, but "));

  write_cost("1150");
  const Outcome slowed = compare_with_head(GetParam());
  EXPECT_EQ(slowed.status, 1);
  EXPECT_THAT(slowed.out, ::testing::ContainsRegex(R"(\+15.0% over [0-9]+ code layouts)"));
}

INSTANTIATE_TEST_SUITE_P(
    Ways, LinkingBuilds,
    ::testing::Values(
        "cc main.c cost.c -o bench",
        "cc  '-Dcost(...)=__attribute__((section(\".text.hot\"))) cost(__VA_ARGS__)' -c cost.c && "
        "cc main.c cost.o -o bench",
        "cc -c main.c cost.c && ar rc libcost.a cost.o && echo main.o -L. -lcost >inputs && "
        "cc @inputs -Wl,--gc-sections -o a.out && rm main.o inputs && strip a.out && mv a.out "
        "bench",
        "mkdir -p lib && cc -shared -fPIC cost.c -o lib/libcost.so && "
        "cc main.c -Llib -lcost '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib' -o bench",
        "cc -flto -fuse-ld=gold main.c cost.c -o bench"),
    [](const auto& way) { return std::to_string(way.index); });

TEST_F(Linking, CodeInAnAlignedSectionOfAnArchiveMovesWithinItsCacheLine) {
  const auto write_cost_after = [&](int bytes) {
    scratch.write("repo/cost.c", std::format(R"(__asm__(".text; .balign 64; .skip {}");
      int cost(void) {{ return (long)cost % 64 == 16 ? 1150 : 1000; }})",
                                             bytes));
  };
  write_cost_after(64);
  sh("cd repo; git add .; git commit -qm Start");
  write_cost_after(16);
  const Outcome moved = compare_with_head(
      "cc -c cost.c && ar rc cost.a cost.o && cc main.c cost.a -o bench", "--threshold 10");
  EXPECT_EQ(moved.status, 0) << moved.out << moved.err;
  EXPECT_THAT(moved.out, HasSubstr("+15.0% as built"));
}

TEST_F(Linking, TheMembersOfAnArchiveMoveApart) {
  scratch.write("repo/other.c", "void other(void) {}");
  write_cost("1000");
  sh("cd repo; git add .; git commit -qm Start");
  scratch.write("repo/cost.c", R"(void other(void);
      int cost(void) { return __builtin_labs((long)other - (long)cost) < 100 ? 1150 : 1000; })");
  const Outcome moved = compare_with_head(
      "cc -c cost.c other.c && ar rc both.a cost.o other.o && cc main.c both.a -o bench");
  EXPECT_EQ(moved.status, 0) << moved.out << moved.err;
  EXPECT_THAT(moved.out, HasSubstr("+15.0% as built"));
}

TEST_F(Linking, ABuildThatCannotBeLinkedAgainIsJudgedAsBuilt) {
  write_cost("1000");
  sh("cd repo; git add .; git commit -qm Start");
  write_cost("1150");
  const Outcome outcome = compare_with_head("env -u COMPILER_PATH cc main.c cost.c -o bench");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("could not be linked again"));
}

TEST_F(Linking, AProgramMayBeALinkWithTheNameOfItsNeighbour) {
  write_cost("1000");
  sh("cd repo; cc main.c cost.c -o kept; mkdir ../pinned; ln -s ../repo/kept ../pinned/bench");
  write_cost("3000");
  sh("cd repo; cc main.c cost.c -o bench");
  EXPECT_EQ(verdicts_of(attempt("gradus compare pinned/bench repo/bench --json"))["work"],
            "slower");
}

TEST_F(Linking, ALibraryThatBothSidesLoadIsNamedAndMustNotBeNewerThanEither) {
  const std::string build_library = "cc -shared -fPIC cost.c -o libcost.so\n";
  write_cost("1000");
  sh("cd repo; " + build_library + R"(cc main.c -L. -lcost '-Wl,-rpath,$ORIGIN' -o bench
                                     touch -d '1 minute ago' bench libcost.so; cp -p bench pinned)");
  const Outcome unchanged = attempt("cd repo; gradus compare ./pinned ./bench");
  EXPECT_EQ(unchanged.status, 0);
  EXPECT_THAT(unchanged.err, HasSubstr("Both sides load the same libcost.so"));

  sh("cp -rp repo kept");
  write_cost("3000");
  const Outcome rebuilt = attempt("cd repo; " + build_library + "gradus compare ./pinned ./bench");
  EXPECT_EQ(rebuilt.status, 2);
  EXPECT_THAT(rebuilt.err, HasSubstr("repo/libcost.so, which is newer than ./pinned"));
  EXPECT_EQ(verdicts_of(attempt("gradus compare kept/bench repo/bench --json"))["work"], "slower");
}

}  // namespace gradus::testing
