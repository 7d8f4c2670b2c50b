// A bad neighbour: one thread a core, each of which in turn sleeps, computes or sweeps memory,
// for a random 20 to 500 ms. It runs until it is ended.
#include <chrono>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

namespace {

[[noreturn]] void disturb() {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kBlock = 1 << 20;
  std::vector<char> memory(256 * kBlock);
  std::mt19937 random(std::random_device{}());
  while (true) {
    const auto end = Clock::now() + std::chrono::milliseconds(20 + random() % 480);
    if (random() % 2 == 0) std::this_thread::sleep_until(end);
    const bool sweeps = random() % 2 == 0;
    while (Clock::now() < end) {
      if (sweeps) {
        std::memmove(&memory[random() % 256 * kBlock], &memory[random() % 256 * kBlock], kBlock);
      } else {
        random.discard(10'000);
      }
    }
  }
}

}  // namespace

int main() {
  for (unsigned core = 1; core < std::thread::hardware_concurrency(); ++core) {
    std::thread(disturb).detach();
  }
  disturb();
}
