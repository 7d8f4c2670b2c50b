#include "track/gate/bisect.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/paired_flags.hpp"
#include "report/comparison_views.hpp"
#include "support/display.hpp"
#include "support/json.hpp"
#include "support/output.hpp"
#include "support/process.hpp"

namespace gradus::cli {

void add_bisect(CLI::App& app, ExitStatus& status) {
  const auto flags = std::make_shared<PairedFlags>();
  CLI::App* command = app.add_subcommand("bisect", "Find the commit that slowed a benchmark");
  command->add_option("GOOD", flags->first, "A revision where it is fast")->required();
  command->add_option("BAD", flags->second, "A later one where it is slow (HEAD)");
  flags->add_to(*command);
  command->get_option("--build")->required();
  command->add_flag("--json")->description("Print JSON");
  command->footer(R"(Example:
  gradus bisect v1.2 main --filter sort --build 'make bench' --program bench

Exit status: 1 if it found the commit, 0 if nothing is slower, 2 if it cannot decide.)");
  command->callback([flags, command, &status] {
    using Outcome = track::Bisection::Outcome;
    flags->finish();
    outlast_closed_pipes();
    catch_interrupts();
    track::Builder builder = flags->builder();
    const track::Bisection bisection =
        track::bisect(builder, flags->first, flags->second.empty() ? "HEAD" : flags->second,
                      flags->arguments, flags->options, announce);
    ProgressLine::erase();
    print_to(stdout, "{}",
             command->count("--json") > 0 ? valid_utf8(to_json_text(to_json(bisection)))
                                          : report::bisection_text(bisection));
    if (bisection.outcome == Outcome::found) status = kFinding;
    if (bisection.outcome == Outcome::undecided) status = kCouldNotRun;
  });
}

}  // namespace gradus::cli
