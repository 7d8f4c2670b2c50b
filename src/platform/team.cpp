#include "platform/team.hpp"

#include <pthread.h>
#include <sys/stat.h>

#include <array>
#include <atomic>

#include "platform/machine.hpp"

namespace gradus::platform {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;
using std::chrono::milliseconds;

// On busy cores a team waits whole time slices for its slowest member. Each such stall must be paid
// for by working alone for a multiple of its length, so stalls take a small share of the time. An
// idle machine has some too, and quiet time saves up for those.
constexpr microseconds kShortestStall{250};
constexpr int kPausePerStall = 16;
constexpr milliseconds kMostSavedUp{300};
constexpr milliseconds kLongestPause{1000};
std::atomic<Clock::time_point> paused_until{};

// OpenMP allocates, and ends or starts threads, whenever a region's size differs from the last
// one's. So every region is as large as the largest team that exists, and extra threads stay idle.
std::array<std::atomic<int>, Team::kMostThreads + 1> teams_of_size{};
std::atomic<int> largest_team{1};
thread_local int latest_region = 1;

// OpenMP's threads do not survive fork(), and the child would wait for them for ever.
std::atomic<bool> parent_had_threads{false};
bool threads_are_lost = false;

void before_fork() {
  struct stat tasks{};  // The folder has two links, and one more for each thread.
  parent_had_threads = stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink != 3;
}

[[maybe_unused]] const int fork_handlers = pthread_atfork(
    before_fork, nullptr, [] { threads_are_lost = threads_are_lost || parent_had_threads; });

// Inside a caller's parallel region the cores are taken, and a nested region would allocate.
bool can_start_threads() { return !threads_are_lost && omp_get_level() == 0; }

// Also readies OpenMP for the new size, so that no later run has to.
void count_team(int size, int change) {
  teams_of_size[size] += change;
  int largest = std::max<int>(size, largest_team);
  while (largest > 1 && teams_of_size[largest] == 0) --largest;
  largest_team = largest;
  if (largest == 1 || largest == latest_region || !can_start_threads()) return;
  latest_region = largest;
#pragma omp parallel num_threads(largest)
  asm volatile("");  // An empty region would be optimised away.
}

}  // namespace

int threads_for(std::size_t bytes) {
  // Waking a thread takes about as long as reading this much.
  constexpr std::size_t kBytesForOneThread = 128 << 10;
  const std::size_t worth = bytes / kBytesForOneThread;
  return worth < 2 ? 1 : static_cast<int>(std::min<std::size_t>(worth, usable_cores()));
}

Team::Team(int asked, int suggested)
    : size_(threads_are_lost ? 1 : std::clamp(asked == 0 ? suggested : asked, 1, kMostThreads)),
      gives_way_(asked == 0 && size_ > 1) {
  if (size_ == 1) return;
  Clock::time_point never_used{};
  paused_until.compare_exchange_strong(never_used, Clock::now());  // Nothing is saved up yet.
  count_team(size_, 1);
}

Team::~Team() {
  if (size_ > 1) count_team(size_, -1);
}

bool Team::may_start_threads(Time time) const {
  return size_ > 1 && can_start_threads() && !(gives_way_ && time < paused_until.load());
}

int Team::region_size() const { return std::max<int>(size_, largest_team); }

void Team::note_run(Time::duration taken, Time::duration alone) const {
  // Written only when it changes, since the other threads read its cache line.
  if (runs_are_long_ != (taken >= kShortestStall)) runs_are_long_ = !runs_are_long_;
  const Time::duration delay = taken - alone;
  if (delay < kShortestStall) return;
  const Clock::time_point end = Clock::now();
  const Clock::time_point paid_until = std::max(paused_until.load(), end - kMostSavedUp);
  paused_until = std::min(paid_until + kPausePerStall * delay, end + kLongestPause);
}

}  // namespace gradus::platform
