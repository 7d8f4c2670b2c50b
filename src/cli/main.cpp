#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "support/output.hpp"
#include "track/vcs/link_record.hpp"

namespace {

int run(int argc, char** argv) {
  using namespace gradus::cli;
  if (argc > 2 && argv[1] == gradus::track::kAsLinker) {
    return gradus::track::act_as_linker({argv + 2, argv + argc});
  }
  CLI::App app("Trains a perceptron, and tracks the speed of any Google Benchmark program.",
               "gradus");
  app.set_version_flag("--version", GRADUS_VERSION);
  app.require_subcommand(1);
  gradus::ExitStatus status = gradus::kFine;
  add_train(app, status);
  add_predict(app, status);
  add_compare(app, status);
  add_bisect(app, status);
  add_record(app, status);
  add_history(app, status);
  add_report(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? gradus::kFine : gradus::kCouldNotRun;
  }
  gradus::finish_standard_output();
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gradus: %s\n", error.what());
    return gradus::kCouldNotRun;
  }
}
