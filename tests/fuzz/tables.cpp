// Fuzzes the table reader that FUZZED_FORMAT names. The last two bytes of an input pick the
// options. A reader may refuse, but it must not crash, let a bad value through, or depend on its
// block size.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "data/formats.hpp"
#include "train/dataset.hpp"

namespace {

using namespace gradus;

std::string_view format_of(std::string_view content) {
  if (content.starts_with(data::kNpyMagic)) return "npy";
  return data::looks_like_libsvm(content) ? "libsvm" : "delimited";
}

// The shape, the targets and the first columns. Empty for a refusal.
template <class T>
std::vector<double> digest(std::string_view content, const data::DataOptions& options,
                           Activation activation) {
  constexpr std::size_t kMostColumns = 256;
  try {
    data::Input input("input", std::string(content));
    const auto dataset =
        train::load_dataset<T>(input, options, activation, train::Purpose::training);
    const Samples<T> samples = dataset.samples();
    std::vector<double> values{static_cast<double>(samples.columns())};
    for (std::size_t row = 0; row < samples.rows(); ++row) {
      const auto features = samples.row(row).first(std::min(samples.columns(), kMostColumns));
      values.insert(values.end(), features.begin(), features.end());
      values.push_back(samples.target(row));
    }
    for (const double value : values) {
      if (!std::isfinite(value)) std::abort();
    }
    return values;
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size < 2) return 0;
  const std::string_view content(reinterpret_cast<const char*>(bytes), size - 2);
  if (format_of(content) != FUZZED_FORMAT) return 0;
  const auto flag = [&](int bit) { return (bytes[size - 2] >> bit & 1) != 0; };
  data::DataOptions options{.read = {.skip_rows = flag(0) ? 1U : 0U, .drop_missing = flag(1)}};
  if (flag(2)) options.target = "1";
  if (flag(3)) options.drop = {"2"};
  if (flag(4)) options.positive = "1";
  if (flag(5)) options.read.header = flag(6);
  const Activation activation = kActivations[bytes[size - 1] % kActivations.size()];
  const auto read = flag(7) ? digest<float> : digest<double>;

  const std::vector<double> in_one_block = read(content, options, activation);
  options.read.block_bytes = 1 + bytes[size - 1] / 4;
  if (read(content, options, activation) != in_one_block) std::abort();
  return 0;
}
