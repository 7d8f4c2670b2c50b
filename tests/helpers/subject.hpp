#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>

#include "helpers/programs.hpp"
#include "support/json.hpp"

namespace gradus::testing {

// A script that runs tests/programs/subject.cpp with these benchmarks.
inline std::string subject_script(const std::string& benchmarks) {
  return "#!/bin/sh\nSUBJECT=" + shell_quoted(benchmarks) + " exec " +
         shell_quoted(GRADUS_BIN_DIR "/subject") + " \"$@\"\n";
}

inline std::string write_program(const Scratch& scratch, const std::string& name,
                                 const std::string& script) {
  std::string path = scratch.write(name, script);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

using Verdicts = std::map<std::string, std::string>;

// From the JSON of `gradus compare`, by name without the subject's "/manual_time".
inline Verdicts verdicts_of(const Outcome& outcome) {
  const Json::Value json = parse_json(outcome.out, "the output (" + outcome.err + ")");
  Verdicts verdicts;
  for (const Json::Value& row : json["benchmarks"]) {
    std::string name = row["name"].asString();
    const std::string suffix = "/manual_time";
    if (const auto at = name.find(suffix); at != std::string::npos) name.erase(at, suffix.size());
    verdicts[name] = row["verdict"].asString();
  }
  return verdicts;
}

}  // namespace gradus::testing
