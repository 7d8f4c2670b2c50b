#include "track/gate/layouts.hpp"

#include <format>

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Of the free space in the temporary folder.
constexpr double kShareOfDisk = 0.25;
constexpr std::size_t kMostLayouts = 512;

}  // namespace

bool Layouts::provide(std::size_t layout) {
  while (layout >= layouts_.size() && !exhausted_) exhausted_ = !link_another();
  return layout < layouts_.size();
}

bool Layouts::link_another() {
  fs::create_directories(folder_);
  const auto room = static_cast<double>(fs::space(folder_).available + bytes_);
  if (layouts_.size() == kMostLayouts || static_cast<double>(bytes_) > kShareOfDisk * room) {
    return false;
  }
  BothSides<std::vector<fs::path>> layout;
  for (const SideIndex side : {kOld, kNew}) {
    const auto& [files, links] = originals_[side];
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (layouts_.empty()) relinkers_[side].push_back(Relinker::of(files[i], links, folder_));
      const std::optional<Relinker>& relinker = relinkers_[side][i];
      if (!relinker && i == 0) return false;
      if (!relinker) {  // A library that came ready made.
        layout[side].push_back(files[i]);
        continue;
      }
      // Both sides get the same padding, so that code which did not move is compared in one place.
      const auto seed = static_cast<std::uint32_t>(seed_ + layouts_.size() + kMostLayouts * i);
      const fs::path output = folder_ / std::format("{}-{}-{}", layouts_.size(), int(side), i);
      if (!relinker->link(seed, output)) return false;
      bytes_ += fs::file_size(output);
      layout[side].push_back(output);
    }
  }
  layouts_.push_back(std::move(layout));
  return true;
}

}  // namespace gradus::track
