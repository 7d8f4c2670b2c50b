#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <memory>

#include "cli/commands.hpp"
#include "cli/paired_flags.hpp"
#include "report/comparison_summary.hpp"
#include "report/comparison_views.hpp"
#include "support/display.hpp"
#include "support/files.hpp"
#include "support/output.hpp"
#include "support/process.hpp"
#include "track/gate/result_files.hpp"

namespace gradus::cli {
namespace {

struct CompareView {
  const char* flag;
  const char* help;
  std::string (*render)(const track::Comparison&);
  bool printed = false;
  std::string file;
};

struct CompareFlags : PairedFlags {
  std::string shard = "1/1";
  bool ignore_hardware = false;
  std::string pairs_file;
  std::string pair_lines;
  std::array<CompareView, 3> views = {
      {{"--json", "JSON", report::comparison_json},
       {"--markdown", "Markdown for a pull request", report::comparison_markdown},
       {"--junit", "JUnit XML", report::comparison_junit}}};
};

// By content, because result files are often marked executable after a copy.
bool is_program(const std::string& path) {
  if (!std::filesystem::exists(path)) {
    fail("{} does not exist (to compare git revisions, give --build and --program)", path);
  }
  return track::is_elf_file(path) || first_bytes(path, 2) == "#!";
}

track::Comparison compare_revisions(const CompareFlags& flags) {
  track::Builder builder = flags.builder();
  const track::Side old_side = builder.resolve(flags.first);
  const track::Build after = flags.second.empty() ? builder.build_working_tree()
                                                  : builder.build(builder.resolve(flags.second));
  const track::Build before = builder.build(old_side);
  track::Comparison comparison = track::compare_programs(
      {program_of(before, flags.arguments), program_of(after, flags.arguments)}, flags.options);
  comparison.old_side = before.side;
  comparison.new_side = after.side;
  return comparison;
}

track::Comparison compare_sides(CompareFlags& flags, bool threshold_given) {
  if (!flags.recipe.command.empty()) {
    catch_interrupts();
    return compare_revisions(flags);
  }
  const bool programs = is_program(flags.first);
  if (flags.second.empty()) fail("NEW is missing: only a git revision can stand alone");
  if (programs != is_program(flags.second)) {
    fail("{} is a program and {} is not: give two programs or two result files",
         programs ? flags.first : flags.second, programs ? flags.second : flags.first);
  }
  if (programs) {
    catch_interrupts();
    return track::compare_programs({{{flags.first, flags.first, flags.arguments},
                                     {flags.second, flags.second, flags.arguments}}},
                                   flags.options);
  }
  if (!flags.arguments.empty()) {
    fail("'{}' cannot be passed on to result files", flags.arguments[0]);
  }
  if (!threshold_given) flags.options.threshold_percent = track::kUnpairedThresholdPercent;
  return compare_files(flags.first, flags.second, flags.options, flags.ignore_hardware);
}

// Before the minutes of measuring, not after them.
void check_outputs(const CompareFlags& flags) {
  int printed = 0;
  std::vector<NamedPath> outputs = {{"--pairs-out", flags.pairs_file}};
  for (const CompareView& view : flags.views) {
    if (view.printed && ++printed > 1) {
      fail("only one view can be printed: write this one to a file with {}-out", view.flag);
    }
    outputs.push_back({std::format("{}-out", view.flag), view.file});
  }
  std::vector<NamedPath> inputs = {{"the old side", flags.first}, {"the new side", flags.second}};
  if (!flags.recipe.command.empty()) inputs.clear();  // They are revisions.
  prepare_outputs(outputs, inputs);
}

void log_pairs(CompareFlags& flags) {
  flags.options.on_pair = [&flags, show_progress = flags.options.on_pair](const auto& event) {
    show_progress(event);
    flags.pair_lines += report::pair_lines(event);
  };
}

void show_comparison(const CompareFlags& flags, const track::Comparison& comparison) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool colour = isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  std::string text = report::comparison_table(comparison, colour);
  for (const CompareView& view : flags.views) {
    if (view.printed) text = view.render(comparison);
  }
  ProgressLine::erase();
  print_to(stdout, "{}", text);
  std::fflush(stdout);
  for (const CompareView& view : flags.views) {
    if (!view.file.empty()) write_output(view.file, view.render(comparison));
  }
  if (!flags.pairs_file.empty()) write_output(flags.pairs_file, flags.pair_lines);
  for (const std::string& notice : comparison.notices) announce(notice);
  // Exit status 2 comes with its cause on standard error, whichever view was printed.
  const report::Summary summary = report::summarise(comparison, printable);
  const bool in_sight =
      isatty(STDOUT_FILENO) != 0 && std::ranges::none_of(flags.views, &CompareView::printed);
  if (comparison.outcome() == track::Outcome::undecided && !in_sight) announce(summary.outcome);
  if (!summary.advice.empty()) announce(summary.advice);
}

}  // namespace

void add_compare(CLI::App& app, ExitStatus& status) {
  const auto flags = std::make_shared<CompareFlags>();
  CLI::App* command = app.add_subcommand(
      "compare", "Compare two Google Benchmark programs, git revisions or result files");
  command->add_option("OLD", flags->first, "A program, a result file or, with --build, a revision")
      ->required();
  command->add_option("NEW", flags->second, "Likewise; with --build, the working tree if left out");
  flags->add_to(*command);
  command->add_flag("--strict", flags->options.strict, "Also fail on inconclusive and removed");
  command->add_option("--shard", flags->shard, "Compare only one part of the suite")
      ->type_name("I/N");
  command->add_flag("--ignore-hardware", flags->ignore_hardware,
                    "Compare result files from different hardware");
  for (CompareView& view : flags->views) {
    command->add_flag(view.flag, view.printed, std::format("Print {}", view.help));
    command->add_option(std::format("{}-out", view.flag), view.file, "Write that to a file")
        ->type_name("FILE");
  }
  command->add_option("--pairs-out", flags->pairs_file, "Write the times of every pair to a file")
      ->type_name("FILE");
  command->footer(R"(Examples:
  gradus compare old/bench new/bench --filter sort
  gradus compare main --build 'cmake -B out && cmake --build out' --program out/bench
  gradus compare before.json after.json

Result files have a default threshold of 50%.
Exit status: 0 if every benchmark was shown to be under the tolerance, 1 if one is slower or
failed, 2 if that could not be decided or the job could not be done.)");
  command->callback([flags, command, &status] {
    flags->finish();
    flags->options.shard = parse_shard(flags->shard);
    check_outputs(*flags);
    if (!flags->pairs_file.empty()) log_pairs(*flags);
    const track::Comparison comparison = compare_sides(*flags, command->count("--threshold") > 0);
    show_comparison(*flags, comparison);
    if (comparison.outcome() == track::Outcome::failed) status = kFinding;
    if (comparison.outcome() == track::Outcome::undecided) status = kCouldNotRun;
  });
}

}  // namespace gradus::cli
