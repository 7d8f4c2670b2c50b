// What a user would have without Gradus, each in its best layout, block size and thread count.

#include <omp.h>

#include <algorithm>
#include <bit>
#include <format>
#include <memory>

#include "check/checker.hpp"
#include "contender.hpp"
#include "native_loops.hpp"
#include "openblas.hpp"
#include "platform/machine.hpp"
#include "platform/team.hpp"
#include "support/error.hpp"
#include "trial.hpp"

namespace gradus::bench {
namespace {

// One way to run a peer.
template <class T>
struct Way {
  std::string name;
  std::function<double(const Slab<T>&)> work;
  std::size_t passes = 1;  // Over the features in memory.
  bool rows_only = false;
  bool threads_itself = false;
};

// Gives each thread one slab of rows, and adds their sums up.
template <class T>
class SlabRunner {
 public:
  SlabRunner(Input<T>& input, Way<T> way, bool by_column, int threads,
             std::shared_ptr<platform::Buffer<T>> z)
      : way_(std::move(way)),
        threads_(threads),
        team_(team_of(way_.threads_itself ? 1 : threads)),
        z_(std::move(z)),
        sums_stride_((input.weights().size() / kLine + 3) * kLine),
        sums_(threads * sums_stride_),
        squares_(threads * kLine) {
    const Samples<T> samples = input.samples();
    whole_ = {.features = by_column ? input.by_column() : samples.row(0).data(),
              .targets = &samples.target(0),
              .rows = samples.rows(),
              .columns = samples.columns(),
              .stride = by_column ? input.column_stride() : samples.row_stride(),
              .by_column = by_column,
              .activation = input.activation(),
              .z = z_->data()};
  }

  double operator()(std::span<const T> weights, std::span<T> out) {
    const int callers_threads = omp_get_max_threads();
    if (way_.threads_itself) omp_set_num_threads(threads_);
    const std::size_t team_size = team_->run([&, this](platform::Member member) {
      const std::size_t lines = (whole_.rows + kLine - 1) / kLine;
      const std::size_t first = member.first_of(lines) * kLine;
      Slab<T> slab = whole_;
      slab.features += whole_.by_column ? first : first * whole_.stride;
      slab.targets += first;
      slab.z += first;
      slab.rows = std::min(member.end_of(lines) * kLine, whole_.rows) - first;
      slab.weights = weights.data();
      slab.sums = sums_of(member.index);
      std::fill_n(slab.sums, out.size(), T(0));
      squares_[member.index * kLine] = slab.rows == 0 ? 0 : way_.work(slab);
    });
    if (way_.threads_itself) omp_set_num_threads(callers_threads);

    const T share = T(1) / static_cast<T>(whole_.rows);
    T* const total = sums_of(0);
    for (std::size_t member = 1; member < team_size; ++member) {
      std::transform(total, total + out.size(), sums_of(member), total, std::plus());
      squares_[0] += squares_[member * kLine];
    }
    std::transform(total, total + out.size(), out.begin(), [share](T sum) { return sum * share; });
    return squares_[0] / (2 * static_cast<double>(whole_.rows));
  }

 private:
  static constexpr std::size_t kLine = 16;

  // The columns' sums, which follow the bias's, start on a cache line.
  T* sums_of(std::size_t member) const { return sums_.data() + member * sums_stride_ + kLine - 1; }

  Way<T> way_;
  int threads_;
  std::shared_ptr<const platform::Team> team_;
  std::shared_ptr<platform::Buffer<T>> z_;
  std::size_t sums_stride_;
  platform::Buffer<T> sums_;
  std::vector<double> squares_;
  Slab<T> whole_{};
};

template <class T>
Ready ready_peer(const std::vector<Way<T>>& ways, Input<T>& input, const Setting& setting) {
  const auto z = std::make_shared<platform::Buffer<T>>(input.samples().rows());
  const bool outputs = setting.job == Job::output;
  const auto ready_way = [&](const Way<T>& way, bool by_column, int threads) -> Ready {
    const auto runner = std::make_shared<SlabRunner<T>>(input, way, by_column, threads, z);
    // An aligned copy of the weights, as the kernels have.
    const auto aligned = std::make_shared<platform::Buffer<T>>(input.weights().size() + 15);
    const std::span<T> weights(aligned->data() + 15, input.weights().size());
    std::ranges::copy(input.weights(), weights.begin());
    return {.call =
                [runner, aligned, weights,
                 out = std::vector<T>(outputs ? 0 : weights.size())]() mutable {
                  benchmark::DoNotOptimize((*runner)(weights, out));
                },
            .measure_error =
                [runner, z, outputs, &input] {
                  if (!outputs)
                    return check::measure_error<T>(std::ref(*runner), input.weights(),
                                                   input.expected());
                  std::vector<T> without_bias(input.weights().begin(), input.weights().end());
                  without_bias.at(0) = 0;
                  (*runner)(without_bias, {});
                  return check::worst_output<T>({z->data(), z->size()}, input.samples(),
                                                Activation::linear, without_bias);
                },
            .how = std::format("by {}{}", by_column ? "column" : "row", way.name),
            .threads = threads,
            .bytes_read = way.passes * input.data_bytes()};
  };
  const bool may_copy = setting.calls > 1 && !outputs;
  std::vector<Ready> variants;
  for (const Way<T>& way : ways) {
    for (const int threads : thread_counts(setting, input.data_bytes())) {
      variants.push_back(ready_way(way, false, threads));
      if (may_copy && !way.rows_only) variants.push_back(ready_way(way, true, threads));
    }
  }
  return fastest_of(std::move(variants));
}

template <class T>
const EigenLoops<T>& eigen_loops(const Setting& setting) {
  return for_type<T>(*native_loops(setting.isa).eigen);
}

template <class T>
Way<T> product_only(void (*product)(const Slab<T>&)) {
  return {"", [product](const Slab<T>& slab) {
            product(slab);
            return 0.0;
          }};
}

template <class T>
Ready stock_eigen(Input<T>& input, const Setting& setting) {
  const EigenLoops<T>& eigen = eigen_loops<T>(setting);
  const Way<T> whole{"", [&eigen](const Slab<T>& slab) { return eigen.gradient(slab, slab.rows); },
                     2};
  return ready_peer<T>({setting.job == Job::output ? product_only(eigen.product) : whole}, input,
                       setting);
}

template <class T>
Ready stock_openblas(Input<T>& input, const Setting& setting) {
  const auto gradient = [&eigen = eigen_loops<T>(setting)](const Slab<T>& slab) {
    openblas::product(slab);
    const double squares = eigen.deltas(slab);
    openblas::add_transposed_product(slab);
    return squares;
  };
  const Way<T> in_slabs =
      setting.job == Job::output ? product_only(openblas::product<T>) : Way<T>{"", gradient, 2};
  Way<T> whole = in_slabs;
  whole.threads_itself = true;
  whole.name = ", its own threads";
  std::vector<Way<T>> ways{whole};
  // Left alone with a slab, it would start threads of its own.
  if (thread_counts(setting, input.data_bytes()).front() > 1) ways.push_back(in_slabs);
  return ready_peer<T>(ways, input, setting);
}

template <class T>
Ready blocked_eigen(Input<T>& input, const Setting& setting) {
  const std::size_t row_bytes = input.weights().size() * sizeof(T);
  std::vector<Way<T>> ways;
  for (const std::size_t bytes :
       {platform::caches().l1 / 2, platform::caches().l2 / 8, platform::caches().l2 / 2}) {
    const std::size_t rows = std::max<std::size_t>(std::bit_floor(bytes / row_bytes), 4);
    const std::string name = std::format(", {} rows a block", rows);
    if (!ways.empty() && ways.back().name == name) continue;
    ways.push_back({.name = name,
                    .work = [&eigen = eigen_loops<T>(setting),
                             rows](const Slab<T>& slab) { return eigen.gradient(slab, rows); },
                    .rows_only = rows * sizeof(T) < kLineBytes});
  }
  return ready_peer(ways, input, setting);
}

template <class T>
Ready fused_loop(Input<T>& input, const Setting& setting) {
  return ready_peer<T>({{.work = for_type<T>(*native_loops(setting.isa).fused), .rows_only = true}},
                       input, setting);
}

}  // namespace

template <class T>
std::vector<Contender<T>> peers(Job job) {
  const bool have_eigen = native_loops("").eigen != nullptr;
  std::vector<Contender<T>> all;
  if (job == Job::fit) return all;
  if (have_eigen) all.push_back({"eigen", Role::stock_peer, stock_eigen<T>});
  if (have_eigen && openblas::is_installed())
    all.push_back({"openblas", Role::stock_peer, stock_openblas<T>});
  if (job == Job::output) return all;
  if (have_eigen) all.push_back({"eigen-blocked", Role::tuned_peer, blocked_eigen<T>});
  all.push_back({"fused-loop", Role::tuned_peer, fused_loop<T>});
  return all;
}

template std::vector<Contender<float>> peers(Job);
template std::vector<Contender<double>> peers(Job);

}  // namespace gradus::bench
