// A file as features and targets, ready for a kernel.
#pragma once

#include <string>

#include <gradus/activation.hpp>
#include <gradus/samples.hpp>

#include "data/options.hpp"
#include "data/table.hpp"
#include "train/targets.hpp"

namespace gradus::train {

template <class T>
struct Dataset {
  data::Table<T> table;  // Unscaled.
  Targets<T> targets;

  // The views outlast a move of the dataset.
  Samples<T> samples() const { return samples(0, table.rows); }
  Samples<T> samples(std::size_t first_row, std::size_t rows) const {
    return {table.features + first_row * table.row_stride,
            targets.values.values().data() + first_row, rows, table.columns(), table.row_stride};
  }
};

template <class T>
Dataset<T> load_dataset(data::Input& input, const data::DataOptions& options, Activation activation,
                        Purpose purpose);

}  // namespace gradus::train
