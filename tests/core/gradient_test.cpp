#include <gmock/gmock.h>
#include <omp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cstdlib>
#include <limits>
#include <thread>
#include <vector>

#include <gradus/gradus.hpp>

#include "check/checker.hpp"

namespace {
std::atomic<long> allocations{0};
}  // namespace

// Counted at malloc, which OpenMP's runtime calls too. A sanitizer has its own malloc, with a hook.
// NOLINTBEGIN(bugprone-reserved-identifier)
#ifdef GRADUS_SANITIZED
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
// clang's OpenMP leaks a little whenever its team grows.
extern "C" const char* __lsan_default_suppressions() { return "leak:libomp"; }
#else
extern "C" void* __libc_malloc(std::size_t);
extern "C" void* __libc_memalign(std::size_t, std::size_t);
extern "C" void* malloc(std::size_t size) noexcept { return ++allocations, __libc_malloc(size); }
extern "C" void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return ++allocations, __libc_memalign(alignment, size);
}
extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return memalign(alignment, size);
}
extern "C" int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
  *memptr = memalign(alignment, size);
  return *memptr == nullptr ? ENOMEM : 0;
}
#endif
// NOLINTEND(bugprone-reserved-identifier)

namespace gradus {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The gradient, then the loss.
std::vector<double> result_of(Gradient<float>& gradient, std::span<const float> weights) {
  std::vector<float> out(weights.size());
  const double loss = gradient(weights, out);
  std::vector<double> all(out.begin(), out.end());
  all.push_back(loss);
  return all;
}

void on_shape(std::size_t rows, std::size_t columns, const check::InputUser<float>& use) {
  check::with_input<float>({"a test", rows, columns}, 1, use);
}

TEST(Gradient, GivesTheSameBitsForAnyThreadCountAndOnEveryCall) {
  // A group of tiles has up to 64 rows, and it takes two groups to occupy a second thread.
  for (const auto& [rows, columns] : {std::pair{20011, 5}, {3001, 131}, {131, 9001}}) {
    on_shape(rows, columns, [](const Samples<float>& samples, std::span<const float> weights) {
      for (const KernelInfo& kernel : kernels()) {
        if (kernel.name == "naive") continue;
        GradientOptions options{.kernel = std::string(kernel.name), .threads = 1, .calls = 1000};
        Gradient<float> alone(samples, Activation::logit, options);
        const std::vector<double> expected = result_of(alone, weights);
        for (const int threads : {0, 2, 3, 7}) {
          options.threads = threads;
          Gradient<float> team(samples, Activation::logit, options);
          EXPECT_TRUE(threads == 0 || team.plan().threads > 1);
          EXPECT_EQ(result_of(team, weights), expected) << kernel.name << threads;
          EXPECT_EQ(result_of(team, weights), expected) << kernel.name << threads;
        }
      }
    });
  }
}

TEST(Gradient, ACallAllocatesNothing) {
  on_shape(5003, 21, [](const Samples<float>& samples, std::span<const float> weights) {
    std::vector<float> out(weights.size());
    for (const KernelInfo& kernel : kernels()) {
      const long before_preparing = allocations;
      Gradient<float> gradient(samples, Activation::logit,
                               {.kernel = std::string(kernel.name), .calls = 1000});
      const long before = allocations;
      gradient(weights, out);
      gradient(weights, out);
      const long after = allocations;
      EXPECT_EQ(after, before) << kernel.name;
      EXPECT_GT(before, before_preparing);
    }
  });
}

TEST(Gradient, ObjectsWithDifferentThreadCountsTakeTurnsWithoutAllocating) {
  on_shape(20011, 21, [](const Samples<float>& samples, std::span<const float> weights) {
    std::vector<float> out(weights.size());
    std::vector<Gradient<float>> all;
    for (const int threads : {2, 0, 1, 3, 5}) {
      all.emplace_back(samples, Activation::logit, GradientOptions{.threads = threads});
    }
    for (; !all.empty(); all.pop_back()) {
      const long before = allocations;
      for (int round = 0; round < 3; ++round) {
        for (Gradient<float>& gradient : all) gradient(weights, out);
      }
      const long after = allocations;
      EXPECT_EQ(after, before) << all.size() << " objects";
    }
  });
}

TEST(Gradient, WorksInAChildAfterFork) {
  on_shape(20011, 21, [](const Samples<float>& samples, std::span<const float> weights) {
    Gradient<float> inherited(samples, Activation::logit, {.threads = 2});
    const std::vector<double> expected = result_of(inherited, weights);
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      Gradient<float> fresh(samples, Activation::logit, {.threads = 2});
      _exit(result_of(inherited, weights) == expected && result_of(fresh, weights) == expected ? 0
                                                                                               : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  });
}

TEST(Gradient, NamesTheStepThatStandsInWhereAnIdeaDoesNotApply) {
  const auto stand_in = [](const char* kernel, std::size_t columns, CacheSizes caches = {}) {
    const std::vector<float> table(8 * (columns + 1), 0.5);
    return Gradient<float>({table, columns}, Activation::logit,
                           {.kernel = kernel, .caches = caches})
        .plan()
        .stand_in;
  };
  EXPECT_EQ(stand_in("transpose", 3), "");
  EXPECT_EQ(stand_in("transpose", 30), "unrolled");
  EXPECT_EQ(stand_in("openmp", 30), "");
  EXPECT_EQ(stand_in("narrow", 30), "tiles");
  EXPECT_EQ(stand_in("unrolled", 300, {.l1 = 1000}), "rewind");
  EXPECT_NE(stand_in("rewind", 300, {.l1 = 1'000'000}), "");
}

TEST(Gradient, WorksFromManyThreadsAndInsideAParallelRegion) {
  on_shape(101, 9001, [](const Samples<float>& samples, std::span<const float> weights) {
    const auto compute = [&] {
      Gradient<float> gradient(samples, Activation::tanh, {.kernel = "openmp", .threads = 2});
      return result_of(gradient, weights);
    };
    std::vector<std::vector<double>> results(6);
    {
      std::vector<std::jthread> threads;
      threads.reserve(3);
      for (int t = 0; t < 3; ++t) threads.emplace_back([&, t] { results[t] = compute(); });
    }
    // Three calls on two threads: a barrier that bound to this team would hang.
#pragma omp parallel for num_threads(2)
    for (int t = 3; t < 6; ++t) results[t] = compute();
    EXPECT_THAT(results, ::testing::Each(compute()));
  });
}

TEST(Gradient, NeitherFollowsNorChangesTheCallersFloatingPointMode) {
  on_shape(9001, 9, [](const Samples<float>& samples, std::span<const float> weights) {
    Gradient<float> gradient(samples, Activation::logit, {.threads = 2});
    const std::vector<double> expected = result_of(gradient, weights);
    std::fesetround(FE_UPWARD);
    const std::vector<double> rounding_up = result_of(gradient, weights);
    const volatile float least = std::numeric_limits<float>::min();
    const volatile float sum = 1 + least;
    std::fesetround(FE_TONEAREST);
    EXPECT_GT(sum, 1);
    EXPECT_EQ(rounding_up, expected);
    int flushing = 0;
#pragma omp parallel num_threads(2) reduction(+ : flushing)
    flushing += least / 2 == 0 ? 1 : 0;
    EXPECT_EQ(flushing, 0);
  });
}

TEST(Gradient, RefusesBadArgumentsAndSaysWhy) {
  const std::vector<float> x(6, 1);
  const Samples<float> samples(x.data(), x.data(), 3, 2);
  const auto refuses = [](const auto& call, const auto& message) {
    EXPECT_THAT(call, ThrowsMessage<std::invalid_argument>(message));
  };
  refuses([&] { return Samples<float>(x.data(), x.data(), 0, 2); }, HasSubstr("no rows"));
  refuses([&] { return Samples<float>(nullptr, x.data(), 3, 2); },
          HasSubstr("features are a null"));
  refuses([&] { return Samples<float>(x.data(), nullptr, 3, 2); }, HasSubstr("targets are a null"));
  refuses([&] { return Samples<float>(x.data(), x.data(), 3, 2, 1); }, HasSubstr("stride"));
  refuses([&] { return Samples<float>(x.data(), x.data(), SIZE_MAX, 2); }, HasSubstr("memory"));
  refuses([&] { return Samples<float>(x, 3); }, HasSubstr("not whole rows"));
  refuses([&] { return Gradient<float>(samples, Activation::logit, {.kernel = "fast"}); },
          AllOf(HasSubstr("'fast'"), HasSubstr("scalar, autovec, xsimd")));
  refuses([&] { return Gradient<float>(samples, Activation::logit, {.threads = -1}); },
          HasSubstr("negative"));
  refuses([&] { return Gradient<float>(samples, Activation::logit, {.isa = "mmx"}); },
          HasSubstr("'mmx'"));
  std::vector<float> three(3);
  std::vector<float> two(2);
  refuses([&] { return Gradient<float>(samples)(two, three); }, HasSubstr("2 given, 3 needed"));
  refuses([&] { return Gradient<float>(samples)(three, two); },
          HasSubstr("places for the gradient"));
}

TEST(Auto, CopiesOnlyWhenManyCallsAreExpected) {
  on_shape(100003, 6, [](const Samples<float>& samples, std::span<const float> /*weights*/) {
    const std::size_t data = samples.rows() * 7 * sizeof(float);
    const Plan once = Gradient<float>(samples).plan();
    EXPECT_FALSE(once.repacked);
    EXPECT_LT(once.extra_bytes, data / 50);
    const Plan often = Gradient<float>(samples, Activation::logit, {.calls = 1000}).plan();
    EXPECT_EQ(often.kernel, "tiles");
    EXPECT_LT(often.extra_bytes, data + data / 50);
  });
}

TEST(Auto, ChoosesByTheCachesAndTheLimitOnACopy) {
  const auto choice = [](std::size_t columns, float value, GradientOptions options) {
    const std::vector<float> table(200 * (columns + 1), value);
    options.calls = 1000;
    return Gradient<float>({table, columns}, Activation::logit, options).plan().kernel;
  };
  const CacheSizes roomy{32 << 10, 1 << 20, 32 << 20};
  const CacheSizes tiny{256, 512, 64};
  EXPECT_EQ(choice(5, 0.5, {.caches = roomy}), "tiles");
  EXPECT_EQ(choice(5, 0.5, {.caches = roomy, .copy_limit = 1000}), "zigzag");
  EXPECT_EQ(choice(301, 0.5, {.caches = roomy}), "aligned");
  EXPECT_EQ(choice(301, 0.5, {.caches = tiny}), "zigzag");
  EXPECT_EQ(choice(301, 7, {.caches = tiny, .copy_limit = 0}), "zigzag");
  if (instruction_sets().back().starts_with("avx")) {
    EXPECT_EQ(choice(301, 7, {.caches = tiny}), "narrow");
  }
}

// In a fresh process, because clang's OpenMP keeps the mask that it first saw.
TEST(Auto, RespectsTheAffinityMask) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_thread_count = [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof(one), &one);
    const std::vector<float> table(700000);
    std::exit(Gradient<float>(Samples<float>(table, 6)).plan().threads);
  };
  EXPECT_EXIT(exit_with_thread_count(), ::testing::ExitedWithCode(1), "");
}

TEST(Auto, RespectsAnInstructionSetCap) {
  const std::vector<float> table(7);
  const std::string narrowest(instruction_sets().front());
  EXPECT_EQ(Gradient<float>({table, 6}, Activation::logit, {.isa = narrowest}).plan().isa,
            narrowest);
}

// Untouched pages all read as zeros, so this takes little memory.
TEST(Large, MoreThanTwoToThe31Elements) {
  constexpr std::size_t kColumns = 1031;
  constexpr std::size_t kRows = (std::size_t{1} << 31) / kColumns + 1000;
  constexpr std::size_t kBytes = kRows * kColumns * sizeof(float);
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  madvise(memory, kBytes, MADV_HUGEPAGE);
  auto* x = static_cast<float*>(memory);
  x[2] = 2;
  x[kRows * kColumns - 1] = 3;
  const std::vector<float> y(kRows);
  const std::vector<float> weights(kColumns + 1, 1);
  for (const char* kernel : {"xsimd", "streams", "openmp", "auto"}) {
    Gradient<float> gradient({x, y.data(), kRows, kColumns}, Activation::linear,
                             {.kernel = kernel, .threads = 2});
    const std::vector<double> result = result_of(gradient, weights);
    EXPECT_FLOAT_EQ(result[3], 2.F * 3 / kRows) << kernel;
    EXPECT_FLOAT_EQ(result[kColumns], 3.F * 4 / kRows) << kernel;
    EXPECT_DOUBLE_EQ(result.back(), (kRows - 2 + 9 + 16) / 2.0 / kRows) << kernel;
  }
  munmap(memory, kBytes);
}

}  // namespace
}  // namespace gradus
