// The one place where the library's threads start.
#pragma once

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace gradus::platform {

struct Member {
  std::size_t index, team_size;

  // This member's share of `count` things is [first_of, end_of).
  std::size_t first_of(std::size_t count) const { return count * index / team_size; }
  std::size_t end_of(std::size_t count) const { return count * (index + 1) / team_size; }
};

// How many threads a piece of work keeps busy, if it takes as long as reading `bytes` from cache.
int threads_for(std::size_t bytes);

// One caller at a time.
class Team {
 public:
  static constexpr int kMostThreads = 1024;

  // Of `asked` threads. If that is 0 it has `suggested` ones, and leaves the work to the caller's
  // thread whenever other programs keep them waiting for a core.
  Team(int asked, int suggested);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  int size() const { return size_; }

  // Runs work(member) for each member, and returns how many there were. `work` must not throw.
  template <class Work>
  std::size_t run(Work work) const {
    const Time start = now();
    if (may_start_threads(start)) return run_in_parallel(work, start);
    work(Member{0, 1});
    return 1;
  }

 private:
  using Time = std::chrono::steady_clock::time_point;

  // Not inline, because clang starts OpenMP's runtime on entering a function with a region.
  template <class Work>
  [[gnu::noinline]] std::size_t run_in_parallel(Work work, Time start) const {
    struct alignas(64) {
      std::size_t team_size;
      Time::duration work;
    } leader{};
    const std::size_t size = size_;
    const bool timed = gives_way_ && runs_are_long_;
#pragma omp parallel num_threads(region_size()) firstprivate(work, size, timed)
    {
      const Member member{static_cast<std::size_t>(omp_get_thread_num()),
                          std::min<std::size_t>(size, omp_get_num_threads())};
      const bool leads = member.index == 0;
      const Time begun = leads && timed ? now() : Time();
      if (member.index < member.team_size) work(member);
      if (leads) leader = {member.team_size, timed ? now() - begun : Time::duration()};
    }
    if (gives_way_) note_run(now() - start, static_cast<int>(leader.team_size) * leader.work);
    return leader.team_size;
  }

  Time now() const { return gives_way_ ? std::chrono::steady_clock::now() : Time(); }
  bool may_start_threads(Time time) const;
  int region_size() const;
  // `alone` is how long the leader would have taken for all the work.
  void note_run(Time::duration taken, Time::duration alone) const;

  int size_;
  bool gives_way_;
  mutable bool runs_are_long_ = true;  // Beside a stall, a short run's work is not worth timing.
};

}  // namespace gradus::platform
