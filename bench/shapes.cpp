#include "shapes.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <random>
#include <regex>

#include "support/error.hpp"

namespace gradus::bench {
namespace {

std::size_t next_prime(std::size_t number) {
  for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return next_prime(number + 1);
  }
  return number;
}

// The sweep is laid out in bytes, so that float and double meet the same caches.
std::vector<Shape> sweep(std::size_t value_bytes, std::uint32_t seed) {
  enum Width { kExactly, kPrime, kPastPowerOfTwo };
  struct Point {
    double megabytes;
    std::size_t columns;
    Width width;
    bool bytes = false;
  };
  const std::size_t page = 4096 / value_bytes;
  const std::vector<Point> points{{0.04, 13, kPrime},       {0.1, 32, kPastPowerOfTwo},
                                  {0.3, 251, kPrime},       {0.6, 7, kPrime},
                                  {1, 64, kPastPowerOfTwo}, {1.5, page, kExactly},
                                  {3, 19, kPrime},          {4, 4096, kPastPowerOfTwo},
                                  {8, 5, kPrime},           {10, 128, kPastPowerOfTwo},
                                  {12, 30000, kExactly},    {16, 787, kPrime},
                                  {24, 47, kPrime},         {50, 1500, kPrime},
                                  {64, 11, kPrime},         {300, 4, kExactly},
                                  {300, 31, kPrime},        {300, 101, kPrime},
                                  {300, page, kExactly},    {300, 8191, kPrime},
                                  {300, 30000, kExactly},   {1000, 256, kPastPowerOfTwo},
                                  {300, 17, kPrime, true},  {300, 787, kPrime, true},
                                  {300, 5003, kPrime, true}};

  std::mt19937 random(seed);
  const auto near = [&](double value) {
    constexpr double kSpread = 0.6;
    const double factor =
        1 +
        kSpread * (static_cast<double>(random()) / static_cast<double>(std::mt19937::max()) - 0.5);
    return static_cast<std::size_t>(seed == 0 ? value : value * factor);
  };
  std::vector<Shape> shapes{{500, 4}};
  for (const Point& point : points) {
    std::size_t columns =
        point.width == kExactly ? point.columns : near(static_cast<double>(point.columns));
    if (point.width == kPrime) columns = next_prime(columns);
    if (point.width == kPastPowerOfTwo) columns = std::bit_floor(columns) + 1;
    const double rows = point.megabytes * 1e6 / static_cast<double>((columns + 1) * value_bytes);
    const bool largest = point.megabytes >= 1000;
    shapes.push_back(
        {.rows = next_prime(largest ? static_cast<std::size_t>(rows) + near(100) : near(rows)),
         .columns = columns,
         .bytes = point.bytes});
  }
  return shapes;
}

}  // namespace

Shape parse_shape(const std::string& text) {
  static const std::regex grammar(
      R"((\d{1,12})x(\d{1,9})(?:-stride(\d{1,9}))?(-bytes)?(-saturated)?)", std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(text, parts, grammar)) {
    fail("'{}' is no shape; write ROWSxCOLUMNS[-strideN][-bytes][-saturated], as in 1000x64", text);
  }
  const Shape shape{std::stoull(parts[1]), std::stoull(parts[2]),
                    parts[3].matched ? std::stoull(parts[3]) : 0, parts[4].matched,
                    parts[5].matched};
  if (shape.rows == 0 || shape.columns == 0) fail("the shape {} is empty", text);
  if (shape.stride != 0 && shape.stride < shape.columns)
    fail("the stride in {} is shorter than a row", text);
  return shape;
}

std::string name_of(const Shape& shape) {
  return std::format("{}x{}{}{}{}", shape.rows, shape.columns,
                     shape.stride == 0 ? "" : std::format("-stride{}", shape.stride),
                     shape.bytes ? "-bytes" : "", shape.saturated ? "-saturated" : "");
}

std::vector<Shape> shapes_of(Suite suite, std::size_t value_bytes, std::uint32_t seed) {
  if (suite == Suite::sweep) return sweep(value_bytes, seed);
  if (suite == Suite::gate) return {{1000, 6}, {.rows = 48, .columns = 150, .bytes = true}};
  return {{500, 4},
          {2000, 60},
          {100000, 16},
          {300, 8000},
          {8000000, 8},
          {500000, 128},
          {.rows = 60000, .columns = 784, .bytes = true}};
}

}  // namespace gradus::bench
