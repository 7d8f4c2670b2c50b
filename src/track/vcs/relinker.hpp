#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

#include "track/vcs/link_record.hpp"

namespace gradus::track {

// Links a program or a shared library again with its code at other addresses. A loop's speed can
// depend by 20% on where it lies, and any unrelated edit moves it.
class Relinker {
 public:
  // Nothing if the link of `file` was not recorded, or cannot be repeated with the same result.
  // It keeps its own files in `folder`.
  static std::optional<Relinker> of(const std::filesystem::path& file,
                                    const std::filesystem::path& records,
                                    const std::filesystem::path& folder);

  // With a seed, puts unused bytes before each object and library. False if the link fails.
  bool link(std::optional<std::uint32_t> seed, const std::filesystem::path& output) const;

 private:
  Relinker(LinkRecord record, std::filesystem::path folder)
      : record_(std::move(record)), folder_(std::move(folder)) {}

  // The object file or archive that this word of the command names.
  std::optional<std::filesystem::path> input_at(std::size_t place) const;
  void make_inputs_movable();
  std::filesystem::path with_padded_members(const std::filesystem::path& archive,
                                            unsigned steps) const;
  std::filesystem::path padding(unsigned steps) const;

  LinkRecord record_;
  std::filesystem::path folder_;
  std::map<std::size_t, std::filesystem::path> movable_inputs_;  // By their place in the command.
};

}  // namespace gradus::track
