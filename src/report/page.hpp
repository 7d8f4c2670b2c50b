#pragma once

#include <json/value.h>

#include <string>
#include <string_view>

#include "track/history/history.hpp"

// The HTML report. C++ gathers the data, and the scripts in page/ lay it out.
namespace gradus::report {

class Page {
 public:
  explicit Page(const std::string& title);

  void add_history(const track::History& history);

  // The JSON of gradus compare, of gradus-bench or of any Google Benchmark program.
  void add_results(const Json::Value& results, std::string_view source);

  // One file that needs no other and no network.
  std::string html() const;

 private:
  Json::Value data_;
};

}  // namespace gradus::report
