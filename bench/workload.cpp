#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>

#include "check/checker.hpp"
#include "data/dataset.hpp"
#include "platform/machine.hpp"
#include "report/text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace gradus::bench {
namespace {

// Peers keep plain running sums, whose error grows with the rows.
constexpr double kPeerErrorLimit = 4096;

template <class T>
struct Source {
  std::string name;
  Shape shape;
  std::function<Input<T>()> make;
  std::optional<Input<T>> input;
};

template <class T>
class Entrant {
 public:
  Entrant(std::shared_ptr<Source<T>> source, Contender<T> contender, Setting setting)
      : source_(std::move(source)),
        contender_(std::move(contender)),
        setting_(std::move(setting)) {}

  const report::BenchRow& check() {
    if (ready_.call) return row_;
    if (!source_->input) source_->input = source_->make();
    ready_ = contender_.prepare(*source_->input, setting_);
    row_ = {.contender = contender_.name, .role = contender_.role, .how = ready_.how};
    if (!ready_.measure_error) return row_;
    const double error = ready_.measure_error();
    const double limit =
        contender_.role == report::Role::kernel ? check::kErrorLimit : kPeerErrorLimit;
    row_.error = error;
    if (error > limit)
      row_.failure =
          fmt::format("wrong: off by {:.3g} epsilons, and the limit is {}", error, limit);
    return row_;
  }

  void time(benchmark::State& state) {
    if (check().failure) return state.SkipWithError(row_.failure->c_str());
    if (ready_.own_loop) {
      ready_.own_loop(state);
    } else {
      ready_.call();  // The caches are full of the contender before.
      while (state.KeepRunning()) ready_.call();
    }
    describe(state);
  }

 private:
  void describe(benchmark::State& state) const {
    const Shape& shape = source_->shape;
    const std::size_t values = shape.rows * (shape.columns + 1);
    const auto count = [&](const char* name, auto value) {
      state.counters[name] = static_cast<double>(value);
    };
    count("rows", shape.rows);
    count("columns", shape.columns);
    count("data_bytes", values * sizeof(T));
    count("flops", values * (setting_.job == Job::output ? 2 : 4));
    count("bytes_read", ready_.bytes_read);
    count("extra_bytes", ready_.extra_bytes);
    count("threads_used", ready_.threads);
    // The CSV reporter wants the same counters in every row.
    count("repack_seconds", ready_.repack_seconds.value_or(0));
    count("error", row_.error.value_or(0));
    state.SetLabel(report::label_of(row_));
  }

  std::shared_ptr<Source<T>> source_;
  Contender<T> contender_;
  Setting setting_;
  Ready ready_;
  report::BenchRow row_;
};

template <class T>
std::vector<Contender<T>> contenders_for(const Options& options, bool may_be_narrow) {
  std::vector<Contender<T>> all = library_contenders<T>(options.job);
  if (options.suite != Suite::gate) {
    std::ranges::move(peers<T>(options.job), std::back_inserter(all));
    if (options.job == Job::gradient)
      std::ranges::move(ceilings<T>(may_be_narrow), std::back_inserter(all));
  }
  return all;
}

void refuse_unknown_contenders(const Options& options) {
  std::vector<std::string> names;
  for (const auto& contender : contenders_for<float>(options, true))
    names.push_back(contender.name);
  for (const std::string& name : options.only) {
    if (std::ranges::count(names, name) == 0)
      fail("--only: no '{}' here; choose from {}", name, fmt::join(names, ", "));
  }
}

const char* job_name(Job job) {
  if (job == Job::gradient) return "gradient";
  return job == Job::output ? "output" : "fit";
}

std::string variant_name(const std::string& isa, int threads) {
  return (isa.empty() ? "" : "/isa:" + isa) +
         (threads == 0 ? "" : fmt::format("/threads:{}", threads));
}

template <class T>
Workload plan_one(const Options& options, Activation activation, Source<T> described) {
  const auto source = std::make_shared<Source<T>>(std::move(described));
  Workload workload;
  for (const Contender<T>& contender : contenders_for<T>(options, source->shape.bytes)) {
    if (!options.only.empty() && std::ranges::count(options.only, contender.name) == 0) continue;
    if (!check::is_affordable(contender.name, source->shape.rows, source->shape.columns)) {
      workload.too_slow.push_back(contender.name);
      continue;
    }
    for (const std::string& isa : options.isas) {
      for (const int threads : options.threads) {
        const std::string name =
            fmt::format("{}/{}/f{}/{}/{}{}", job_name(options.job), source->name, 8 * sizeof(T),
                        name_of(activation), contender.name, variant_name(isa, threads));
        if (!options.shard.contains(name + "/real_time")) continue;
        // Threads add the scheduler's noise, which a gate cannot use.
        const int used = options.suite == Suite::gate ? std::max(threads, 1) : threads;
        const auto entrant = std::make_shared<Entrant<T>>(
            source, contender, Setting{options.job, isa, used, options.calls});
        workload.rows.push_back({name, contender.name, contender.role,
                                 [entrant] { return entrant->check(); },
                                 [entrant](benchmark::State& state) { entrant->time(state); }});
      }
    }
  }
  return workload;
}

// Labels map to the activation's ends, so the file is read once for each type and activation.
// A pipe gives its content only once, which is then `piped`.
template <class T>
Source<T> source_in_file(const Options& options, const std::optional<std::string>& piped,
                         Activation activation) {
  const std::string& path = options.data_file;
  data::Input input =
      piped ? data::Input(path == "-" ? "standard input" : path, *piped) : data::Input(path);
  const auto dataset = std::make_shared<data::Dataset<T>>(
      data::load_dataset<T>(input, options.data, activation, data::Purpose::timing));
  const Samples<T> samples = dataset->samples();
  const bool whole =
      std::ranges::all_of(samples.row(0), [](T value) { return value == std::round(value); });
  const std::string name =
      piped ? "piped" : report::printable(std::filesystem::path(path).filename().string());
  return {name, Shape{.rows = samples.rows(), .columns = samples.columns(), .bytes = whole},
          [=] { return Input<T>(dataset->samples(), activation); }};
}

template <class T>
void plan_type(const Options& options, const std::optional<std::string>& piped,
               std::vector<Workload>& workloads) {
  const bool chosen = !options.shapes.empty() || !options.data_file.empty();
  for (const Activation activation : options.activations) {
    if (!options.data_file.empty())
      workloads.push_back(
          plan_one(options, activation, source_in_file<T>(options, piped, activation)));
    for (const Shape& shape :
         chosen ? options.shapes : shapes_of(options.suite, sizeof(T), options.seed)) {
      workloads.push_back(plan_one<T>(options, activation, {name_of(shape), shape, [=] {
                                                              return Input<T>(shape, activation);
                                                            }}));
    }
  }
}

}  // namespace

std::vector<Workload> plan_workloads(const Options& options) {
  refuse_unknown_contenders(options);
  std::optional<std::string> piped;
  if (options.data_file == "-" || std::filesystem::is_fifo(options.data_file)) {
    piped = read_file(options.data_file == "-" ? "/dev/stdin" : options.data_file,
                      platform::free_memory() / 4);
  }
  std::vector<Workload> workloads;
  for (const std::string& type : options.types)
    (type == "float" ? plan_type<float> : plan_type<double>)(options, piped, workloads);
  return workloads;
}

}  // namespace gradus::bench
