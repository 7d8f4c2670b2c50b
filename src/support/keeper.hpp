#pragma once

#include <string>

#include "support/process.hpp"

// A keeper is a forked process that stands between this program and one command. It times the
// command, holds its output within bounds, and adopts and ends all that it leaves behind. It is a
// process of its own so that it can still do that after this program gets SIGKILL.
namespace gradus {

// Returns as fork does in the parent. SIGTERM makes the keeper end the command early. It writes
// its report to the descriptor `report` once everything has ended.
pid_t fork_keeper(const Command& command, int report);

Finished unpack_report(const std::string& report, const std::string& program);

}  // namespace gradus
