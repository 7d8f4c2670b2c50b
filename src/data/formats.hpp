// The readers behind read_table. `first_line` is the number of the line at which the input stands.
#pragma once

#include <string_view>

#include "data/table.hpp"

namespace gradus::data {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

bool looks_like_libsvm(std::string_view start);

template <class T>
Table<T> read_delimited(Input& input, std::size_t first_line, const TableRequest& request);

template <class T>
Table<T> read_libsvm(Input& input, std::size_t first_line, const TableRequest& request);

template <class T>
Table<T> read_npy(Input& input, const TableRequest& request);

}  // namespace gradus::data
