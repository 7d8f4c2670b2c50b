// The driver, which runs any kernel: it cuts the rows into chunks, shares those among threads, and
// adds the chunks' sums in a fixed order.

#include <gradus/gradient.hpp>

#include <algorithm>

#include "core/arguments.hpp"
#include "core/backends.hpp"
#include "core/choice.hpp"
#include "core/chunk_plan.hpp"
#include "core/reduction.hpp"
#include "core/workspace.hpp"
#include "platform/memory.hpp"
#include "platform/team.hpp"

namespace gradus {

template <class T>
class Gradient<T>::Driver {
 public:
  Driver(const Samples<T>& samples, Activation activation, const GradientOptions& options)
      : backend_(core::widest_backend(options.isa)),
        operations_(core::operations_of<T>(backend_)),
        problem_(core::problem_of(samples, activation, core::caches_or_own(options.caches))),
        choice_(core::choose(backend_, problem_, options)),
        chunks_(problem_.rows, problem_.columns * sizeof(T), choice_.method.row_multiple),
        team_(at_most_one_a_chunk(options.threads), at_most_one_a_chunk(choice_.threads)),
        workspace_(problem_.columns, choice_.method.scratch_values, chunks_.count(), team_.size()),
        packed_(choice_.method.packed_bytes) {
    const ladder::Method<T>& method = choice_.method;
    if (choice_.kernel.sum_share == nullptr) {
      choice_.kernel.sum_share = core::kernel_named(backend_, "openmp").sum_share;
    }
    if (method.pack != nullptr) pack();
    kernels_view_ = method.view != nullptr ? method.view(problem_) : problem_;
    plan_ = {.kernel = choice_.kernel.name,
             .isa = backend_.isa,
             .threads = team_.size(),
             .repacked = method.pack != nullptr,
             .bytes_read = method.pack != nullptr
                               ? packed_.bytes()
                               : core::bytes_in_place<T>(problem_.rows, problem_.columns),
             .extra_bytes = workspace_.bytes() + packed_.bytes(),
             .stand_in = method.stand_in != nullptr ? method.stand_in : ""};
  }

  double call(std::span<const T> weights, std::span<T> out) {
    core::require_size("weights (one for each column, and the bias)", weights.size(),
                       problem_.columns + 1);
    core::require_size("places for the gradient", out.size(), problem_.columns + 1);
    const core::KernelFloatMode mode(backend_);
    const std::size_t threads =
        team_.run([this, weights, calls_so_far = calls_++](platform::Member member) {
          std::optional<core::KernelFloatMode> helpers_mode;
          if (member.index > 0) helpers_mode.emplace(backend_);
          sum_share(member, weights, calls_so_far);
        });
    core::reduce_across_shares(chunks_.count(), threads, adding_chunks());
    return operations_.means(problem_, workspace_.accumulators(0, 0), out.data());
  }

  const Plan& plan() const { return plan_; }

 private:
  struct ThreadsShare : ladder::Share {
    const Driver* driver;
    std::size_t thread;
    ladder::Weights<T> weights;
  };

  int at_most_one_a_chunk(int threads) const {
    return std::min(threads, static_cast<int>(chunks_.count()));
  }

  // Each thread packs what it will read.
  void pack() {
    problem_.packed = packed_.data();
    team_.run([this](platform::Member member) {
      const std::size_t end = member.end_of(chunks_.count());
      for (std::size_t chunk = member.first_of(chunks_.count()); chunk < end; ++chunk) {
        choice_.method.pack(problem_, chunks_.rows_of(chunk));
      }
    });
  }

  void sum_share(platform::Member member, std::span<const T> weights,
                 std::size_t calls_so_far) const {
    const std::size_t count = chunks_.count();
    const ThreadsShare share{
        {member.first_of(count), member.end_of(count), calls_so_far, sum_chunk},
        this,
        member.index,
        workspace_.copy_weights(weights, member.index)};
    choice_.kernel.sum_share(share);
    core::reduce_within_share(count, share.begin, share.end, adding_chunks());
  }

  static void sum_chunk(const ladder::Share& chunks, std::size_t chunk) {
    const auto& share = static_cast<const ThreadsShare&>(chunks);
    const Driver& self = *share.driver;
    ladder::Accumulators<T> accumulators = self.workspace_.accumulators(chunk, share.thread);
    self.operations_.sum_chunk(self.choice_.method, self.kernels_view_, share.weights,
                               self.chunks_.rows_of(chunk), accumulators);
  }

  auto adding_chunks() const {
    return [this](std::size_t to, std::size_t from) {
      const std::span<T> sums = workspace_.sums_of(to);
      operations_.add(sums.data(), workspace_.sums_of(from).data(), sums.size());
    };
  }

  const ladder::Backend& backend_;
  const ladder::Operations<T>& operations_;
  ladder::Problem<T> problem_;
  core::Choice<T> choice_;
  core::ChunkPlan chunks_;
  platform::Team team_;
  core::Workspace<T> workspace_;
  platform::Buffer<std::byte> packed_;
  ladder::Problem<T> kernels_view_{};
  Plan plan_{};
  alignas(ladder::kLineBytes) std::size_t calls_ = 0;  // Apart from what the other threads read.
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
