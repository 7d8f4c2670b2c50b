#include "options.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <map>

#include <gradus/gradient.hpp>

#include "data/command_line.hpp"
#include "support/error.hpp"
#include "support/output.hpp"

namespace gradus::bench {
namespace {

constexpr const char* kExamples =
    R"(Every flag of Google Benchmark works too, such as --benchmark_filter=REGEX,
--benchmark_out=FILE and --benchmark_list_tests; --benchmark_help lists them.

Examples:
  gradus-bench
  gradus-bench --data table.csv --type float,double
  gradus-bench --shape 100000x64 --only scalar,auto,eigen --threads 1,2)";

// The value of a flag of Google Benchmark's, which may also come from the environment.
std::optional<std::string> library_flag(const std::vector<std::string>& arguments,
                                        const std::string& name) {
  std::optional<std::string> value;
  std::string variable = name;
  std::ranges::transform(name, variable.begin(), toupper);
  if (const char* preset = std::getenv(variable.c_str())) value = preset;
  for (const std::string& argument : arguments) {
    if (argument == "--" + name) value = "true";
    if (argument.starts_with("--" + name + "=")) value = argument.substr(name.size() + 3);
  }
  return value;
}

void initialise_library(std::vector<std::string> arguments, const char* program, Options& options) {
  // Many short repetitions in random order, so that drift hits every contender alike.
  const std::map<std::string, std::string> defaults{
      {"benchmark_repetitions", "7"},
      {"benchmark_min_time", "0.015" GRADUS_SECONDS_SUFFIX},
      {"benchmark_enable_random_interleaving", "true"}};
  for (const auto& [name, value] : defaults) {
    if (!library_flag(arguments, name)) arguments.push_back(std::format("--{}={}", name, value));
  }
  options.display_format = library_flag(arguments, "benchmark_format").value_or("");
  options.out_file = library_flag(arguments, "benchmark_out").value_or("");
  if (!options.out_file.empty()) {
    prepare_outputs({{"--benchmark_out", options.out_file}}, {{"the data", options.data_file}});
    arguments.emplace_back("--benchmark_out=/dev/null");  // The library would empty the file.
  }
  options.out_format = library_flag(arguments, "benchmark_out_format").value_or("json");
  const std::string list =
      CLI::detail::to_lower(library_flag(arguments, "benchmark_list_tests").value_or("0"));
  options.list_only = !(list == "0" || list == "f" || list == "n" || list == "false" ||
                        list == "no" || list == "off");

  std::vector<char*> words{const_cast<char*>(program)};
  for (std::string& argument : arguments) words.push_back(argument.data());
  int count = static_cast<int>(words.size());
  // The library answers a bad value with its help and exit status 0.
  benchmark::Initialize(&count, words.data(), [] {
    std::fputs("gradus-bench: a --benchmark_ flag has a bad value; see --benchmark_help\n", stderr);
    std::exit(kCouldNotRun);
  });
  if (count > 1) fail("unknown argument {}; see --help", words[1]);
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Checks and times the perceptron's gradient kernels beside their peers.",
               "gradus-bench");
  app.footer(kExamples)->allow_extras()->set_version_flag("--version", GRADUS_VERSION);
  const auto each = [&](const char* name, auto& values, auto parse, const char* help) {
    const auto fill = [&values, parse](const std::vector<std::string>& words) {
      values.clear();
      for (const std::string& word : words) {
        auto value = parse(word);
        if (!std::ranges::contains(values, value)) values.push_back(std::move(value));
      }
    };
    return app.add_option_function<std::vector<std::string>>(name, fill, help)->delimiter(',');
  };
  const auto as_is = [](const std::string& word) { return word; };
  const auto type_named = [](const std::string& word) {
    return std::string(word == "float" ? "f32" : word == "double" ? "f64" : word);
  };
  const std::map<std::string, Suite> suites{
      {"tour", Suite::tour}, {"sweep", Suite::sweep}, {"gate", Suite::gate}};
  const std::map<std::string, Job> jobs{
      {"gradient", Job::gradient}, {"output", Job::output}, {"fit", Job::fit}};

  app.add_flag("--check", options.check_only, "Check without timing, on hard inputs too");
  app.add_flag("--details", options.details, "Show every kernel, peer and ceiling on every input");
  app.add_flag("--json", options.json, "Print the tables as JSON")->excludes("--check");
  app.add_option("--data", options.data_file, "A table to run on: delimited text, .npy or LIBSVM");
  data::add_data_options(app, options.data);
  each("--shape", options.shapes, parse_shape,
       "Generated data: ROWSxCOLUMNS[-strideN][-bytes][-saturated]");
  app.add_option_function<std::string>(
         "--suite", [&](const std::string& name) { options.suite = suites.at(name); },
         "tour (default), sweep (26 shapes, to 1 GB) or gate (for gradus compare)")
      ->check(CLI::IsMember(suites))
      ->excludes("--data", "--shape");
  app.add_option("--seed", options.seed, "Draws other shapes for the sweep, and other hard inputs");
  each("--type", options.types, type_named, "Default: float")
      ->check(CLI::IsMember({"float", "double", "f32", "f64"}));
  each("--activation", options.activations, activation_named,
       "logit (default; also called sigmoid), tanh, relu, linear, step");
  each("--isa", options.isas, as_is, "Instruction sets; default: the widest")
      ->check(CLI::IsMember(
          std::vector<std::string>(instruction_sets().begin(), instruction_sets().end())));
  each(
      "--threads", options.threads, [](const std::string& word) { return std::stoi(word); },
      "Thread counts; default: 0, each contender's own choice")
      ->check(CLI::Range(0, 1024));
  each("--only", options.only, as_is, "Kernels, peers and ceilings by name");
  app.add_option("--calls", options.calls,
                 "How many calls `auto` expects; with 1, peers too work in place")
      ->check(CLI::Range(std::size_t{1}, SIZE_MAX / 2))
      ->capture_default_str();
  app.add_option_function<std::string>(
         "--job", [&](const std::string& name) { options.job = jobs.at(name); },
         "What to time; default: gradient")
      ->check(CLI::IsMember(jobs));
  app.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { options.shard = parse_shard(text); },
      "I/N: run only part I of N");
  app.add_flag_callback("--benchmark_help",
                        [] {
                          benchmark::PrintDefaultHelp();
                          std::exit(kFine);
                        })
      ->group("");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    app.exit(done);
    return std::nullopt;
  }
  const bool chose_isa = !options.isas.front().empty();
  if (options.job != Job::gradient && chose_isa)
    fail("--isa is for --job gradient; set GRADUS_ISA instead");
  if (options.job == Job::output && options.threads != std::vector{0})
    fail("--job output picks its own threads; set OMP_NUM_THREADS instead");
  initialise_library(app.remaining(), argv[0], options);
  return options;
}

}  // namespace gradus::bench
