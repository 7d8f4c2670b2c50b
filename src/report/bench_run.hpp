#pragma once

#include <json/value.h>

#include "track/results/results.hpp"

namespace gradus::report {

// A result file of gradus-bench, as the page's script wants it: a list of rows for each input.
// `results` were read from `root`. Null if the file is another program's.
Json::Value bench_run_data(const Json::Value& root, track::Results results);

}  // namespace gradus::report
