#include "check/hard_inputs.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <random>

namespace gradus::check {
namespace {

constexpr std::size_t kMostLanes = 16;

// NaNs between two unreadable pages, so that a stray read either crashes or spoils the result.
template <class T>
class Guarded {
 public:
  Guarded(std::size_t size, std::size_t offset) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t inner = (((size + offset) * sizeof(T)) / page + 1) * page;
    bytes_ = inner + 2 * page;
    mapping_ = mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    T* first = static_cast<T*>(mapping_) + page / sizeof(T);
    if (mprotect(first, inner, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();

    std::fill_n(first, inner / sizeof(T), std::numeric_limits<T>::quiet_NaN());
    values_ = {offset == 0 ? first + inner / sizeof(T) - size : first + offset - 1, size};
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(mapping_, bytes_); }

  std::span<T> values() const { return values_; }

 private:
  void* mapping_;
  std::size_t bytes_;
  std::span<T> values_;
};

void add_shapes(std::vector<Recipe>& recipes) {
  for (std::size_t columns = 0; columns <= 3 * kMostLanes + 1; ++columns) {
    recipes.push_back({"a column tail", 37, columns});
  }
  // Each length that has a loop of its own, with a last vector that is full and one nearly empty.
  for (std::size_t columns = 56; columns <= 8 * kMostLanes; columns += 8) {
    recipes.push_back({"a row of a few vectors", 67, columns});
    recipes.push_back({"a row of a few vectors", 53, columns + 1});
  }
  // Two rounds of four streams of tiles, so that the pipeline fills and drains with every
  // remainder.
  for (std::size_t rows = 1; rows <= 8 * kMostLanes + 3; ++rows) {
    recipes.push_back({"a row tail", rows, rows % 2 == 0 ? 3 : kMostLanes + 2});
  }
  for (std::size_t offset = 1; offset <= kMostLanes; ++offset) {
    recipes.push_back(
        {.purpose = "a misaligned start", .rows = 21, .columns = 32, .offset = offset});
    recipes.push_back({.purpose = "padded rows", .rows = 21, .columns = 35, .padding = offset});
    recipes.push_back({.purpose = "misaligned long rows",
                       .rows = 70 + offset,
                       .columns = 140 + offset,
                       .offset = offset});
  }
  for (const std::size_t columns : {1, 4, 15, 16, 70}) {
    recipes.push_back(
        {.purpose = "targets inside the table", .rows = 83, .columns = columns, .one_table = true});
  }
  for (const std::size_t columns : {255, 513, 1024, 1041, 2049, 8209}) {
    recipes.push_back({"long rows", 11, columns});
  }
  recipes.push_back({"several chunks", 9001, 5});
  recipes.push_back({"several chunks", 1301, 67});
  recipes.push_back({"several chunks", 601, 531});
}

void add_whole_numbers(std::vector<Recipe>& recipes) {
  constexpr std::pair<double, double> kRanges[] = {
      {0, 1}, {0, 255}, {-128, 127}, {0, 65535}, {-32768, 32767}};
  for (const auto& [lowest, highest] : kRanges) {
    for (const std::size_t columns : {3, 21, 263}) {
      // The last feature starts at the top of the range; a half or a one more must not be packed.
      for (const double plus : {0.0, 0.5, 1.0}) {
        recipes.push_back({.purpose = "whole numbers",
                           .rows = 67,
                           .columns = columns,
                           .lowest = lowest,
                           .highest = highest,
                           .whole_numbers = true,
                           .last_feature_plus = plus});
      }
    }
  }
  recipes.push_back({.purpose = "pixels in several chunks",
                     .rows = 3001,
                     .columns = 33,
                     .lowest = 0,
                     .highest = 255,
                     .whole_numbers = true});
  recipes.push_back({.purpose = "pixels in several chunks",
                     .rows = 203,
                     .columns = 1091,
                     .lowest = 0,
                     .highest = 255,
                     .whole_numbers = true});
}

// Kernels and `auto` pick their loops by how the data compares with each cache.
void add_other_caches(std::vector<Recipe>& recipes) {
  constexpr std::size_t kVast = std::size_t{1} << 30;
  const std::pair<const char*, CacheSizes> machines[] = {
      {"a tiny L1", {256, kVast, kVast}},
      {"a tiny L1 and L2", {256, 512, kVast}},
      {"a tiny L3", {32 << 10, kVast, 64}},
      {"only tiny caches", {256, 512, 64}},
      {"only vast caches", {kVast, kVast, kVast}}};
  constexpr std::pair<double, double> kRanges[] = {
      {-1, 1}, {0, 255}, {-128, 127}, {0, 65535}, {-32768, 32767}};
  for (const auto& [name, caches] : machines) {
    for (const auto& [lowest, highest] : kRanges) {
      // The last is long enough to be summed in runs at any vector width.
      for (const auto& [rows, columns] :
           {std::pair<std::size_t, std::size_t>{139, 3}, {75, 101}, {43, 141}, {7, 1063}}) {
        const bool whole = highest > 1;
        recipes.push_back({.purpose = (whole ? "whole numbers and " : "") + std::string(name),
                           .rows = rows,
                           .columns = columns,
                           .lowest = lowest,
                           .highest = highest,
                           .whole_numbers = whole,
                           .caches = caches,
                           .activations = {Activation::logit}});
      }
    }
  }
}

void add_numerical_traps(std::vector<Recipe>& recipes) {
  for (const std::size_t columns : {2, 41}) {
    for (const double reach : {0.0, 1e-6, 20.0, 90.0, 700.0, 1e4}) {
      recipes.push_back({.purpose = "z of about " + std::to_string(reach),
                         .rows = 99,
                         .columns = columns,
                         .reach = reach});
    }
  }
  // Equal terms all round the same way, so their errors add up instead of cancelling.
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>{40000, 2}, {5, 40000}}) {
    recipes.push_back({.purpose = "equal terms",
                       .rows = rows,
                       .columns = columns,
                       .lowest = 0.1,
                       .highest = 0.1,
                       .equal_weights = true});
  }
}

}  // namespace

std::string describe(const Recipe& recipe) {
  return std::to_string(recipe.rows) + " x " + std::to_string(recipe.columns) + ", " +
         recipe.purpose;
}

std::vector<Recipe> hard_recipes() {
  std::vector<Recipe> recipes;
  add_shapes(recipes);
  add_whole_numbers(recipes);
  add_other_caches(recipes);
  add_numerical_traps(recipes);
  return recipes;
}

Recipe tall_recipe() {
  // With z near 8, every linear output is above its target.
  return {.purpose = "terms of one sign",
          .rows = std::size_t{1} << 25,
          .columns = 1,
          .lowest = 0.5,
          .highest = 1,
          .reach = 8,
          .equal_weights = true,
          .activations = {Activation::linear}};
}

template <class T>
void with_input(const Recipe& recipe, std::uint32_t seed, const InputUser<T>& use) {
  const std::size_t rows = recipe.rows;
  const std::size_t columns = recipe.columns;
  const std::size_t stride = columns + recipe.padding + (recipe.one_table ? 1 : 0);
  const Guarded<T> features(rows * stride - recipe.padding, recipe.offset);
  const Guarded<T> own_targets(recipe.one_table ? 0 : rows, recipe.offset);
  const Guarded<T> weights(columns + 1, recipe.offset);
  T* const x = features.values().data();
  T* const y = recipe.one_table ? x + columns : own_targets.values().data();
  const std::size_t target_stride = recipe.one_table ? stride : 1;

  std::mt19937_64 random(seed + rows * 1000003 + columns);
  std::uniform_real_distribution<double> feature(recipe.lowest, recipe.highest);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t k = 0; k < columns; ++k) {
      x[i * stride + k] =
          static_cast<T>(recipe.whole_numbers ? std::round(feature(random)) : feature(random));
    }
    y[i * target_stride] = static_cast<T>(random() % 2);
  }
  if (recipe.whole_numbers) {
    x[0] = static_cast<T>(recipe.lowest);
    x[(rows - 1) * stride + columns - 1] =
        static_cast<T>(recipe.highest + recipe.last_feature_plus);
  }

  const auto terms = static_cast<double>(columns + 1);
  std::normal_distribution<double> normal;
  for (T& weight : weights.values()) {
    const double share = recipe.equal_weights ? 1 / terms : normal(random) / std::sqrt(terms);
    weight = static_cast<T>(recipe.reach * share / recipe.highest);
  }
  use(Samples<T>(x, y, rows, columns, stride, target_stride), weights.values());
}

template void with_input(const Recipe&, std::uint32_t, const InputUser<float>&);
template void with_input(const Recipe&, std::uint32_t, const InputUser<double>&);

}  // namespace gradus::check
