// Generated workloads, and the suites made of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gradus::bench {

struct Shape {
  std::size_t rows, columns;
  std::size_t stride = 0;  // 0 for no padding between rows.
  bool bytes = false;      // Whole numbers from 0 to 255, as pixels are.
  bool saturated = false;  // Weights under which deltas would be subnormal.

  bool operator==(const Shape&) const = default;
};

// ROWSxCOLUMNS[-strideN][-bytes][-saturated]
Shape parse_shape(const std::string& text);
std::string name_of(const Shape& shape);

enum class Suite { tour, sweep, gate };

// A seed other than 0 moves the sweep's shapes to other awkward sizes nearby.
std::vector<Shape> shapes_of(Suite suite, std::size_t value_bytes, std::uint32_t seed);

}  // namespace gradus::bench
