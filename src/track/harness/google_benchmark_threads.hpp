#pragma once

#include "track/results/results.hpp"

// Before 1.9.0, Google Benchmark divided the times of Threads(n) by n. These undo that where the
// library's version is known, and leave a remark on each benchmark that is concerned.
namespace gradus::track {

// Makes the times mean what they do from 1.9.0 on.
void undo_thread_division(Results& results);

// Does so only if the two come from different sides of 1.9.0.
void reconcile_thread_times(Results& before, Results& after);

}  // namespace gradus::track
