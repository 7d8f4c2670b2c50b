#include "report/comparison_views.hpp"

#include <gmock/gmock.h>

namespace gradus::report {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using track::Verdict;

track::Comparison sample_comparison() {
  return {.old_side = {"main"},
          .new_side = {"<new>"},
          .seconds = 3,
          .benchmarks = {
              {.name = "a|<b>", .verdict = Verdict::failed, .note = "\x1b[2J <i>"},
              {"sort", Verdict::slower, track::Estimate{1.05, 1.03, 1.06}, 100, 105, 14},
              {.name = "gone", .verdict = Verdict::removed},
              {"copy", Verdict::same, track::Estimate{1, 0.99, 1.01}, 2e3, 2e3, 130},
          }};
}

}  // namespace

TEST(ComparisonViews, TheTableLinesUp) {
  EXPECT_EQ(comparison_table(sample_comparison(), false),
            R"(Failed: 1 failed, 1 slower, of 4 benchmarks.
Geometric mean +2.5% over 2 benchmarks. Worst change still possible: +6.0%, in sort.

verdict  change        interval     old     new  pairs  benchmark
failed                                                  a|<b> (\x1b[2J <i>)
slower    +5.0%  +3.0% to +6.0%  100 ns  105 ns     14  sort
removed                                                 gone
same      +0.0%  -1.0% to +1.0%    2 us    2 us    130  copy

Failed: 1 failed, 1 slower, 1 removed, 1 same. Threshold 2% of wall-clock time; 95% intervals; at most 1% risk of any false change; 3.0 s.
)");
  EXPECT_THAT(comparison_table(sample_comparison(), true), HasSubstr("\x1b[31mslower"));
}

TEST(ComparisonViews, MarkdownKeepsNamesAsTextAndFitsAComment) {
  track::Comparison comparison = sample_comparison();
  comparison.benchmarks.resize(5000, comparison.benchmarks.back());
  const std::string markdown = comparison_markdown(comparison);
  EXPECT_THAT(markdown, HasSubstr("| `a\\|<b>` | **failed** `\\x1b[2J <i>` |"));
  EXPECT_THAT(markdown, HasSubstr("`<new>` against `main`"));
  EXPECT_THAT(markdown, HasSubstr("more are in the JSON"));
  EXPECT_LT(markdown.size(), 65'536);
}

TEST(ComparisonViews, MarkdownFitsACommentWhateverFails) {
  track::Comparison comparison = sample_comparison();
  const std::string huge(100'000, '`');
  comparison.old_side.label = huge;
  comparison.notices = {huge};
  for (const Verdict verdict : {Verdict::slower, Verdict::failed, Verdict::inconclusive}) {
    comparison.benchmarks.assign(
        200, {.name = huge, .verdict = verdict, .note = std::string(999, '\1'), .undecided = true});
    const std::string markdown = comparison_markdown(comparison);
    EXPECT_LT(markdown.size(), 65'536);
    EXPECT_THAT(markdown, ::testing::EndsWith("</details>\n"));
  }
}

TEST(ComparisonViews, EachOpensWithTheOutcomeTheMeanAndTheWorstCase) {
  track::Comparison comparison = sample_comparison();
  comparison.tolerance_percent = 10;
  comparison.benchmarks = {comparison.benchmarks.back()};
  const std::string markdown = comparison_markdown(comparison);
  EXPECT_EQ(
      markdown.substr(0, markdown.find("<details>")),
      "### Passed: every benchmark is under the tolerance of 10%, and none was shown to be "
      "slower.\n\n"
      "Geometric mean +0.0% over 1 benchmark. Worst change still possible: +1.0%, in `copy`.\n\n");
  EXPECT_THAT(comparison_json(comparison), ::testing::StartsWith(R"({
  "outcome" : "passed",
  "geometric_mean" : 1.0,
  "worst_possible" : 1.01,)"));
  comparison.benchmarks.push_back({.name = "noisy", .undecided = true});
  EXPECT_THAT(comparison_junit(comparison),
              ::testing::AllOf(HasSubstr(R"(errors="1")"), HasSubstr(R"(value="Undecided: )"),
                               HasSubstr("still possible: any, in noisy")));
}

TEST(ComparisonViews, JUnitFailsWhatTheGateFails) {
  track::Comparison comparison = sample_comparison();
  EXPECT_THAT(comparison_junit(comparison),
              HasSubstr(R"(tests="4" failures="2" errors="0" skipped="1")"));
  EXPECT_THAT(comparison_junit(comparison), Not(HasSubstr("<b>")));
  comparison.strict = true;
  EXPECT_THAT(comparison_junit(comparison), HasSubstr(R"(failures="3" errors="0" skipped="0")"));
}

}  // namespace gradus::report
