#include "cli/paired_flags.hpp"

#include <cmath>
#include <cstdio>
#include <format>

#include "support/display.hpp"
#include "support/error.hpp"
#include "support/output.hpp"

namespace gradus::cli {

void PairedFlags::add_to(CLI::App& command) {
  command.add_option("arguments", arguments, "After --: passed on to the benchmark program");
  command.add_option("--threshold", options.threshold_percent, "The change that matters (2)")
      ->type_name("PERCENT");
  command
      .add_option("--tolerance", options.given_tolerance_percent,
                  "To pass, every benchmark must be shown to be under this (10)")
      ->type_name("PERCENT");
  command
      .add_option("--budget", options.budget,
                  "The most time for a comparison, builds aside (it follows from the suite)")
      ->type_name("SECONDS");
  command.add_option("--filter", options.filter, "Part of a name, or a regular expression");
  command.add_flag_callback(
      "--cpu-time", [this] { options.clock = track::Clock::cpu; },
      "Compare CPU time, not wall-clock time");
  command.add_option("--timeout", options.timeout, "This long without a result is a hang")
      ->type_name("SECONDS");
  CLI::Option* build = command.add_option(
      "--build", recipe.command, "A shell command that builds a checkout of a git revision");
  CLI::Option* program = command.add_option(
      "--program", recipe.program, "The benchmark that it builds, from the top of the checkout");
  build->needs(program);
  program->needs(build);
  command.add_option("--repo", repository, "The git repository (the current one)")->needs(build);
  command.add_option("--cache", recipe.cache, "Where builds are kept (~/.cache/gradus)")
      ->needs(build);
}

void PairedFlags::finish() {
  const auto is_positive = [](double value) { return std::isfinite(value) && value > 0; };
  if (!is_positive(options.threshold_percent) && options.threshold_percent != 0) {
    fail("--threshold must be a percentage, such as 2");
  }
  if (!is_positive(options.tolerance_percent()))
    fail("--tolerance must be a positive percentage, such as 10");
  if (!is_positive(options.budget.value_or(1)))
    fail("--budget must be a positive number of seconds");
  if (!is_positive(options.timeout.value_or(1))) {
    fail("--timeout must be a positive number of seconds");
  }
  // The parser hands the first word after "--" to a revision that was left out.
  if (second.starts_with('-')) {
    arguments.insert(arguments.begin(), std::exchange(second, ""));
  }
  options.on_pair = [line = ProgressLine(true)](const track::PairEvent& event) mutable {
    const track::Progress& progress = event.progress;
    line.show(std::format("{} of {} benchmarks decided after {:.0f} s (budget {:g} s)",
                          progress.decided, progress.benchmarks, progress.seconds,
                          progress.budget));
  };
}

track::Builder PairedFlags::builder() const {
  const std::optional<track::Repository> found = track::Repository::containing(repository);
  if (!found) {
    fail("git finds no repository at {}", std::filesystem::weakly_canonical(repository).string());
  }
  return {*found, recipe, announce};
}

void announce(const std::string& message) {
  ProgressLine::erase();
  print_to(stderr, "{}\n", printable(message));
}

}  // namespace gradus::cli
