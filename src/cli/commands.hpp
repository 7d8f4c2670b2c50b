#pragma once

#include <CLI/App.hpp>

#include "support/error.hpp"

// Each function adds one subcommand, whose callback leaves its outcome in `status`.
namespace gradus::cli {

void add_train(CLI::App& app, ExitStatus& status);
void add_predict(CLI::App& app, ExitStatus& status);
void add_compare(CLI::App& app, ExitStatus& status);
void add_bisect(CLI::App& app, ExitStatus& status);
void add_record(CLI::App& app, ExitStatus& status);
void add_history(CLI::App& app, ExitStatus& status);
void add_report(CLI::App& app, ExitStatus& status);

}  // namespace gradus::cli
