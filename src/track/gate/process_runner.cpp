#include "track/gate/process_runner.hpp"

#include <sys/statvfs.h>

#include <algorithm>
#include <format>

#include "platform/machine.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

// Linking this many layouts counts as building, and is not charged to the budget.
constexpr std::size_t kFreeLayouts = 12;

// The kernel moves the stack by whole pages. With matched addresses, the environment must.
constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kLongestVariable = 120'000;
constexpr unsigned kMostLibraryShift = 1 << 16;

bool forbids_programs(const fs::path& folder) {
  struct statvfs status{};
  return statvfs(folder.c_str(), &status) == 0 && (status.f_flag & ST_NOEXEC) != 0;
}

// The same file, with extra slashes before its name.
std::string path_of_length(std::string path, std::size_t length) {
  return path.insert(path.rfind('/'), length - path.size(), '/');
}

std::size_t length_of(const std::vector<std::string>& strings) {
  std::size_t length = 0;
  for (const std::string& text : strings) length += text.size() + 1;
  return length;
}

}  // namespace

ProcessRunner::ProcessRunner(BothSides<Side> sides, fs::path folder, double start)
    : sides_(std::move(sides)),
      folder_(std::move(folder)),
      start_(start),
      allowed_cores_(platform::allowed_cores()) {
  const auto cores = static_cast<double>(allowed_cores_.size());
  slots_.resize(
      static_cast<std::size_t>(std::clamp(platform::cpu_quota().value_or(cores), 1.0, cores)));
  // Under a quota, other containers would all choose the same first few.
  std::ranges::shuffle(allowed_cores_, random_);

  for (const SideIndex side : {kOld, kNew}) {
    const fs::path& file = sides_[side].program.file;
    if (!is_elf_file(file) || forbids_programs(folder_)) continue;
    files_[side] = sides_[side].libraries;
    files_[side].insert(files_[side].begin(), fs::canonical(file));
  }
  const auto can_relink = [&](SideIndex side) {
    return !files_[side].empty() && !sides_[side].program.links.empty();
  };
  if (can_relink(kOld) && can_relink(kNew)) {
    layouts_.emplace(BothSides<Layouts::Original>{{{files_[kOld], sides_[kOld].program.links},
                                                   {files_[kNew], sides_[kNew].program.links}}},
                     folder_ / "layouts", random_());
  }
}

std::size_t ProcessRunner::free_memory() const { return platform::free_memory(); }

bool ProcessRunner::provide_layout(std::size_t layout) {
  const double before = running_seconds();
  const bool provided = layouts_ && layouts_->provide(layout);
  if (layout < kFreeLayouts) start_ += running_seconds() - before;
  return provided;
}

ProcessRunner::Launch ProcessRunner::prepare(std::size_t core, SideIndex side,
                                             const PairRequest& request) {
  const fs::path own = folder_ / std::format("{}-{}", core, side == kOld ? "old" : "new");
  Launch launch{side,
                sides_[side].program.command(),
                {request.names, request.window, own.string() + ".json"}};
  launch.program.timeout = request.timeout;
  launch.program.cores = request.placement == Placement::whole_machine
                             ? allowed_cores_
                             : std::vector{allowed_cores_[core]};
  if (files_[side].empty()) return launch;
  std::optional<FreshCopy>& copy = slots_[core].copies[side];
  if (!copy) {
    std::vector<fs::path> places = files_[side];
    places[0].replace_filename(sides_[side].program.file.filename());  // A link keeps its name.
    copy.emplace(places, own);
  }
  copy->prepare(launch.program,
                request.layout ? layouts_.value().files(*request.layout, side) : files_[side],
                request.names);
  return launch;
}

// The lengths of the environment and of the arguments shift the stack and the heap, which can
// change a time by several percent: a program can differ from itself under a longer name. So the
// lengths are made equal within a pair, and vary between pairs, which turns that bias into noise.
void ProcessRunner::pad(std::vector<Launch>& launches, std::size_t most_environment) {
  const auto beyond_longest = [&](auto length, std::size_t most) {
    return std::max(length(launches.front()), length(launches.back())) + random_() % most;
  };
  const std::size_t program =
      beyond_longest([](const Launch& one) { return one.program.words[0].size(); }, 256);
  const std::size_t report =
      beyond_longest([](const Launch& one) { return one.request.report.native().size(); }, 2048);
  const std::size_t environment = beyond_longest(
      [](const Launch& one) { return length_of(one.program.environment); }, most_environment);
  for (Launch& launch : launches) {
    Command& command = launch.program;
    command.words[0] = path_of_length(command.words[0], program);
    launch.request.report = path_of_length(launch.request.report, report);
    command.environment.push_back("GRADUS_PADDING=" +
                                  std::string(environment - length_of(command.environment), 'x'));
  }
}

void ProcessRunner::spawn(Launch& launch) const {
  const Harness& harness = *sides_[launch.side].harness;
  launch.process = std::make_unique<Process>(harness.command(launch.program, launch.request));
}

void ProcessRunner::start(std::size_t core, const PairRequest& request) {
  std::vector<SideIndex> order = {kNew};
  if (!request.new_side_only) order.insert(order.begin() + int(random_() % 2), kOld);
  std::vector<Launch>& launches = slots_[core].launches;
  for (const SideIndex side : order) launches.push_back(prepare(core, side, request));
  pad(launches, request.matches_addresses ? kLongestVariable : kPageBytes);
  if (request.matches_addresses) {
    launches.front().program.library_shift = launches.back().program.library_shift =
        random_() % kMostLibraryShift;
  }
  spawn(launches.front());
  if (request.placement == Placement::together) spawn(launches.back());
}

FinishedPair ProcessRunner::wait() {
  while (true) {
    std::vector<const Process*> processes;
    std::vector<std::pair<std::size_t, Launch*>> owners;
    for (std::size_t core = 0; core < slots_.size(); ++core) {
      for (Launch& launch : slots_[core].launches) {
        if (!launch.process || launch.finished) continue;
        processes.push_back(launch.process.get());
        owners.emplace_back(core, &launch);
      }
    }
    const auto [core, launch] = owners[Process::wait_for_any(processes)];
    launch->finished = launch->process->finish();
    std::vector<Launch>& launches = slots_[core].launches;
    if (!launches.back().process) spawn(launches.back());
    if (launches.front().finished && launches.back().finished) {
      return {core, read_pair(std::exchange(launches, {}))};
    }
  }
}

Pair ProcessRunner::read_pair(const std::vector<Launch>& launches) const {
  Pair pair;
  for (const Launch& launch : launches) {
    const Side& side = sides_[launch.side];
    const Finished& finished = launch.finished.value();
    pair[launch.side] = {side.harness->read(launch.program, launch.request, finished), finished};
    pair[launch.side].results.context["executable"] = fs::absolute(side.program.file).string();
  }
  if (launches.size() == 2) sides_[kNew].harness->reconcile(pair[kOld].results, pair[kNew].results);
  return pair;
}

}  // namespace gradus::track
