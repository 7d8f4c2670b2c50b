// The one place where threads start.
#pragma once

#include <omp.h>

#include <cstddef>

namespace gradus::core {

struct Member {
  std::size_t index, team_size;

  // This member's share of `count` things is [first_of, end_of).
  std::size_t first_of(std::size_t count) const { return count * index / team_size; }
  std::size_t end_of(std::size_t count) const { return count * (index + 1) / team_size; }
};

// Runs work(member) on up to `threads` threads, and returns how many OpenMP granted. `work` must
// not throw.
template <class Work>
std::size_t run_team(int threads, Work work) {
  // Inside a caller's parallel region the cores are taken, and a nested region would allocate.
  if (threads == 1 || omp_get_level() > 0) {
    work(Member{0, 1});
    return 1;
  }
  alignas(64) std::size_t granted = 0;
#pragma omp parallel num_threads(threads) firstprivate(work)
  {
    const Member member{static_cast<std::size_t>(omp_get_thread_num()),
                        static_cast<std::size_t>(omp_get_num_threads())};
    work(member);
    if (member.index == 0) granted = member.team_size;
  }
  return granted;
}

}  // namespace gradus::core
