#include <gmock/gmock.h>

#include <format>

#include "helpers/git_shell.hpp"
#include "helpers/subject.hpp"

namespace gradus::testing {

using ::testing::HasSubstr;

// A repository whose build turns the file "source" into the program "bench".
class Revisions : public GitShell {
 protected:
  Revisions() { sh("git init -q repo"); }

  std::string shell(const std::string& script) const { return sh("cd repo\n" + script); }

  void edit(double microseconds) const {
    scratch.write("repo/source", subject_script(std::format("run {} work", microseconds)));
  }

  // A time of 0 does not build.
  std::string commit(double microseconds) {
    edit(microseconds);
    return shell(
        std::format("git add -A; git commit -q --allow-empty -m 'Step {}'\n"
                    "git rev-parse HEAD",
                    ++commits));
  }

  Outcome gradus(std::vector<std::string> words, const std::string& first_step = "true") const {
    const std::string build =
        std::format("echo >> {} && {} && ! grep 'run 0 ' source && install source bench",
                    shell_quoted(scratch / "builds"), first_step);
    words.insert(words.begin() + 1, {"--repo", scratch / "repo", "--cache", scratch / "cache",
                                     "--build", build, "--program", "bench", "--json"});
    return run_program("gradus", words);
  }

  std::size_t builds() const { return scratch.read("builds").size(); }
  std::string every_file() const { return shell("find . -type f | sort | xargs cksum"); }
  std::ptrdiff_t cached() const { return std::stoi(sh("ls cache | wc -l")); }

  int commits = 0;
};

TEST_F(Revisions, BuildsOnceAndLeavesTheRepositoryAlone) {
  const std::string before = commit(100);
  const std::string after = commit(110);
  const std::string files = every_file();
  const Outcome outcome = gradus({"compare", "HEAD~", "main"});
  EXPECT_EQ(verdicts_of(outcome)["work"], "slower");
  EXPECT_EQ(parse_json(outcome.out, "")["old"]["commit"], before);
  EXPECT_EQ(parse_json(outcome.out, "")["new"]["commit"], after);
  EXPECT_EQ(verdicts_of(gradus({"compare", "main", "--", "--benchmark_filter=w"}))["work"], "same");
  EXPECT_EQ(builds(), 2);
  EXPECT_EQ(every_file(), files);
}

TEST_F(Revisions, TheUncommittedTreeCanBeOneSide) {
  scratch.write("repo/deleted", "");
  commit(100);
  shell("rm deleted; touch untracked; mkdir out; touch out/CMakeCache.txt");
  const std::string check = "(git diff --quiet || test -e untracked -a ! -e deleted -a ! -e out)";
  edit(110);
  const std::string files = every_file();
  const Outcome outcome = gradus({"compare", "main"}, check);
  EXPECT_EQ(verdicts_of(outcome)["work"], "slower");
  EXPECT_TRUE(parse_json(outcome.out, "")["new"]["uncommitted"].asBool());
  EXPECT_EQ(every_file(), files);
  edit(80);
  EXPECT_EQ(verdicts_of(gradus({"compare", "main"}, check))["work"], "faster");
  EXPECT_EQ(builds(), 3);
}

TEST_F(Revisions, ABuildSeesTagsAndSubmodulesEvenInAShallowClone) {
  commit(100);
  shell(R"(git init -q ../library; touch ../library/header; git -C ../library add .
           git -C ../library commit -qm Start
           git -c protocol.file.allow=always submodule -q add "$PWD/../library" library)");
  commit(100);
  shell(R"(git tag v1; cd ..; mv repo origin
           git -c protocol.file.allow=always clone -q --depth 1 --recursive "file://$PWD/origin" repo)");
  edit(110);
  const std::string check =
      "test -e library/header && git -C library log | grep Start && git describe --tags | grep v1";
  EXPECT_EQ(verdicts_of(gradus({"compare", "HEAD"}, check))["work"], "slower");
}

TEST_F(Revisions, AnEditThatGitIsToldToOverlookCounts) {
  commit(100);
  for (const std::string flag : {"assume-unchanged", "skip-worktree"}) {
    edit(100);
    shell("git update-index --" + flag + " source");
    EXPECT_EQ(verdicts_of(gradus({"compare", "main"}))["work"], "same") << flag;
    edit(120);
    EXPECT_EQ(verdicts_of(gradus({"compare", "main"}))["work"], "slower") << flag;
    shell("git update-index --no-" + flag + " source");
  }
}

TEST_F(Revisions, BothSidesOfASparseCheckoutAreWhole) {
  scratch.write("repo/data/table", "rows");
  commit(100);
  shell("git sparse-checkout set --sparse-index other; test ! -e data");
  edit(110);
  const std::string files = every_file();
  EXPECT_EQ(verdicts_of(gradus({"compare", "main"}, "grep rows data/table"))["work"], "slower");
  EXPECT_EQ(every_file(), files);
}

TEST_F(Revisions, ReferencesMayBeInAReftable) {
  if (attempt("rm -rf repo; git init -q --ref-format=reftable repo").status != 0) {
    GTEST_SKIP() << "it needs git 2.45";
  }
  commit(100);
  shell("git tag v1");
  edit(110);
  EXPECT_EQ(attempt(R"(cd repo; GIT_DEFAULT_REF_FORMAT=reftable gradus compare v1 --program bench \
                       --build 'git describe --tags | grep v1 && install source bench')")
                .status,
            1);
}

TEST_F(Revisions, AFailedBuildIsShownAndNotKept) {
  commit(100);
  commit(0);
  const Outcome outcome = gradus({"compare", "HEAD~", "HEAD"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("run 0 work"));
  EXPECT_EQ(cached(), 0);
  EXPECT_THAT(gradus({"compare", "nowhere"}).err, HasSubstr("'nowhere' is not a revision"));
}

TEST_F(Revisions, TheExamplesInTheDocsRun) {
  scratch.write("repo/Makefile", "bench: source\n\tinstall source bench\n");
  commit(100);
  shell("git tag v1.0; mkdir ../old ../new; install source ../old/bench");
  commit(110);
  shell("install source ../new/bench");
  const Outcome outcome = attempt("cd repo; set +e; page='" GRADUS_SOURCE_DIR R"sh(/docs/compare.md'
      sed -n '/^```sh/,/^```$/{/^```/!p}' "$page" | while read -r example; do
        eval "$example" >/dev/null; printf %s $?
      done)sh");
  EXPECT_EQ(outcome.out, "1110001") << outcome.err;
}

TEST_F(Revisions, BisectFindsTheCommitPastOneThatDoesNotBuild) {
  const std::string good = commit(100);
  std::vector<std::string> ids;
  for (int i = 1; i <= 32; ++i) ids.push_back(commit(i == 16 ? 0 : i < 21 ? 100 : 105));
  const std::string files = every_file();
  const Outcome outcome = gradus({"bisect", good});
  const Json::Value json = parse_json(outcome.out, outcome.err);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json["commit"], ids[20]);
  EXPECT_NEAR(json["ratio"].asDouble(), 1.05, 1e-6);
  EXPECT_EQ(json["skipped"][0]["commit"], ids[15]);
  EXPECT_EQ(every_file(), files);
  EXPECT_EQ(gradus({"compare", ids[0], ids[1]}).status, 0);
  EXPECT_GT(builds(), 9);
  EXPECT_EQ(cached(), 8);
}

TEST_F(Revisions, BisectLooksInsideAMergedBranch) {
  const std::string good = commit(100);
  shell("git checkout -qb side");
  const std::string culprit = commit(110);
  commit(110);
  shell("git checkout -q main; touch other");
  commit(100);
  shell("git merge -q --no-edit side");
  EXPECT_EQ(parse_json(gradus({"bisect", good}).out, "")["commit"], culprit);
}

TEST_F(Revisions, BisectSaysWhenItCannotDecide) {
  const std::string good = commit(100);
  commit(0);
  const std::string slow = commit(110);
  const Outcome hidden = gradus({"bisect", good});
  EXPECT_EQ(hidden.status, 2);
  EXPECT_EQ(parse_json(hidden.out, "")["suspects"].size(), 2);

  for (const double time : {111.0, 112.0, 113.0, 114.0}) commit(time);
  const Outcome gradual = gradus({"bisect", slow});
  EXPECT_EQ(gradual.status, 2);
  EXPECT_THAT(gradual.out, HasSubstr("spread over several"));

  EXPECT_EQ(gradus({"bisect", "HEAD~"}).status, 0);
  EXPECT_THAT(gradus({"bisect", "HEAD", good}).err, HasSubstr("is not an ancestor"));
}

}  // namespace gradus::testing
