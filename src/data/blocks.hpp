// Parses text on all cores while holding only a few blocks of it.
#pragma once

#include <algorithm>
#include <future>
#include <string>
#include <vector>

#include "data/input.hpp"
#include "data/splitter.hpp"
#include "platform/machine.hpp"
#include "platform/team.hpp"
#include "support/error.hpp"

namespace gradus::data {

inline constexpr std::size_t kMaxRowBytes = std::size_t{256} << 20;

[[noreturn]] inline void fail_at(const Input& input, std::size_t first_line, const BadLine& fault) {
  fail("{}, line {}{}", input.name(), first_line + fault.line, fault.message);
}

// About `bytes` of the input, ending with a row. `whole(text)` is the length of its whole rows.
// Empty at the end of the input.
template <class Whole>
std::string_view peek_rows(Input& input, std::size_t bytes, Whole whole) {
  for (;; bytes *= 2) {
    const std::string_view text = input.peek(bytes);
    if (text.size() < bytes) return text;
    if (const std::size_t size = whole(text); size > 0) return text.substr(0, size);
    if (bytes >= kMaxRowBytes) {
      fail("{}: a row is longer than the limit of {} MiB; look for a quote that is never closed",
           input.name(), kMaxRowBytes >> 20);
    }
  }
}

// Calls parse(text, part) for each block, on several threads, and then take(part, first_line) for
// each in order, on this one. `parse` returns its number of line ends, or throws BadLine.
// Parts are used again, so that their memory is touched for the first time only once.
template <class Part, class Whole, class Parse, class Take>
void parse_blocks(Input& input, std::size_t block_bytes, std::size_t line, Whole whole, Parse parse,
                  Take take) {
  constexpr std::size_t kReadsInAParse = 8;
  constexpr int kMostThreads = 8;  // More would wait for the one thread that reads and takes.
  struct alignas(128) Slot {
    std::string text;
    Part part;
    std::future<std::size_t> lines;  // Last, so that its thread ends before the rest is freed.
  };
  std::vector<Slot> slots(std::min(platform::usable_cores(), kMostThreads) + 2);
  std::size_t started = 0;
  for (std::size_t taken = 0;; ++taken) {
    while (started < taken + slots.size()) {
      const std::string_view text = peek_rows(input, block_bytes, whole);
      if (text.empty()) break;
      Slot& slot = slots[started++ % slots.size()];
      slot.text = text;
      input.skip(text.size());
      const bool worth_a_thread = platform::threads_for(kReadsInAParse * text.size()) > 1;
      slot.lines = std::async(
          worth_a_thread ? std::launch::async | std::launch::deferred : std::launch::deferred,
          [&slot, &parse] { return parse(slot.text, slot.part); });
    }
    if (taken == started) return;
    Slot& slot = slots[taken % slots.size()];
    try {
      const std::size_t lines = slot.lines.get();
      take(slot.part, line);
      line += lines;
    } catch (const BadLine& fault) {
      fail_at(input, line, fault);
    }
  }
}

}  // namespace gradus::data
