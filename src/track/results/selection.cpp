#include "track/results/selection.hpp"

#include <regex.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace gradus::track {
namespace {

std::vector<bool> match_text(const std::string& text, const std::vector<std::string>& names) {
  std::vector<bool> matches(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    matches[i] = names[i].contains(text);
  }
  return matches;
}

std::vector<bool> match_expression(const std::string& text, const std::vector<std::string>& names) {
  regex_t expression;
  if (const int error = regcomp(&expression, text.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 128> cause{};
    regerror(error, &expression, cause.data(), cause.size());
    fail("the filter '{}' is neither part of a name nor an expression: {}", text, cause.data());
  }
  std::vector<bool> matches(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    matches[i] = regexec(&expression, names[i].c_str(), 0, nullptr, 0) == 0;
  }
  regfree(&expression);
  return matches;
}

bool any_picked(const std::vector<bool>& picked) {
  return std::find(picked.begin(), picked.end(), true) != picked.end();
}

}  // namespace

std::vector<bool> apply_filter(const std::string& filter, const std::vector<std::string>& names) {
  if (filter.empty() || filter == "all" || filter == ".") return match_text("", names);
  const bool negated = filter.starts_with('-');
  const std::string text = filter.substr(negated ? 1 : 0);
  std::vector<bool> picked = match_text(text, names);
  if (!any_picked(picked)) picked = match_expression(text, names);
  if (negated) picked.flip();
  if (!any_picked(picked)) fail("no benchmark matches the filter '{}'", filter);
  return picked;
}

}  // namespace gradus::track
