#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "contender.hpp"
#include "data/options.hpp"
#include "shapes.hpp"
#include "support/shard.hpp"

namespace gradus::bench {

struct Options {
  bool check_only = false;
  bool details = false;
  bool json = false;
  Job job = Job::gradient;
  Suite suite = Suite::tour;
  std::uint32_t seed = 0;
  std::vector<Shape> shapes;
  std::string data_file;
  data::DataOptions data;
  std::vector<std::string> types{"f32"};
  std::vector<Activation> activations{Activation::logit};
  std::vector<std::string> isas{""};
  std::vector<int> threads{0};
  std::vector<std::string> only;
  std::size_t calls = 10000;
  Shard shard;

  // Those of Google Benchmark's flags that the harness must know too.
  bool list_only = false;
  std::string display_format;  // Empty for Gradus's tables.
  std::string out_file;
  std::string out_format = "json";
};

// Also initialises Google Benchmark. Nothing if only help was asked for.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace gradus::bench
