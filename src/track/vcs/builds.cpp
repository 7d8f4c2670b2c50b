#include "track/vcs/builds.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <format>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "track/vcs/checkout.hpp"
#include "track/vcs/link_record.hpp"
#include "track/vcs/working_tree.hpp"

namespace gradus::track {

namespace fs = std::filesystem;

// Shared while a build is in use, exclusive while it is made or removed.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0 && errno != ENOENT) {
      fail("cannot open {}: {}", folder.string(), std::strerror(errno));
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

  // False if another process holds the folder, or has removed it.
  bool try_lock(int kind) const {
    if (descriptor_ < 0) return false;
    if (flock(descriptor_, kind | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) fail("cannot lock the build cache: {}", std::strerror(errno));
      return false;
    }
    struct stat status{};
    return fstat(descriptor_, &status) == 0 && status.st_nlink > 0;
  }

 private:
  int descriptor_;
};

namespace {

constexpr std::size_t kKeptBuilds = 8;
constexpr std::size_t kShownBuildLines = 30;
constexpr std::string_view kEntryPrefix = "gradus-build-";
// In an entry of the cache. The stamp marks a finished build, and its date is the last use.
constexpr const char* kTree = "tree";
constexpr const char* kLinks = "links";
constexpr const char* kStamp = "built";

fs::path users_cache() {
  const auto variable = [](const char* name) { return fs::path(environment_variable(name)); };
  if (!variable("XDG_CACHE_HOME").empty()) return variable("XDG_CACHE_HOME") / "gradus";
  if (variable("HOME").empty()) fail("HOME is not set: name a folder for builds with --cache");
  return variable("HOME") / ".cache/gradus";
}

// A cached build made with other flags, or before a compiler upgrade, would be no fair baseline.
std::string describe_toolchain() {
  constexpr const char* kScript = R"(
    printf '%s\n' "$CC" "$CXX" "$CFLAGS" "$CXXFLAGS" "$CPPFLAGS" "$LDFLAGS" \
      "$CMAKE_BUILD_TYPE" "$CMAKE_PREFIX_PATH" "$CMAKE_TOOLCHAIN_FILE"
    for compiler in "${CXX:-c++}" g++ clang++; do $compiler --version; done
    grep -m 1 'model name' /proc/cpuinfo)";
  return run_process({.words = {"sh", "-c", kScript}}).output;
}

std::string last_lines(const std::string& text) {
  const std::vector<std::string> lines = split_text(text);
  const auto shown = static_cast<std::ptrdiff_t>(std::min(lines.size(), kShownBuildLines));
  return join(std::ranges::subrange(lines.end() - shown, lines.end()), "\n");
}

void remove_entry(const fs::path& entry) {
  std::error_code ignored;
  fs::remove(entry / kStamp, ignored);  // First, so that a half-removed build is never used.
  fs::remove_all(entry, ignored);
}

}  // namespace

Builder::Builder(Repository repository, BuildRecipe recipe,
                 std::function<void(const std::string&)> announce)
    : repository_(std::move(repository)),
      recipe_(std::move(recipe)),
      announce_(std::move(announce)),
      toolchain_(describe_toolchain()) {
  recipe_.cache = fs::absolute(recipe_.cache.empty() ? users_cache() : recipe_.cache);
  // Any other path would name the same file for both sides.
  if (recipe_.program.is_absolute() || *recipe_.program.lexically_normal().begin() == "..") {
    fail("the program's path, {}, must lead down from the top of the repository",
         recipe_.program.string());
  }
}

Side Builder::resolve(const std::string& revision) const {
  const std::optional<std::string> commit = repository_.resolve(revision);
  if (!commit)
    fail("'{}' is not a revision in {} (a shallow clone needs git fetch --unshallow)", revision,
         repository_.root().string());
  return {revision, *commit};
}

Build Builder::build(const Side& side) {
  return obtain(side, "", [&](const fs::path& tree) { check_out(repository_, side.commit, tree); });
}

Build Builder::build_working_tree() {
  const WorkingTree files(repository_, recipe_.cache);
  const Side side{"the working tree", resolve("HEAD").commit, files.differs_from_head()};
  if (!side.uncommitted) return build(side);
  return obtain(side, files.fingerprint(), [&](const fs::path& tree) { files.copy_to(tree); });
}

Build Builder::obtain(const Side& side, const std::string& content, const Fill& fill) {
  const std::string key =
      std::format("{}\n{}\n{}\n{}\n{}\n{}", kLinkRecordVersion, side.commit, content,
                  recipe_.command, recipe_.program.string(), toolchain_);
  const fs::path entry = recipe_.cache / std::format("{}{:016x}", kEntryPrefix, stable_hash(key));
  const fs::path program = entry / kTree / recipe_.program;
  const auto is_built = [&] { return fs::exists(entry / kStamp) && fs::exists(program); };
  for (bool made = false;;) {
    fs::create_directories(entry);
    auto lock = std::make_shared<FolderLock>(entry);
    if (is_built() && lock->try_lock(LOCK_SH) && is_built()) {
      if (!made) announce_(std::format("Using the cached build of {}", side.label));
      fs::last_write_time(entry / kStamp, fs::file_time_type::clock::now());
      trim_cache();
      return {side, lock, entry / kTree, program, entry / kLinks};
    }
    if (!is_built() && lock->try_lock(LOCK_EX) && !is_built()) {
      make(side, entry, fill);
      made = true;
    } else {
      lock.reset();
      run_process({.words = {"sleep", "0.2"}});  // Another process is building it.
    }
  }
}

void Builder::make(const Side& side, const fs::path& entry, const Fill& fill) const {
  announce_(std::format("Building {}", side.label));
  const fs::path tree = entry / kTree;
  try {
    fs::remove(entry / kStamp);
    fs::remove_all(tree);
    fs::remove_all(entry / kLinks);
    fill(tree);
    Command command{.words = {"sh", "-c", "exec >&2\n" + recipe_.command},
                    .directory = tree,
                    .environment = without_git_location()};
    // This lets ccache share objects between checkouts.
    command.environment.push_back("CCACHE_BASEDIR=" + tree.string());
    record_links(command, recipe_.cache, entry / kLinks);
    const Finished finished = run_process(command);
    if (!finished.ok()) {
      throw BuildFailed(std::format("the build of {} {}\n{}", side.label, finished.ending(),
                                    last_lines(finished.errors)));
    }
    if (!fs::is_regular_file(tree / recipe_.program)) {
      throw BuildFailed(
          std::format("the build of {} did not make {}", side.label, recipe_.program.string()));
    }
    write_atomically(entry / kStamp, side.commit + '\n');
  } catch (...) {
    remove_entry(entry);
    throw;
  }
}

void Builder::trim_cache() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(recipe_.cache)) {
    if (!entry.path().filename().string().starts_with(kEntryPrefix)) continue;
    std::error_code unfinished;  // Its date is then the earliest there is.
    entries.emplace_back(fs::last_write_time(entry.path() / kStamp, unfinished), entry.path());
  }
  std::sort(entries.rbegin(), entries.rend());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& [last_use, entry] = entries[i];
    if (i < kKeptBuilds && last_use != fs::file_time_type::min()) continue;
    if (const FolderLock lock(entry); lock.try_lock(LOCK_EX)) remove_entry(entry);
  }
}

}  // namespace gradus::track
