#include "train/prediction.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>

#include <gradus/perceptron.hpp>

#include "platform/team.hpp"
#include "train/matching.hpp"

#include "support/error.hpp"

namespace gradus::train {
namespace {

std::string line_of(const Class& kind) {
  std::string line = kind.label;
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return line + '\n';
}

void spell(std::span<const double> outputs, const std::optional<Classes>& classes,
           std::string& text) {
  text.clear();
  if (classes) {
    const std::string lines[]{line_of(classes->negative), line_of(classes->positive)};
    for (const double output : outputs) text += lines[classes->is_positive(output)];
    return;
  }
  for (const double output : outputs) {
    char digits[32];
    char* end = std::to_chars(std::begin(digits), std::end(digits), output).ptr;
    *end++ = '\n';
    text.append(digits, end - digits);
  }
}

// Spelling a number takes longer than reading one, so it too is shared among the cores.
void write_lines(std::span<const double> outputs, const std::optional<Classes>& classes,
                 std::FILE* out) {
  constexpr std::size_t kRowsInPart = 16 << 10;
  struct alignas(128) Part {
    std::string text;
  };
  constexpr std::size_t kSpellingAsBytes = 64;
  const platform::Team team(0, platform::threads_for(outputs.size() * kSpellingAsBytes));
  std::vector<Part> parts(team.size());
  while (!outputs.empty()) {
    const auto batch = outputs.first(std::min(outputs.size(), parts.size() * kRowsInPart));
    outputs = outputs.subspan(batch.size());
    team.run([&](platform::Member member) {
      const std::size_t first = member.first_of(batch.size());
      spell(batch.subspan(first, member.end_of(batch.size()) - first), classes,
            parts[member.index].text);
    });
    for (Part& part : parts) {
      if (std::fwrite(part.text.data(), 1, part.text.size(), out) != part.text.size()) {
        fail("cannot write the predictions: {}", std::strerror(errno));
      }
      part.text.clear();
    }
  }
}

}  // namespace

data::Origin predict(const Model& model, data::Input& input, const PredictOptions& options,
                     std::FILE* out) {
  const auto select = [&](const data::Columns& columns, const data::Preview& preview) {
    return match_columns(model, columns, preview, options.drop, input.name());
  };
  const data::Table<double> table = data::read_table<double>(
      input, {.options = options.read, .wants_target = false, .select = select});

  Perceptron<double> perceptron(table.columns(), model.activation);
  perceptron.set_weights(model.weights);
  data::Array<double> storage;
  const std::span<double> outputs = storage.extend(table.rows);
  // Outputs read no targets, so any pointer will do for them.
  perceptron.output(Samples<double>(table.features, outputs.data(), table.rows, table.columns(),
                                    table.row_stride),
                    outputs);
  const auto overflow =
      std::ranges::find_if_not(outputs, [](double x) { return std::isfinite(x); });
  if (overflow != outputs.end()) {
    fail("{}: the values in row {} of the data are so large that the prediction overflows",
         input.name(), overflow - outputs.begin() + 1);
  }
  write_lines(outputs, options.raw ? std::nullopt : model.classes, out);
  return table.origin;
}

}  // namespace gradus::train
