#include <algorithm>
#include <cmath>
#include <format>

#include <gradus/gradient.hpp>

#include "support/display.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace gradus::bench {
namespace {

using Cells = std::vector<std::string>;

// `sides` has an l or an r for each column. A column that has nothing but its title is left out.
std::string in_columns(const std::vector<Cells>& lines, std::string_view sides) {
  std::vector<std::size_t> widths(sides.size());
  for (std::size_t column = 0; column < sides.size(); ++column) {
    for (std::size_t line = 1; line < lines.size(); ++line) {
      if (column < lines[line].size())
        widths[column] = std::max(widths[column], lines[line][column].size());
    }
    if (widths[column] > 0) widths[column] = std::max(widths[column], lines[0][column].size());
  }
  std::string text;
  for (const Cells& cells : lines) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (widths[column] == 0) continue;
      line += sides[column] == 'l' ? std::format("  {:<{}}", cells[column], widths[column])
                                   : std::format("  {:>{}}", cells[column], widths[column]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string format_bytes(std::size_t count) {
  auto bytes = static_cast<double>(count);
  const char* unit = "B";
  for (const char* larger : {"kB", "MB", "GB"}) {
    if (bytes < 999.5) break;
    bytes /= 1000;
    unit = larger;
  }
  return std::format("{:.3g} {}", bytes, unit);
}

std::string time_of(const Result* row) {
  return row == nullptr ? "" : format_nanoseconds(row->seconds() * 1e9);
}

std::string ratio_text(const Ratio& ratio, double scale, int decimals, char unit) {
  const auto number = [=](double value) { return std::format("{:.{}f}", value * scale, decimals); };
  if (!ratio.interval) return number(ratio.value) + unit + " (?)";
  return std::format("{}{} ({}-{})", number(ratio.value), unit, number(ratio.interval->low),
                     number(ratio.interval->high));
}

std::string factor_text(const Ratio& ratio) {
  return ratio_text(ratio, 1, ratio.value < 9.995 ? 2 : 1, 'x');
}

std::string factor_text(const Result* row, const Result* other) {
  if (row == nullptr || other == nullptr || row == other) return "";
  return factor_text(speed_up(*row, *other));
}

// Those of a table's attributes that all tables share, or else those that they do not.
std::string attributes(const Table& table, const std::vector<Table>& tables, bool shared) {
  Cells words;
  for (const auto member : {&Table::type, &Table::activation, &Table::variant}) {
    const bool everywhere = std::ranges::count(tables, table.*member, member) == std::ssize(tables);
    if (everywhere == shared && !(table.*member).empty()) words.push_back(table.*member);
  }
  return join(words, ", ");
}

std::string label_among(const Table& table, const std::vector<Table>& tables) {
  const std::string own = attributes(table, tables, false);
  return table.input + (own.empty() ? "" : ", " + own);
}

const Result* best_peer(const Table& table) {
  return table.fastest({Role::stock_peer, Role::tuned_peer});
}

std::string overview(const std::vector<Table>& tables) {
  std::vector<Cells> lines{{"input", "size", "scalar", "xsimd", "openmp", "auto", "best peer", "",
                            "auto over that peer"}};
  bool has_times = false;
  for (const Table& table : tables) {
    Cells& cells =
        lines.emplace_back(Cells{label_among(table, tables), format_bytes(table.data_bytes)});
    const Result* peer = best_peer(table);
    for (const Result* row : {table.find("scalar"), table.find("xsimd"), table.find("openmp"),
                              table.find("auto"), peer}) {
      cells.push_back(time_of(row));
      has_times = has_times || row != nullptr;
    }
    cells.push_back(peer == nullptr ? "" : peer->contender);
    cells.push_back(factor_text(table.find("auto"), peer));
  }
  if (!has_times) return "";
  const std::string shared = attributes(tables[0], tables, true);
  return std::format("\nThe time of one {} call{}\n{}", tables[0].job,
                     shared.empty() ? "" : " (" + shared + ")", in_columns(lines, "lrrrrrrll"));
}

// The interval is from the ends of the inputs' own, and so is wider than it need be.
std::string mean_lead(const std::vector<Table>& tables, bool whole_numbers,
                      std::initializer_list<Role> roles, const char* over) {
  std::vector<Ratio> leads;
  for (const Table& table : tables) {
    const Result* ours = table.find("auto");
    const Result* theirs = table.fastest(roles);
    if (table.whole_numbers != whole_numbers || ours == nullptr || theirs == nullptr) continue;
    leads.push_back(speed_up(*ours, *theirs));
  }
  if (leads.empty()) return "";
  Ratio mean{1, {{1, 1}}};
  const double share = 1 / static_cast<double>(leads.size());
  for (const Ratio& lead : leads) {
    mean.value *= std::pow(lead.value, share);
    if (!lead.interval) mean.interval.reset();
    if (!lead.interval || !mean.interval) continue;
    mean.interval->low *= std::pow(lead.interval->low, share);
    mean.interval->high *= std::pow(lead.interval->high, share);
  }
  return std::format("  auto over {}: {}, {} of {} numbers\n", over, factor_text(mean),
                     leads.size() == 1
                         ? "on the one input"
                         : std::format("the geometric mean of {} inputs", leads.size()),
                     whole_numbers ? "whole" : "fractional");
}

struct Branch {
  const KernelInfo* step;
  std::string drawn;  // Its name, after the lines that lead to it.
};

// An only child stands straight below its parent.
void add_branches(std::string_view parent, const std::string& indent, std::vector<Branch>& tree) {
  std::vector<const KernelInfo*> children;
  for (const KernelInfo& step : kernels()) {
    if (step.improves_on == parent) children.push_back(&step);
  }
  const bool forks = children.size() > 1 && !parent.empty();
  for (const KernelInfo* child : children) {
    const bool last = child == children.back();
    tree.push_back({child, std::format("{}{}{}", indent, forks ? "+- " : "", child->name)});
    add_branches(child->name, indent + (!forks ? "" : last ? "   " : "|  "), tree);
  }
}

// Part of a tree would mislead, so if some steps were left out there are only names.
std::vector<Branch> tree_of_steps(const Table& table) {
  std::vector<Branch> tree;
  add_branches("", "", tree);
  const std::size_t steps =
      std::ranges::count(table.results, Role::kernel, &Result::role) + table.too_slow.size();
  for (Branch& branch : tree) {
    if (steps < tree.size()) branch.drawn = branch.step->name;
  }
  return tree;
}

// Its gain, its parent and the input, where that gain is most surely large.
Cells best_case(const KernelInfo& step, const std::vector<Table>& tables) {
  Cells cells(3);
  double best = 0;
  for (const Table& table : tables) {
    const Result* row = table.find(step.name);
    if (best == 0 && row != nullptr && !row->stand_in.empty()) cells[0] = "does not apply";
    const std::optional<Ratio> gain = table.gain_over_parent(step.name);
    if (!gain) continue;
    const double surely = gain->interval ? gain->interval->low : gain->value;
    if (surely <= best) continue;
    best = surely;
    cells = {factor_text(*gain), std::string(step.improves_on),
             tables.size() > 1 ? label_among(table, tables) : ""};
  }
  return cells;
}

std::string ladder(const std::vector<Table>& tables) {
  std::vector<Cells> lines{
      {"step", tables.size() > 1 ? "largest gain" : "gain", "over", "on", "lesson"}};
  for (const auto& [step, drawn] : tree_of_steps(tables[0])) {
    const auto ran = [&](const Table& table) { return table.find(step->name) != nullptr; };
    if (step->name == "auto" || std::ranges::none_of(tables, ran)) continue;
    lines.push_back({drawn});
    lines.back().append_range(best_case(*step, tables));
    lines.back().emplace_back(step->lesson);
  }
  if (lines.size() == 1) return "";
  return "\nThe ladder: each step adds one idea to its parent\n" + in_columns(lines, "lllll");
}

std::string note_on(const Table& table, const Result& row) {
  Cells parts;
  if (!row.how.empty()) parts.push_back(row.how);
  if (!row.stand_in.empty()) parts.push_back("runs as " + row.stand_in);
  if (row.repack_seconds) {
    parts.push_back(std::format("+{} in {}", format_bytes(row.extra_bytes),
                                format_nanoseconds(*row.repack_seconds * 1e9)));
  }
  if (const std::optional<double> calls = table.break_even_calls(row)) {
    parts.push_back(std::isinf(*calls) ? "never pays" : std::format("pays at {} calls", *calls));
  }
  return join(parts, ", ");
}

Cells detail_cells(const Table& table, const Result& row, const std::string& name) {
  if (row.failure) return {name, "wrong"};
  const std::optional<Ratio> gain = table.gain_over_parent(row.contender);
  const Result* ceiling = table.contended ? nullptr : table.ceiling();
  return {
      name,
      time_of(&row),
      gain ? factor_text(*gain) : "",
      factor_text(&row, table.find("scalar")),
      std::format("{:.1f}", table.gigabytes_a_second(row)),
      ceiling == nullptr || ceiling == &row ? "" : ratio_text(speed_up(row, *ceiling), 100, 0, '%'),
      row.error ? std::format("{:.2f}", *row.error) : "",
      row.threads > 0 ? std::to_string(row.threads) : "",
      note_on(table, row)};
}

std::string all_rows(const Table& table) {
  std::vector<Cells> lines{
      {"", "time", "over parent", "over scalar", "GB/s", "of ceiling", "error", "threads", ""}};
  std::vector<const Result*> others;
  for (const Result& row : table.results) others.push_back(&row);
  for (const auto& [step, drawn] : tree_of_steps(table)) {
    if (std::ranges::contains(table.too_slow, step->name)) {
      lines.push_back({drawn, "not run", "", "", "", "", "", "", "would take too long"});
    }
    const auto row = std::ranges::find(table.results, step->name, &Result::contender);
    if (row == table.results.end()) continue;

    lines.push_back(detail_cells(table, *row, drawn));
    std::erase(others, &*row);
  }
  for (const Result* row : others) lines.push_back(detail_cells(table, *row, row->contender));
  return std::format("\n{} of {}, {} ({} x {}, {})\n{}", table.job, table.input,
                     attributes(table, {table}, true), table.rows, table.columns,
                     format_bytes(table.data_bytes), in_columns(lines, "lrllrlrrl"));
}

std::string failures(const std::vector<Table>& tables) {
  std::string text;
  for (const Table& table : tables) {
    for (const Result& row : table.results) {
      if (!row.failure) continue;
      text +=
          std::format("  {} on {}: {}\n", row.contender, label_among(table, tables), *row.failure);
    }
  }
  return text.empty() ? "" : "\nThese gave wrong results, and were not timed\n" + text;
}

}  // namespace

std::string contention_notice(const std::vector<Table>& tables) {
  Cells inputs;
  for (const Table& table : tables) {
    if (table.contended) inputs.push_back(label_among(table, tables));
  }
  if (inputs.empty()) return "";
  return std::format(
      "The cores were busy, and threads had to wait for them, while timing {}.\n"
      "Those times say little. Stop other programs, or pass --threads 1.\n",
      join(inputs, "; "));
}

std::string tables_as_text(const std::vector<Table>& tables, const Facts& facts, bool details) {
  std::string text = printable(std::format("{}, {}, {} usable cores, {}", facts.at("cpu_model"),
                                           facts.at("instruction_set"), facts.at("threads"),
                                           facts.at("compiler")));
  text += '\n' + overview(tables);
  std::string leads;
  for (const bool whole_numbers : {false, true}) {
    leads += mean_lead(tables, whole_numbers, {Role::stock_peer}, "Eigen and OpenBLAS");
    leads += mean_lead(tables, whole_numbers, {Role::stock_peer, Role::tuned_peer}, "all peers");
  }
  text += (leads.empty() ? "" : '\n' + leads) + ladder(tables);
  for (const Table& table : tables) text += details ? all_rows(table) : "";
  text += "\n2.00x means twice as fast. In brackets is a 95% interval, given four repetitions.\n";
  text += details ? "GB/s is the input's size over the time. Errors are in epsilons.\n"
                  : "Add --details for every kernel, peer and ceiling on every input.\n";
  if (details && tables[0].ceiling() != nullptr) {
    text +=
        "The ceiling is only reading the input or only its multiply-adds, whichever is slower.\n";
  }
  const std::string notice = contention_notice(tables);
  return text + (notice.empty() ? "" : '\n' + notice) + failures(tables);
}

}  // namespace gradus::bench
