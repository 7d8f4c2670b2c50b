#include "train/dataset.hpp"

#include "support/error.hpp"

namespace gradus::train {
namespace {

data::Selection select_for_training(const data::Columns& columns, const data::DataOptions& options,
                                    std::string_view source) {
  if (options.target && columns.first_index) {
    fail("{} is LIBSVM text, where the target is always the label; leave --target out", source);
  }
  std::vector<bool> left_out(columns.count);
  for (const std::string& column : options.drop) left_out[columns.find(column, source)] = true;
  std::size_t target = options.target ? columns.find(*options.target, source) : columns.count - 1;
  if (options.target && left_out[target]) {
    fail("{}: {} is given to both --target and --drop", source, columns.describe(target));
  }
  while (target > 0 && left_out[target]) --target;
  left_out[target] = true;
  if (columns.row_names) left_out[0] = true;

  data::Selection selection{.target = target};
  for (std::size_t column = 0; column < columns.count; ++column) {
    if (!left_out[column]) selection.features.push_back(column);
  }
  if (selection.features.empty()) {
    fail(
        "{} has no column to learn from beside the target ({} found in all); columns are "
        "separated by commas, semicolons, tabs, bars or spaces",
        source, columns.count);
  }
  return selection;
}

}  // namespace

template <class T>
Dataset<T> load_dataset(data::Input& input, const data::DataOptions& options, Activation activation,
                        Purpose purpose) {
  const auto select = [&](const data::Columns& columns, const data::Preview&) {
    return select_for_training(columns, options, input.name());
  };
  data::Table<T> table = data::read_table<T>(input, {.options = options.read, .select = select});
  const data::Origin& origin = table.origin;
  const data::TargetColumn column = std::move(table.targets);
  Targets<T> targets =
      encode_targets<T>(column, {activation, options.positive, purpose},
                        origin.name + ", " + origin.columns.describe(*origin.selection.target));
  return {std::move(table), std::move(targets)};
}

template Dataset<float> load_dataset(data::Input&, const data::DataOptions&, Activation, Purpose);
template Dataset<double> load_dataset(data::Input&, const data::DataOptions&, Activation, Purpose);

}  // namespace gradus::train
