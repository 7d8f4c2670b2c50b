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

  void wait_for_team() const {
    if (team_size > 1) {  // Alone, the barrier would bind to a region of the caller's.
#pragma omp barrier
    }
  }
};

// Runs work(member) on up to `threads` threads; OpenMP may grant fewer. `work` must not throw.
template <class Work>
void run_team(int threads, Work work) {
  // Inside a caller's parallel region the cores are taken, and a nested region would allocate.
  if (threads == 1 || omp_get_level() > 0) return work(Member{0, 1});
#pragma omp parallel num_threads(threads) firstprivate(work)
  work(Member{static_cast<std::size_t>(omp_get_thread_num()),
              static_cast<std::size_t>(omp_get_num_threads())});
}

}  // namespace gradus::core
