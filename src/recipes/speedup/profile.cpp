#include "recipes/speedup/profile.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace regreen::speedup {
namespace {

constexpr int kMaxListed = 12;

// Shorter times are mostly noise.
constexpr double kMinSeconds = 0.5;

Cost cost_of(const Step& step) {
  Cost cost{.creates = step.creates, .sql = step.sql, .seconds = step.seconds};
  for (const auto& [table, count] : step.inserts) cost.inserts += count;
  return cost;
}

// The steps that repeat the work of an earlier step.
std::set<const Step*> repeated_steps(const SetupIndex& setup_index) {
  std::set<const Step*> repeated;
  std::set<int> made;
  for (const auto& indexed_example : setup_index.examples()) {
    for (const auto& [setup, occurrence] : indexed_example.occurrences) {
      if (occurrence.part == nullptr || indexed_example.execution.shares(*occurrence.step)) continue;
      // Another file's let can be overridden, and its hook cannot. A subject that makes no record is the act under
      // test.
      const bool is_own = indexed_example.execution.run().spec_files->target().owns(occurrence.part);
      const bool is_act = occurrence.part->is_subject() && occurrence.step->records.empty();
      if ((is_own || occurrence.step->is_let()) && !is_act && occurrence.trap.empty() && !made.insert(setup).second)
        repeated.insert(occurrence.step);
    }
  }
  return repeated;
}

std::map<const Step*, std::string> traps_in(const SetupIndex& setup_index) {
  std::map<const Step*, std::string> traps;
  for (const auto& indexed_example : setup_index.examples()) {
    for (const auto& [setup, occurrence] : indexed_example.occurrences) traps[occurrence.step] = occurrence.trap;
  }
  return traps;
}

int percent(double part, double whole) { return whole > 0 ? static_cast<int>(100 * part / whole) : 0; }

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  creates += other.creates;
  inserts += other.inserts;
  sql += other.sql;
  seconds += other.seconds;
  return *this;
}

bool Profile::is_worth_a_change(const Cost& whole) const {
  const auto reaches = [](double part, double all) { return part > 0 && part >= kMinGain * all; };
  return reaches(repeated.creates, whole.creates) || reaches(repeated.sql, whole.sql) ||
         (repeated.seconds >= kMinSeconds && reaches(repeated.seconds, whole.seconds));
}

Profile profile_of(const SpecRun& run, const SetupIndex* original) {
  const Trace& trace = run.trace;
  Profile profile{.path = run.spec_files->target().source().path(),
                  .examples = static_cast<int>(trace.examples.size()),
                  .tests = trace.tally(),
                  .total = {.creates = trace.creates, .sql = trace.sql, .seconds = trace.seconds},
                  .factories = trace.factories};
  const SetupIndex setup_index(run, original);
  const std::set<const Step*> repeated = repeated_steps(setup_index);
  std::map<const Step*, std::string> traps = traps_in(setup_index);
  std::map<std::tuple<std::string, int, std::string>, Expense> expenses;
  const auto add = [&](const Step& step) {
    profile.total.inserts += cost_of(step).inserts;
    const Part* part = step.kind != "body" ? run.part_of(step) : nullptr;
    if (part == nullptr) return;
    Expense& expense =
        expenses.try_emplace({step.file, step.line, step.name}, part->label(), step.file, part->call.line())
            .first->second;
    ++expense.uses;
    if (expense.trap.empty()) expense.trap = traps[&step];
    expense.cost += cost_of(step);
    if (repeated.contains(&step)) expense.repeated += cost_of(step);
    (step.is_let() ? profile.let_seconds : profile.hook_seconds) += step.seconds;
  };
  std::ranges::for_each(trace.shared, add);
  for (const auto& example : trace.examples) std::ranges::for_each(example.steps, add);

  for (const auto& [place, expense] : expenses) {
    profile.repeated += expense.repeated;
    profile.expenses.push_back(expense);
  }
  std::ranges::stable_sort(profile.expenses, std::greater(), [](const Expense& expense) {
    return std::tuple(expense.repeated.sql, expense.cost.sql, expense.repeated.seconds);
  });
  std::ranges::stable_sort(profile.factories, std::greater(), &Factory::total);
  return profile;
}

std::string why_costliest_stays(const Profile& profile, const std::string& otherwise) {
  const auto costliest = std::ranges::max_element(
      profile.expenses, {}, [](const Expense& expense) { return std::pair(expense.cost.sql, expense.cost.seconds); });
  if (costliest == profile.expenses.end()) return "It has no let or hook.";
  const std::string place = costliest->path == profile.path ? "line " : costliest->path + ":";
  return fmt::format("The costliest set-up, {} of {}{}, {}.", costliest->label, place, costliest->line,
                     costliest->uses == 1      ? "runs only once"
                     : costliest->trap.empty() ? otherwise
                                               : costliest->trap);
}

Findings repetitions_in(const Profile& profile, const Cost& whole) {
  constexpr double kMinFractionToReport = 0.02;
  Findings findings;
  for (const auto& expense : profile.is_worth_a_change(whole) ? profile.expenses : std::vector<Expense>()) {
    const bool is_small = expense.repeated.sql <= kMinFractionToReport * whole.sql &&
                          expense.repeated.seconds <= kMinFractionToReport * whole.seconds + kMinSeconds;
    if (is_small && !findings.empty()) continue;
    findings.push_back(
        {"setup",
         fmt::format("{} runs {}, and repeats {} and {} SQL statements.", expense.label, count_of(expense.uses, "time"),
                     count_of(expense.repeated.creates, "create"), expense.repeated.sql),
         expense.path, expense.line});
  }
  return findings;
}

std::string figures_text(const Profile& profile) {
  const Cost& total = profile.total;
  std::string text =
      fmt::format("{} in {:.2f} s, with {} SQL statements.\n\nFactoryProf: {}\n", count_of(profile.examples, "example"),
                  total.seconds, total.sql, count_of(total.creates, "create"));
  text += "   total  top-level  total time  name\n";
  for (const auto& factory : profile.factories | std::views::take(kMaxListed))
    text += fmt::format("{:8} {:10} {:10.3f}s  {}\n", factory.total, factory.top_level, factory.seconds, factory.name);
  text += fmt::format("\nRSpecDissect: {}% of the time is in lets, and {}% in before hooks\n",
                      percent(profile.let_seconds, total.seconds), percent(profile.hook_seconds, total.seconds));
  text += "    runs  creates      SQL      time  where\n";
  for (const auto& expense : profile.expenses | std::views::take(kMaxListed)) {
    text += fmt::format("{:8} {:8} {:8} {:8.3f}s  {}, {}line {}\n", expense.uses, expense.cost.creates,
                        expense.cost.sql, expense.cost.seconds, expense.label,
                        expense.path == profile.path ? "" : expense.path + ", ", expense.line);
  }
  return text;
}

}  // namespace regreen::speedup
