#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <memory>

#include "check/checker.hpp"
#include "check/crash_label.hpp"
#include "platform/machine.hpp"
#include "support/display.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "train/dataset.hpp"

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
  Entrant(std::string name, std::shared_ptr<Source<T>> source, Contender<T> contender,
          Setting setting)
      : name_(std::move(name)),
        source_(std::move(source)),
        contender_(std::move(contender)),
        setting_(std::move(setting)) {}

  const Result& check() {
    if (ready_.call) return row_;
    if (!source_->input) source_->input = source_->make();
    const check::CrashLabel label(contender_.name, name_);
    ready_ = contender_.prepare(*source_->input, setting_);
    row_ = {.contender = contender_.name,
            .role = contender_.role,
            .how = ready_.how,
            .stand_in = ready_.stand_in,
            .threads = ready_.threads,
            .extra_bytes = ready_.extra_bytes,
            .repack_seconds = ready_.repack_seconds};
    if (!ready_.measure_error) return row_;
    const check::Discrepancy worst = ready_.measure_error();
    const double limit = contender_.role == Role::kernel ? check::kErrorLimit : kPeerErrorLimit;
    row_.error = worst.error;
    if (worst.error > limit) {
      row_.failure = std::format("wrong: {}; the limit is {}", check::describe(worst), limit);
    } else if (ready_.miscount) {
      row_.failure = "wrong: " + *ready_.miscount;
    }
    return row_;
  }

  void time(benchmark::State& state) {
    if (check().failure) return state.SkipWithError(row_.failure->c_str());
    const check::CrashLabel label(contender_.name, name_);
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
    state.SetLabel(
        std::format("{}{}{}", name_of(row_.role), row_.how.empty() ? "" : ": ", row_.how));
  }

  std::string name_;
  std::shared_ptr<Source<T>> source_;
  Contender<T> contender_;
  Setting setting_;
  Ready ready_;
  Result row_;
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
    if (!std::ranges::contains(names, name))
      fail("--only: no '{}' here; choose from {}", name, join(names, ", "));
  }
}

const char* job_name(Job job) {
  if (job == Job::gradient) return "gradient";
  return job == Job::output ? "output" : "fit";
}

std::string variant_name(const std::string& isa, int threads) {
  std::vector<std::string> parts;
  if (!isa.empty()) parts.push_back("isa:" + isa);
  if (threads != 0) parts.push_back(std::format("threads:{}", threads));
  return join(parts, "/");
}

template <class T>
void plan_table(const Options& options, Activation activation,
                const std::shared_ptr<Source<T>>& source, const std::string& isa, int threads,
                Workload& workload) {
  const Shape& shape = source->shape;
  Table table{.job = job_name(options.job),
              .input = source->name,
              .type = std::format("f{}", 8 * sizeof(T)),
              .activation = std::string(name_of(activation)),
              .variant = variant_name(isa, threads),
              .rows = shape.rows,
              .columns = shape.columns,
              .data_bytes = shape.rows * (shape.columns + 1) * sizeof(T),
              .whole_numbers = shape.bytes};
  // Threads add the scheduler's noise, which a gate cannot use.
  const Setting setting{options.job, isa,
                        options.suite == Suite::gate ? std::max(threads, 1) : threads,
                        options.calls};
  for (const Contender<T>& contender : contenders_for<T>(options, shape.bytes)) {
    if (!options.only.empty() && !std::ranges::contains(options.only, contender.name)) continue;
    if (!check::is_affordable(contender.name, shape.rows, shape.columns)) {
      table.too_slow.push_back(contender.name);
      continue;
    }
    const std::string name =
        std::format("{}/{}/{}/{}/{}{}{}", table.job, table.input, table.type, table.activation,
                    contender.name, table.variant.empty() ? "" : "/", table.variant);
    if (!options.shard.contains(name + "/real_time")) continue;
    const auto entrant = std::make_shared<Entrant<T>>(name, source, contender, setting);
    workload.rows.push_back({name, workload.tables.size(), contender.name, contender.role,
                             [entrant] { return entrant->check(); },
                             [entrant](benchmark::State& state) { entrant->time(state); }});
  }
  workload.tables.push_back(std::move(table));
}

// Each thread count is a workload of its own, since a larger team would slow the smaller ones.
template <class T>
void plan_source(const Options& options, Activation activation, Source<T> described,
                 std::vector<Workload>& workloads) {
  const auto source = std::make_shared<Source<T>>(std::move(described));
  for (const int threads : options.threads) {
    Workload& workload = workloads.emplace_back();
    for (const std::string& isa : options.isas) {
      plan_table(options, activation, source, isa, threads, workload);
    }
  }
}

// Labels map to the activation's ends, so the file is read once for each type and activation.
// A pipe gives its content only once, which is then `piped`.
template <class T>
Source<T> source_in_file(const Options& options, const std::optional<std::string>& piped,
                         Activation activation) {
  const std::string& path = options.data_file;
  data::Input input =
      piped ? data::Input(path == "-" ? "standard input" : path, *piped) : data::Input(path);
  const auto dataset = std::make_shared<train::Dataset<T>>(
      train::load_dataset<T>(input, options.data, activation, train::Purpose::timing));
  const Samples<T> samples = dataset->samples();
  bool whole = true;
  for (std::size_t row = 0; row < samples.rows() && whole; ++row) {
    whole = std::ranges::all_of(samples.row(row), [](T x) { return x == std::round(x); });
  }
  const std::string name =
      piped ? "piped" : printable(std::filesystem::path(path).filename().string());
  return {name, Shape{.rows = samples.rows(), .columns = samples.columns(), .bytes = whole},
          [=] { return Input<T>(dataset->samples(), activation); }};
}

template <class T>
void plan_type(const Options& options, const std::optional<std::string>& piped,
               std::vector<Workload>& workloads) {
  const bool chosen = !options.shapes.empty() || !options.data_file.empty();
  for (const Activation activation : options.activations) {
    if (!options.data_file.empty()) {
      plan_source(options, activation, source_in_file<T>(options, piped, activation), workloads);
    }
    for (const Shape& shape :
         chosen ? options.shapes : shapes_of(options.suite, sizeof(T), options.seed)) {
      const auto make = [=] { return Input<T>(shape, activation); };
      plan_source<T>(options, activation, {name_of(shape), shape, make}, workloads);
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
    (type == "f32" ? plan_type<float> : plan_type<double>)(options, piped, workloads);
  return workloads;
}

}  // namespace gradus::bench
