#include "track/program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "track/git.hpp"
#include "track/process.hpp"
#include "track/selection.hpp"

namespace gradus::track {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxReportBytes = std::size_t{256} << 20;

// The lengths of the environment and of the arguments shift the stack and the heap, which can
// change a time by several percent: a program can differ from itself under a longer name. So the
// lengths are made equal within a pair, and vary between pairs, which turns that bias into noise.
struct Padding {
  explicit Padding(std::uint32_t layout)
      : environment(layout % 4096),
        program(256 + (layout >> 12) % 256),
        report(256 + (layout >> 21)) {}

  std::size_t environment;
  std::size_t program;
  std::size_t report;
};

// The same file, with extra slashes before its name.
std::string path_of_length(const fs::path& file, std::size_t length) {
  std::string path = file;
  return path.insert(path.rfind('/'), length - std::min(length, path.size()), '/');
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Such as the text of a failed assertion.
std::string last_words(const Finished& finished) {
  constexpr std::size_t kLongest = 300;
  const std::vector<std::string> lines = split_text(finished.errors);
  if (lines.empty()) return "";
  // The library's own remarks are no cause.
  for (const char* remark : {"***WARNING***", "Load Average", "-- LOG(0)"}) {
    if (lines.back().starts_with(remark)) return "";
  }
  return fmt::format(": {}", lines.back().substr(0, kLongest));
}

std::string describe_fault(const Finished& finished, double timeout) {
  if (!finished.stopped) return finished.ending() + last_words(finished);
  return fmt::format("hung: no result within {:.3g} s (see --timeout)", timeout);
}

// The library flushes its report after each benchmark, so the report's growth shows progress.
class Watchdog {
 public:
  Watchdog(const fs::path& report, const RunRequest& request)
      : report_(report), request_(request) {}

  bool should_stop(double seconds) {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(report_, missing);
    if (!missing && size > size_) {
      out_of_time_ = size_ > 0 && seconds > request_.time_left;
      size_ = size;
      last_progress_ = seconds;
    }
    return out_of_time_ || seconds - last_progress_ > request_.timeout;
  }

  bool out_of_time() const { return out_of_time_; }

 private:
  const fs::path& report_;
  const RunRequest& request_;
  std::uintmax_t size_ = 0;
  double last_progress_ = 0;
  bool out_of_time_ = false;
};

bool is_whole_report(const std::string& text) {
  const std::size_t last = text.find_last_not_of(" \r\n");
  return last != std::string::npos && text[last] == '}' && !text.ends_with("\n    }") &&
         text.find("\"benchmarks\"") != std::string::npos;
}

// The rows that a process wrote before it died.
Results salvage_report(const std::string& text) {
  constexpr std::string_view kRowEnd = "\n    }";
  const std::size_t end = text.rfind(kRowEnd);
  if (end == std::string::npos) return {};
  try {
    return parse_results(parse_json(text.substr(0, end + kRowEnd.size()) + "]}", ""), "");
  } catch (const std::runtime_error&) {
    return {};
  }
}

bool has_error_row(const Results& results) {
  return std::any_of(results.benchmarks.begin(), results.benchmarks.end(),
                     [](const Measurement& one) { return one.error.has_value(); });
}

// Takes out of a listing what the program prints even when it lists nothing.
std::vector<std::string> names_in(std::string listing, const std::string& chatter) {
  if (listing.starts_with(chatter) && listing != chatter) listing.erase(0, chatter.size());
  std::vector<std::string> names = split_text(listing);
  const std::vector<std::string> lines = split_text(chatter);
  const std::unordered_set<std::string> stray(lines.begin(), lines.end());
  std::vector<std::string> kept = names;
  std::erase_if(kept, [&](const std::string& name) { return stray.contains(name); });
  return kept.empty() ? names : kept;  // A program that sets its own filter lists the same twice.
}

}  // namespace

Executable::Executable(std::string label, const fs::path& file, std::vector<std::string> arguments,
                       fs::path directory)
    : label_(std::move(label)),
      file_(fs::absolute(file)),
      arguments_(std::move(arguments)),
      directory_(std::move(directory)) {
  // Benchmarks must run in their listed order, or a crash could not be laid at the right door.
  std::erase_if(arguments_, [](const std::string& argument) {
    return argument.starts_with("--benchmark_enable_random_interleaving");
  });
  std::string scratch = fs::absolute(fs::temp_directory_path()) / "gradus-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) {
    fail("cannot create {}: {}", scratch, std::strerror(errno));
  }
  scratch_ = scratch;
}

Executable::~Executable() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

// Of two values for one flag, the library takes the later.
std::vector<std::string> Executable::words(const std::vector<std::string>& defaults,
                                           const std::vector<std::string>& overrides) const {
  const auto first_flag = std::find_if(arguments_.begin(), arguments_.end(), [](const auto& word) {
    return word.starts_with("--benchmark_");
  });
  std::vector<std::string> all = {file_};
  all.insert(all.end(), arguments_.begin(), first_flag);
  all.insert(all.end(), defaults.begin(), defaults.end());
  all.insert(all.end(), first_flag, arguments_.end());
  all.insert(all.end(), overrides.begin(), overrides.end());
  return all;
}

Listing Executable::list(double timeout) {
  const auto list_with = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--benchmark_list_tests=true", "--benchmark_format=console"});
    return run_process({.words = words({}, flags),
                        .directory = directory_,
                        .should_stop = [&](double seconds) { return seconds > timeout; }});
  };
  const Finished all = list_with({});
  if (all.signal != 0 || all.stopped) {
    throw BrokenProgram(fmt::format("{} at start-up {}", label_, describe_fault(all, timeout)));
  }
  if (!all.ok()) fail("{} cannot list its benchmarks: it {}", label_, describe_fault(all, timeout));
  const Finished none = list_with({"--benchmark_filter=^$"});
  Listing listing{.names = names_in(all.output, none.output),
                  .start_up = std::min(all.seconds, none.seconds),
                  .seconds = all.seconds + none.seconds};
  if (listing.names.empty()) {
    fail("{} lists no benchmarks with --benchmark_list_tests{}", label_, last_words(all));
  }
  return listing;
}

// A file keeps its pages from one process to the next, and with them its luck: two copies of one
// program have differed by 7% in every pair. A file that cannot be reloaded is left as it is.
double Executable::reload(std::uint32_t random) {
  const auto start = std::chrono::steady_clock::now();
  if (const int file = open(file_.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
    fdatasync(file);  // Only pages that are on the disk can be dropped.
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    // The pages just freed would be the next to be handed out, so the buffer takes some first.
    const std::size_t size = (16 + random % 128) << 12;
    void* buffer = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (buffer != MAP_FAILED) {
      while (read(file, buffer, size) > 0) continue;
      munmap(buffer, size);
    }
    close(file);
  }
  return seconds_since(start);
}

ProgramRun Executable::run(const RunRequest& request) {
  const auto start = std::chrono::steady_clock::now();
  const fs::path report = scratch_ / "report.json";
  fs::remove(report);
  Watchdog watchdog(report, request);
  const Padding padding(request.layout);
  Command command{
      .words = words({fmt::format("--benchmark_min_time={:.6f}", request.pace.window),
                      fmt::format("--benchmark_repetitions={}", request.pace.repetitions)},
                     {"--benchmark_filter=" + exact_filter(request.names),
                      "--benchmark_out=" + path_of_length(report, padding.report),
                      "--benchmark_out_format=json"}),
      .directory = directory_,
      .environment = {"GRADUS_PADDING=" + std::string(padding.environment, 'x'),
                      "BENCHMARK_ENABLE_RANDOM_INTERLEAVING"},
      .keep_output = false,
      .should_stop = [&](double seconds) { return watchdog.should_stop(seconds); }};
  command.words[0] = path_of_length(file_, padding.program);
  const Finished finished = run_process(command);

  ProgramRun run{.hung = finished.stopped && !watchdog.out_of_time(),
                 .out_of_time = watchdog.out_of_time()};
  const std::string text = fs::exists(report) ? read_file(report, kMaxReportBytes) : "";
  const bool whole = finished.signal == 0 && !finished.stopped && is_whole_report(text);
  const std::string source = "the report of " + label_;
  run.results = whole ? parse_results(parse_json(text, source), source) : salvage_report(text);
  run.results.context["executable"] = file_.string();
  // Some programs exit with an error because of an error row, which says more.
  const bool sound =
      whole ? finished.ok() || has_error_row(run.results) : finished.ok() && text.empty();
  if (!sound && !run.out_of_time) run.fault = describe_fault(finished, request.timeout);
  run.seconds = seconds_since(start);
  return run;
}

}  // namespace gradus::track
