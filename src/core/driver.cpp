// Runs any kernel: cuts the rows into fixed chunks, shares those among threads, and adds the
// chunks' sums in a fixed order.

#include <algorithm>
#include <bit>
#include <cmath>

#include <gradus/gradient.hpp>

#include "core/arguments.hpp"
#include "core/backends.hpp"
#include "core/buffer.hpp"
#include "core/choice.hpp"
#include "core/team.hpp"

namespace gradus {
namespace {

using std::size_t;

// From the shape alone, or the result would depend on the threads. More chunks feed more threads;
// each costs a pipeline to fill and a row of sums to write and read. Square roots balance the two.
size_t chunk_count(size_t rows, size_t row_bytes, size_t row_multiple) {
  constexpr double kMostChunks = 256;
  constexpr double kBytesInSmallestChunk = 20 << 10;
  constexpr double kRowsPerRowOfSums = 256;
  constexpr size_t kActivationAsBytes = 32;
  const auto height = static_cast<double>(rows);
  const double for_size = std::sqrt(height * static_cast<double>(row_bytes + kActivationAsBytes) /
                                    kBytesInSmallestChunk);
  const double for_height = std::max({height / kRowsPerRowOfSums, std::sqrt(height) / 4, 2.0});
  const double most =
      std::min({for_size, for_height, kMostChunks, height / static_cast<double>(row_multiple)});
  return std::bit_floor(static_cast<size_t>(std::max(most, 1.0)));
}

template <class T>
core::Buffer<T> zeros(size_t size) {
  core::Buffer<T> buffer(size);
  std::fill_n(buffer.data(), size, T(0));
  return buffer;
}

}  // namespace

template <class T>
class Gradient<T>::Driver {
 public:
  Driver(const Samples<T>& samples, Activation activation, const GradientOptions& options)
      : backend_(core::widest_backend(options.isa)),
        operations_(core::for_type<T>(backend_)),
        problem_(core::problem_of(samples, activation)),
        choice_(core::choose(backend_, problem_, options)),
        chunks_(
            chunk_count(problem_.rows, problem_.columns * sizeof(T), choice_.method.row_multiple)),
        threads_(static_cast<int>(std::min<size_t>(choice_.threads, chunks_))),
        sums_size_((lines_for(problem_.columns) + 2) * kLineValues),
        workspace_size_(3 * sums_size_ +
                        (lines_for(choice_.method.scratch_values) + 2) * kLineValues),

        sums_(chunks_ * sums_size_),
        workspaces_(zeros<T>(threads_ * workspace_size_)),
        packed_(choice_.method.packed_bytes) {
    if (choice_.method.pack != nullptr) problem_.packed = packed_.data();
    // Each thread packs what it will read. This also starts the threads, so that no call has to.
    core::run_team(threads_, [this](core::Member member) {
      if (choice_.method.pack == nullptr) return;
      for (size_t chunk = member.first_of(chunks_); chunk < member.end_of(chunks_); ++chunk) {
        choice_.method.pack(problem_, rows_of(chunk));
      }
    });
    const size_t bytes_in_place = problem_.rows * (problem_.columns + 1) * sizeof(T);
    plan_ = {.kernel = choice_.kernel.name,
             .isa = backend_.isa,
             .threads = threads_,
             .repacked = choice_.method.pack != nullptr,
             .bytes_read = choice_.method.pack != nullptr ? packed_.bytes() : bytes_in_place,
             .extra_bytes = sums_.bytes() + workspaces_.bytes() + packed_.bytes()};
  }

  double call(std::span<const T> weights, std::span<T> out) {
    core::require_size("weights (one for each column, and the bias)", weights.size(),
                       problem_.columns + 1);
    core::require_size("places for the gradient", out.size(), problem_.columns + 1);
    const bool backwards = choice_.kernel.zigzag && calls_++ % 2 == 1;
    const core::FlushSubnormals flush(backend_);
    const size_t team_size = core::run_team(threads_, [=, this](core::Member member) {
      std::optional<core::FlushSubnormals> helper_flush;
      if (member.index > 0) helper_flush.emplace(backend_);
      sum_chunks(member, weights, backwards);
    });
    add_across_threads(team_size);
    return operations_.means(problem_, sums_.data(), sums_size_, out.data());
  }

  const Plan& plan() const { return plan_; }

 private:
  static constexpr size_t kLineValues = ladder::kLineBytes / sizeof(T);

  static size_t lines_for(size_t values) { return (values + kLineValues - 1) / kLineValues; }

  ladder::Rows rows_of(size_t chunk) const {
    if (chunks_ == 1) return {0, problem_.rows};
    const size_t multiple = choice_.method.row_multiple;
    const size_t pieces = (problem_.rows + multiple - 1) / multiple;
    return {pieces * chunk / chunks_ * multiple,
            std::min(pieces * (chunk + 1) / chunks_ * multiple, problem_.rows)};
  }

  T* sums_of(size_t chunk) const { return sums_.data() + chunk * sums_size_; }

  // The chunks' sums are added as a binary tree, which no thread count changes. This adds those
  // pairs of subtrees whose chunks, from `first` to `end`, are wanted.
  template <class Wanted>
  void add_subtrees(Wanted wanted) const {
    for (size_t half = 1; half < chunks_; half *= 2) {
      for (size_t first = 0; first < chunks_; first += 2 * half) {
        if (wanted(first, first + 2 * half))
          operations_.add(sums_of(first), sums_of(first + half), sums_size_);
      }
    }
  }

  // A thread gets the same chunks in every call, and so finds them in its own cache. It has its own
  // aligned copy of the weights and adds its own subtrees, so that few lines move between cores.
  void sum_chunks(core::Member member, std::span<const T> weights, bool backwards) const {
    T* const slopes = workspaces_.data() + member.index * workspace_size_;
    std::copy(weights.begin() + 1, weights.end(), slopes);
    const size_t first = member.first_of(chunks_);
    const size_t end = member.end_of(chunks_);
    for (size_t turn = first; turn < end; ++turn) {
      const size_t chunk = backwards ? end - 1 - (turn - first) : turn;
      operations_.sum_chunk(choice_.method, problem_, {weights[0], slopes}, rows_of(chunk),
                            sums_of(chunk), sums_size_, slopes + sums_size_);
    }
    add_subtrees([=](size_t from, size_t to) { return first <= from && to <= end; });
  }

  void add_across_threads(size_t team_size) const {
    if (team_size == 1) return;
    const auto owner = [=, this](size_t chunk) { return ((chunk + 1) * team_size - 1) / chunks_; };
    add_subtrees([=](size_t from, size_t to) { return owner(from) != owner(to - 1); });
  }

  const ladder::Backend& backend_;
  const ladder::Operations<T>& operations_;
  ladder::Problem<T> problem_;
  core::Choice<T> choice_;
  size_t chunks_;
  int threads_;
  size_t sums_size_, workspace_size_;
  core::Buffer<T> sums_, workspaces_;
  core::Buffer<std::byte> packed_;
  Plan plan_{};
  alignas(ladder::kLineBytes) size_t calls_ = 0;  // Apart from what the other threads read.
};

template <class T>
Gradient<T>::Gradient(const Samples<T>& samples, Activation activation,
                      const GradientOptions& options)
    : driver_(std::make_unique<Driver>(samples, activation, options)) {}

template <class T>
Gradient<T>::Gradient(Gradient&&) noexcept = default;

template <class T>
Gradient<T>& Gradient<T>::operator=(Gradient&&) noexcept = default;

template <class T>
Gradient<T>::~Gradient() = default;

template <class T>
double Gradient<T>::operator()(std::span<const T> weights, std::span<T> out) {
  return driver_->call(weights, out);
}

template <class T>
const Plan& Gradient<T>::plan() const {
  return driver_->plan();
}

template class Gradient<float>;
template class Gradient<double>;

}  // namespace gradus
