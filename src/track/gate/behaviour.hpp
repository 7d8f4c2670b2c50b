#pragma once

#include "track/gate/pair_runner.hpp"

// CPU time on one core stands for a benchmark's time only if it neither waits nor uses other
// threads. These tell from what the kernel counted, which holds however busy the machine is.
// `idle` is a process of the same program that started up and timed nothing.
namespace gradus::track {

bool waited(const Ending& process, const Ending& idle);

bool used_threads(const Ending& process, const Ending& idle);

// Whether the timed loop itself did neither, whatever else the process did: its set-up may read a
// disk, or a wrapper script may wait for it. It needs the whole machine, and a quiet moment.
bool loop_only_computed(const Measurement& row, const Ending& process, const Ending& idle);

}  // namespace gradus::track
