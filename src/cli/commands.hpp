#pragma once

#include <CLI/App.hpp>

#include "support/error.hpp"

// Each function adds one subcommand, whose callback leaves its outcome in `status`.
namespace gradus::cli {}  // namespace gradus::cli
