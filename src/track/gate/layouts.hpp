#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "track/results/results.hpp"
#include "track/vcs/relinker.hpp"

namespace gradus::track {

// The code layouts of two builds, which are linked as they are needed.
class Layouts {
 public:
  struct Original {
    std::vector<std::filesystem::path> files;  // The program, then its own shared libraries.
    std::filesystem::path links;               // The records of how they were linked.
  };

  Layouts(BothSides<Original> originals, std::filesystem::path folder, std::uint32_t seed)
      : originals_(std::move(originals)), folder_(std::move(folder)), seed_(seed) {}

  // False if it cannot be linked, or there is no room for so many.
  bool provide(std::size_t layout);

  // In the place of the original's files.
  const std::vector<std::filesystem::path>& files(std::size_t layout, SideIndex side) const {
    return layouts_.at(layout)[side];
  }

  std::size_t count() const { return layouts_.size(); }

 private:
  bool link_another();

  BothSides<Original> originals_;
  std::filesystem::path folder_;
  std::uint32_t seed_;
  BothSides<std::vector<std::optional<Relinker>>> relinkers_;
  std::vector<BothSides<std::vector<std::filesystem::path>>> layouts_;
  std::uintmax_t bytes_ = 0;
  bool exhausted_ = false;
};

}  // namespace gradus::track
