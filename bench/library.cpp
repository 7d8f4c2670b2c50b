// Gradus's own contenders, reached through the public interface only.

#include <memory>

#include <gradus/gradus.hpp>

#include "check/checker.hpp"
#include "contender.hpp"
#include "trial.hpp"

namespace gradus::bench {
namespace {

template <class T>
Ready ready_kernel(const std::string& name, Input<T>& input, const Setting& setting) {
  const GradientOptions options{
      .kernel = name, .threads = setting.threads, .calls = setting.calls, .isa = setting.isa};
  // First, so that its copy of the data is gone before the next is made.
  const auto miscount = input.census().fault_of(check::kernel_candidate<T>(options));
  std::shared_ptr<Gradient<T>> gradient;
  const double seconds = seconds_taken([&] {
    gradient = std::make_shared<Gradient<T>>(input.samples(), input.activation(), options);
  });
  const Plan plan = gradient->plan();
  const std::size_t passes = name == "naive" ? input.weights().size() + 1 : 1;
  return {.call =
              [gradient, weights = input.weights(),
               out = std::vector<T>(input.weights().size())]() mutable {
                benchmark::DoNotOptimize((*gradient)(weights, out));
              },
          .measure_error =
              [gradient, &input] {
                return check::measure_error<T>(std::ref(*gradient), input.weights(),
                                               input.expected());
              },
          .miscount = miscount,
          .how = plan.kernel == name ? "" : std::string(plan.kernel),
          .stand_in = std::string(plan.stand_in),
          .threads = plan.threads,
          .bytes_read = passes * plan.bytes_read,
          .extra_bytes = plan.extra_bytes,
          .repack_seconds = plan.repacked ? std::optional(seconds) : std::nullopt};
}

template <class T>
Perceptron<T> model_of(const Input<T>& input) {
  Perceptron<T> model(input.samples().columns(), input.activation());
  model.set_weights(input.weights());
  return model;
}

template <class T>
Ready ready_output(Input<T>& input, const Setting& /*setting*/) {
  const auto out = std::make_shared<platform::Buffer<T>>(input.samples().rows());
  const auto call = [model = model_of(input), samples = input.samples(), out] {
    model.output(samples, {out->data(), out->size()});
  };
  return {.call = call,
          .measure_error =
              [call, out, &input] {
                call();
                return check::worst_output<T>({out->data(), out->size()}, input.samples(),
                                              input.activation(), input.weights());
              },
          .threads = 0,
          .bytes_read = input.data_bytes()};
}

// An iteration is an epoch. The steps are too small to move the weights, so the work stays the
// same.
template <class T>
Ready ready_fit(Input<T>& input, const Setting& setting) {
  Ready ready = ready_kernel("auto", input, setting);
  ready.own_loop = [&input, setting](benchmark::State& state) {
    const auto keep_going = [&state](std::size_t, double, std::span<const T>) {
      return state.KeepRunning();
    };
    model_of(input).fit(input.samples(), {.learning_rate = 1e-12,
                                          .epochs = SIZE_MAX / 2,
                                          .on_epoch = keep_going,
                                          .threads = setting.threads});
  };
  return ready;
}

}  // namespace

template <class T>
std::vector<Contender<T>> library_contenders(Job job) {
  if (job == Job::output) return {{"auto", Role::kernel, ready_output<T>}};
  std::vector<Contender<T>> contenders;
  for (const KernelInfo& kernel : kernels()) {
    const std::string name(kernel.name);
    if (job == Job::fit && name != "auto") continue;
    contenders.push_back({name, Role::kernel, [name](Input<T>& input, const Setting& setting) {
                            return ready_kernel(name, input, setting);
                          }});
  }
  if (job == Job::fit) contenders.push_back({"epoch", Role::kernel, ready_fit<T>});
  return contenders;
}

template std::vector<Contender<float>> library_contenders(Job);
template std::vector<Contender<double>> library_contenders(Job);

}  // namespace gradus::bench
