#include "core/backends.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <gradus/gradient.hpp>

#include "core/arguments.hpp"

namespace gradus::ladder {
// clang-format off
namespace sse2 { extern const Backend kBackend; }
namespace avx2 { extern const Backend kBackend; }
namespace avx512 { extern const Backend kBackend; }
namespace neon { extern const Backend kBackend; }
namespace emulated512 { extern const Backend kBackend; }
// clang-format on
}  // namespace gradus::ladder

namespace gradus {
namespace {

struct BuiltBackend {
  const ladder::Backend* code;
  bool runs_here;
};

std::vector<BuiltBackend> built_backends() {
  std::vector<BuiltBackend> built;
#if defined(__x86_64__)
  // The compiler's test also asks whether the operating system saves the wider registers.
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  built.push_back({&ladder::sse2::kBackend, true});
  built.push_back({&ladder::avx2::kBackend, avx2});
  built.push_back({&ladder::avx512::kBackend, avx512});
#else
  built.push_back({&ladder::neon::kBackend, true});
#endif
#ifdef GRADUS_EMULATE_512
  built.insert(built.begin(), {&ladder::emulated512::kBackend, true});
#endif
  return built;
}

// Rules out every instruction set after `cap`.
std::vector<BuiltBackend> capped(std::vector<BuiltBackend> backends, std::string_view cap,
                                 std::string_view source) {
  if (cap.empty()) return backends;
  const auto isa_of = [](const BuiltBackend& backend) {
    return std::string_view(backend.code->isa);
  };
  auto backend = std::ranges::find(backends, cap, isa_of);
  if (backend == backends.end()) core::throw_unknown(source, cap, backends, isa_of);
  while (++backend != backends.end()) backend->runs_here = false;
  return backends;
}

const std::vector<BuiltBackend>& allowed_backends() {
  static const std::vector<BuiltBackend> allowed = [] {
    const char* cap = std::getenv("GRADUS_ISA");
    return capped(built_backends(), cap == nullptr ? "" : cap, "GRADUS_ISA");
  }();
  return allowed;
}

const ladder::Backend& last_that_runs(const std::vector<BuiltBackend>& backends) {
  return *std::ranges::find_if(backends.rbegin(), backends.rend(), &BuiltBackend::runs_here)->code;
}

}  // namespace

const ladder::Backend& core::widest_backend(std::string_view cap) {
  if (cap.empty()) return last_that_runs(allowed_backends());
  return last_that_runs(capped(allowed_backends(), cap, "instruction set"));
}

ladder::Kernel core::kernel_named(const ladder::Backend& backend, std::string_view name) {
  for (std::size_t step = 0; step < backend.kernel_count; ++step) {
    if (kernels()[step].name == name) return backend.kernel(step);
  }
  throw_unknown("kernel", name, kernels(), [](const KernelInfo& kernel) { return kernel.name; });
}

const std::vector<KernelInfo>& kernels() {
  static const std::vector<KernelInfo> all = [] {
    const ladder::Backend& backend = core::widest_backend();
    std::vector<KernelInfo> infos;
    for (std::size_t step = 0; step < backend.kernel_count; ++step) {
      const ladder::Kernel kernel = backend.kernel(step);
      infos.push_back({kernel.name, kernel.lesson, kernel.improves_on});
    }
    infos.push_back({"auto", "picks a kernel and a thread count by rule", ""});
    return infos;
  }();
  return all;
}

const std::vector<std::string_view>& instruction_sets() {
  static const std::vector<std::string_view> all = [] {
    std::vector<std::string_view> names;
    for (const BuiltBackend& backend : allowed_backends()) {
      if (backend.runs_here) names.emplace_back(backend.code->isa);
    }
    return names;
  }();
  return all;
}

}  // namespace gradus
