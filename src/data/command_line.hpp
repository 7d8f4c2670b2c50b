// The flags that every program which reads tables shares. Whoever includes this links CLI11.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <charconv>
#include <cstdint>
#include <string>

#include "data/options.hpp"

namespace gradus::data {

// CLI11 on its own would take -1 for the largest count, and 010 for eight.
inline CLI::Validator whole_number() {
  const auto rewrite = [](std::string& text) -> std::string {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size()) {
      return text + " is not a whole number of 0 or more";
    }
    text = std::to_string(count);
    return "";
  };
  return {rewrite, ""};
}

inline void add_read_options(CLI::App& app, ReadOptions& options) {
  const auto add_choice = [&app](const char* flag, const std::vector<std::string>& choices,
                                 const char* help, auto set) {
    app.add_option_function<std::string>(flag, set, help)->check(CLI::IsMember(choices));
  };
  app.add_option("--skip-rows", options.skip_rows, "Ignore the first N lines")
      ->type_name("N")
      ->transform(whole_number());
  add_choice("--missing", {"error", "drop"}, "What to do about a row with a missing cell (error)",
             [&options](const std::string& word) { options.drop_missing = word == "drop"; });
  add_choice("--header", {"yes", "no"}, "Whether the first row holds names (detected)",
             [&options](const std::string& word) { options.header = word == "yes"; });
  add_choice(
      "--decimal", {"point", "comma"}, "The decimal mark (detected)",
      [&options](const std::string& word) { options.decimal_mark = word == "point" ? '.' : ','; });
}

inline void add_drop_option(CLI::App& app, std::vector<std::string>& columns) {
  app.add_option("--drop", columns, "Columns to leave out")
      ->type_name("COL,..")
      ->delimiter(',')
      ->allow_extra_args(false);
}

inline void add_data_options(CLI::App& app, DataOptions& options) {
  app.add_option_function<std::string>(
         "--target", [&options](const std::string& column) { options.target = column; },
         "The column to predict: a header name or a position from 1 (the last)")
      ->type_name("COL");
  add_drop_option(app, options.drop);
  app.add_option_function<std::string>(
         "--positive", [&options](const std::string& label) { options.positive = label; },
         "The class to tell from all the rest")
      ->type_name("LABEL");
  add_read_options(app, options.read);
}

}  // namespace gradus::data
