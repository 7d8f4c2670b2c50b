#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gradus/activation.hpp>
#include <gradus/samples.hpp>

namespace gradus {

struct KernelInfo {
  std::string_view name;
  std::string_view lesson;
  std::string_view improves_on;  // Its parent in the tree of steps. Empty for the first.
};

// The kernels that this CPU can run, in ladder order, then `auto`.
const std::vector<KernelInfo>& kernels();

// The instruction sets that this CPU can run, widest last: sse2, avx2, avx512, or neon.
// The environment variable GRADUS_ISA cuts the list off after the one that it names.
const std::vector<std::string_view>& instruction_sets();

// In bytes. 0 stands for this machine's.
struct CacheSizes {
  std::size_t l1 = 0, l2 = 0, l3 = 0;
};

struct GradientOptions {
  std::string kernel = "auto";
  int threads = 0;         // 0 picks, and uses one while other programs keep the cores busy.
  std::size_t calls = 1;   // How many to expect. With 1, `auto` never copies the data.
  std::string isa = {};    // The widest instruction set to use. Empty for no cap.
  CacheSizes caches = {};  // What the kernels and `auto` plan for.
  // The most bytes that `auto` may copy. Unset, three quarters of the memory that is free now.
  std::optional<std::size_t> copy_limit = {};
};

// What a Gradient chose.
struct Plan {
  std::string_view kernel;
  std::string_view isa;
  int threads;
  bool repacked;
  std::size_t bytes_read;     // In one call.
  std::size_t extra_bytes;    // Held beside the caller's data.
  std::string_view stand_in;  // The earlier step that runs, if the kernel's idea does not apply.
};

// Prepare once, call often. The samples must outlive it and stay unchanged.
// One object serves one caller at a time; distinct objects are independent.
template <class T>
class Gradient {
 public:
  explicit Gradient(const Samples<T>& samples, Activation activation = Activation::logit,
                    const GradientOptions& options = {});
  Gradient(Gradient&&) noexcept;
  Gradient& operator=(Gradient&&) noexcept;
  ~Gradient();

  // Writes the gradient to `out` and returns the loss. Both spans hold columns + 1 values, the
  // bias first. Allocates nothing.
  double operator()(std::span<const T> weights, std::span<T> out);

  const Plan& plan() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace gradus
