#pragma once

#include <json/value.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "track/gate/paired.hpp"
#include "track/vcs/builds.hpp"

namespace gradus::track {

struct Suspect {
  std::string commit;
  std::string subject;
  std::string note;  // Why it was skipped, if it was.
};

struct Bisection {
  enum class Outcome { found, no_slowdown, undecided };

  Outcome outcome = Outcome::undecided;
  std::string benchmark;
  std::optional<Estimate> overall;  // The bad revision against the good one.
  std::optional<Estimate> step;     // The last suspect against the last good commit before it.
  std::vector<Suspect> suspects;    // Oldest first. Just one, if it was found.
  std::vector<Suspect> skipped;
  std::string reason;  // Why it is undecided.
};

// Searches the descendants of `good` that lead to `bad`, for the benchmark that slowed most.
// Each comparison has the whole of `options.budget`. `arguments` are for the program.
Bisection bisect(Builder& builder, const std::string& good, const std::string& bad,
                 const std::vector<std::string>& arguments, const PairedOptions& options,
                 const std::function<void(const std::string&)>& announce);

Json::Value to_json(const Bisection& bisection);

}  // namespace gradus::track
