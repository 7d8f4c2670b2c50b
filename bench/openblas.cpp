#include "openblas.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include <gradus/gradient.hpp>

#include "support/error.hpp"

namespace gradus::bench::openblas {
namespace {

template <class Function>
Function* symbol(const char* name) {
  static void* const library = [] {
    // On a CPU newer than itself OpenBLAS falls back to very old kernels. A user's choice stands.
    const std::string_view isa = instruction_sets().back();
    if (isa == "avx512") setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
    if (isa == "avx2") setenv("OPENBLAS_CORETYPE", "Haswell", 0);
    return dlopen(GRADUS_OPENBLAS, RTLD_NOW);
  }();
  void* const address = library == nullptr ? nullptr : dlsym(library, name);
  if (address == nullptr) fail("cannot load {} from {}", name, GRADUS_OPENBLAS);
  return reinterpret_cast<Function*>(address);
}

template <class T>
void gemv(const Slab<T>& slab, bool transposed, const T* vector, T keep, T* out) {
  enum Cblas : int { kRowMajor = 101, kColumnMajor = 102, kPlain = 111, kTransposed = 112 };
  using Gemv = void(int, int, int, int, T, const T*, int, const T*, int, T, T*, int);
  static Gemv* const call = symbol<Gemv>(sizeof(T) == 4 ? "cblas_sgemv" : "cblas_dgemv");
  call(slab.by_column ? kColumnMajor : kRowMajor, transposed ? kTransposed : kPlain,
       static_cast<int>(slab.rows), static_cast<int>(slab.columns), 1, slab.features,
       static_cast<int>(slab.stride), vector, 1, keep, out, 1);
}

}  // namespace

bool is_installed() { return std::filesystem::exists(GRADUS_OPENBLAS); }

std::string description() { return symbol<const char*()>("openblas_get_config")(); }

template <class T>
void product(const Slab<T>& slab) {
  gemv<T>(slab, false, slab.weights + 1, 0, slab.z);
}

template <class T>
void add_transposed_product(const Slab<T>& slab) {
  gemv<T>(slab, true, slab.z, 1, slab.sums + 1);
}

template void product(const Slab<float>&);
template void product(const Slab<double>&);
template void add_transposed_product(const Slab<float>&);
template void add_transposed_product(const Slab<double>&);

}  // namespace gradus::bench::openblas
