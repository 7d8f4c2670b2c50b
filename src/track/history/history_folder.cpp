#include "track/history/history_folder.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <unordered_map>
#include <unordered_set>

#include "support/error.hpp"
#include "support/text.hpp"
#include "track/history/recording.hpp"
#include "track/vcs/ancestry.hpp"

namespace gradus::track {
namespace {

std::string describe_machine(const Json::Value& run) {
  const Json::Value& machine = run["machine"];
  std::string text = machine.get("cpu_model", machine["machine"]).asString();
  const auto add = [&](const std::string& part) {
    if (!part.empty()) text += (text.empty() ? "" : ", ") + part;
  };
  if (machine.isMember("num_cpus")) add(machine["num_cpus"].asString() + " CPUs");
  add(run["build"]["compiler"].asString());
  add(run["build"]["build_type"].asString());
  return std::format("{} [{:.6}]", text.empty() ? "unknown machine" : text,
                     digest_of(run["fingerprint"]));
}

std::string describe_baseline(const std::string& baseline) {
  if (baseline.empty()) return "ratio to the baseline";
  return "ratio to " + (looks_like_commit_id(baseline) ? baseline.substr(0, 10) : baseline);
}

class FolderReader {
 public:
  void read_below(const std::filesystem::path& folder) {
    std::vector<std::filesystem::directory_entry> entries(
        std::filesystem::directory_iterator(folder), {});
    std::sort(entries.begin(), entries.end());
    for (const auto& entry : entries) {
      if (entry.path().filename().string().starts_with('.')) continue;
      try {
        if (!entry.is_symlink() && entry.is_directory()) {
          read_below(entry);
        } else if (entry.path().extension() == ".json") {
          read_document(entry);
        }
      } catch (const std::runtime_error& error) {
        folder_.skipped.emplace_back(error.what());
      } catch (const Json::Exception& error) {
        folder_.skipped.push_back(entry.path().string() + " is damaged: " + error.what());
      }
    }
  }

  HistoryFolder take() { return std::move(folder_); }

 private:
  void read_document(const std::filesystem::directory_entry& entry) {
    if (!entry.is_regular_file()) fail("{} is not a file", entry.path().string());
    const Json::Value document = read_history_file(entry);
    if (!ids_.insert(document["id"].asString()).second) return;
    if (document["format"] == kRunFormat) {
      folder_.files.push_back(run_file(document, entry));
    } else if (document["format"] == kRenameFormat) {
      folder_.renames.push_back(
          {document["order"].asUInt(), document["from"].asString(), document["to"].asString()});
    } else {
      fail("{} has a format that needs a newer gradus", entry.path().string());
    }
  }

  RunFile run_file(const Json::Value& run, const std::filesystem::directory_entry& entry) {
    RunFile file{run["commit"].asString(), run["date"].asString(), entry.last_write_time()};
    if (file.date.empty()) {
      const auto written = std::chrono::file_clock::to_sys(file.written);
      file.date = std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(written));
    }
    file.readings.reserve(run["times"].size() + run["ratios"].size());
    for (const bool ratios : {false, true}) {
      const Json::Value& readings = run[ratios ? "ratios" : "times"];
      if (readings.empty()) continue;
      const std::uint32_t setup = setup_number(run, ratios);
      for (auto one = readings.begin(); one != readings.end(); ++one) {
        const std::uint32_t name = name_number(one.name());
        file.readings.push_back(ratios ? Reading{name, setup, (*one)[0].asDouble(),
                                                 (*one)[1].asDouble(), (*one)[2].asDouble()}
                                       : Reading{name, setup, one->asDouble()});
        if (const double value = file.readings.back().value; !std::isfinite(value) || value <= 0) {
          fail("{} is damaged: it has a reading of {}", entry.path().string(), value);
        }
      }
    }
    for (const std::string& name : run["failed"].getMemberNames()) {
      file.failures.push_back(name + ": " + run["failed"][name].asString());
    }
    return file;
  }

  std::uint32_t name_number(std::string name) {
    const auto [place, is_new] = names_.try_emplace(std::move(name), names_.size());
    if (is_new) folder_.names.push_back(place->first);
    return place->second;
  }

  // A paired ratio means the same on any machine. Every other reading belongs to its own.
  std::uint32_t setup_number(const Json::Value& run, bool ratios) {
    const bool bound_to_machine = !ratios || !run["paired"].asBool();
    const bool cpu_time = run["clock"] == "cpu";
    const std::string label = run["label"].asString();
    const std::string key = std::format("{}\n{}\n{}\n{}\n{}", ratios, cpu_time, label,
                                        ratios ? run["baseline"].asString() : "",
                                        bound_to_machine ? run["fingerprint"].asString() : "");
    if (const auto known = setups_.find(key); known != setups_.end()) return known->second;
    std::vector<std::string> parts;
    if (!label.empty()) parts.push_back(label);
    if (ratios) parts.push_back(describe_baseline(run["baseline"].asString()));
    if (cpu_time) parts.emplace_back("CPU time");
    if (bound_to_machine) parts.push_back(describe_machine(run));
    folder_.setups.push_back({ratios, join(parts, ", ")});
    return setups_[key] = folder_.setups.size() - 1;
  }

  HistoryFolder folder_;
  std::unordered_set<std::string> ids_;
  std::unordered_map<std::string, std::uint32_t> names_;
  std::unordered_map<std::string, std::uint32_t> setups_;
};

}  // namespace

HistoryFolder read_history_folder(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    fail("there is no history folder {}; gradus record starts one", folder.string());
  }
  FolderReader reader;
  reader.read_below(folder);
  HistoryFolder contents = reader.take();
  std::stable_sort(
      contents.renames.begin(), contents.renames.end(),
      [](const Rename& left, const Rename& right) { return left.order < right.order; });
  return contents;
}

void store_rename(const std::filesystem::path& folder, const Rename& rename) {
  Json::Value document;
  document["format"] = kRenameFormat;
  document["order"] = rename.order;
  document["from"] = rename.from;
  document["to"] = rename.to;
  store_history_file(folder, "rename", document);
}

}  // namespace gradus::track
