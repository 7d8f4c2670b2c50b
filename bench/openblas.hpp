// OpenBLAS, loaded on first use: it reads its settings as it loads, and a program that is started
// hundreds of times to time one kernel should not start a library's threads.
#pragma once

#include <string>

#include "native/native.hpp"

namespace gradus::bench::openblas {

bool is_installed();

// Its version and the kernels that it chose.
std::string description();

// z = X w, without the bias; and sums += X^T z. They thread unless called from a thread team.
template <class T>
void product(const Slab<T>& slab);
template <class T>
void add_transposed_product(const Slab<T>& slab);

}  // namespace gradus::bench::openblas
