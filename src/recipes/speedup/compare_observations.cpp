#include <algorithm>
#include <set>

#include "recipes/speedup/comparison.h"

namespace regreen::speedup {
namespace {

std::string describe(const Difference& difference) {
  const auto shown = [](const std::string& cell) { return cell.starts_with('@') ? "another time" : cell; };
  return difference.was.starts_with('@') && difference.now.starts_with('@')
             ? fmt::format("{} is another time", difference.column)
             : fmt::format("{} was {} and is {}", difference.column, shown(difference.was), shown(difference.now));
}

void compare_checks(const Comparison& c) {
  const auto& before = c.original.example().checks;
  const auto& again = c.rerun.example().checks;
  const auto& after = c.changed.example().checks;
  if (before.size() != again.size()) return;
  if (before.size() != after.size()) {
    c.report("observed",
             fmt::format("ran {} before, and now {}.", count_of(before.size(), "expectation"), after.size()));
    return;
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::string seen = c.stable_values.outline(before[i].seen);
    if (seen != c.stable_values.outline(again[i].seen) || seen == c.stable_values.outline(after[i].seen)) continue;
    c.report("observed", fmt::format("passes, but its expectation on line {} saw {} before, and now sees {}.",
                                     after[i].line, before[i].seen, after[i].seen));
    return;
  }
}

std::optional<std::string> difference_in_value(const Comparison& c, const Step& old, const Step& rerun,
                                               const Step& next) {
  if (old.records.size() != rerun.records.size()) return std::nullopt;
  const std::string outline = c.stable_values.outline(old.summary);
  if (old.records.size() != next.records.size() ||
      (outline == c.stable_values.outline(rerun.summary) && outline != c.stable_values.outline(next.summary))) {
    const auto shown = [](const Step& step) {
      return step.records.empty() ? step.summary : count_of(step.records.size(), "record");
    };
    return fmt::format("it was {} and is {}", shown(old), shown(next));
  }
  for (std::size_t i = 0; i < old.records.size(); ++i) {
    const Row stable = c.stable_values.stable_cells(old.records[i], &rerun.records[i]);
    if (const auto difference = c.stable_values.difference(stable, next.records[i]))
      return "its " + describe(*difference);
  }
  return std::nullopt;
}

void compare_values(const Comparison& c) {
  for (const Step* old : c.original.used_lets()) {
    const Step* rerun = c.rerun.counterpart(*old, c.original);
    const Step* next = c.changed.counterpart(*old, c.original);
    if (rerun == nullptr || next == nullptr) continue;
    if (const auto difference = difference_in_value(c, *old, *rerun, *next))
      c.report("observed", fmt::format("gets another `{}` from {}: {}.", old->name, c.label(*next), *difference), next);
  }
}

// One step of bipartite matching: pairs the row `wanted` with a row that fits it, re-pairing earlier rows if needed.
bool find_match(std::size_t wanted, const std::vector<std::vector<std::size_t>>& fits,
                std::map<std::size_t, std::size_t>& taken, std::set<std::size_t>& tried) {
  for (const std::size_t row : fits[wanted]) {
    if (!tried.insert(row).second || (taken.contains(row) && !find_match(taken[row], fits, taken, tried))) continue;
    taken[row] = wanted;
    return true;
  }
  return false;
}

// Compares every row of each table that is read, since rows that a query filters out are what test the filter.
void compare_rows(const Comparison& c) {
  const auto& before = c.original.example().rows;
  const auto& after = c.changed.example().rows;
  const bool compares_all_tables = std::ranges::any_of(c.original.used_lets(), [&](const Step* old) {
    const Step* next = c.rewritten(*old);
    return next != nullptr && !is_no_longer_saved(*old, *next);
  });
  std::vector<std::vector<std::size_t>> fits;
  std::map<std::size_t, std::size_t> taken;
  for (const auto& row : before) {
    const Row* rerun = matching_row(row, before, c.rerun.example().rows);
    const bool is_read = has(c.original.example().read, row.table) || has(c.changed.example().read, row.table);
    if (rerun == nullptr || !(compares_all_tables || is_read)) continue;
    const Row stable = c.stable_values.stable_cells(row, rerun);
    std::optional<Difference> nearest;
    fits.emplace_back();
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i].table != row.table) continue;
      const auto difference = c.stable_values.difference(stable, after[i]);
      if (!difference) fits.back().push_back(i);
      if (difference && !taken.contains(i)) nearest = difference;
    }
    if (std::set<std::size_t> tried; find_match(fits.size() - 1, fits, taken, tried)) continue;
    c.report("observed", nearest
                             ? fmt::format("ends with other rows in {}: in one, {}.", row.table, describe(*nearest))
                             : fmt::format("ends with fewer rows in {}, which it needs to test as much.", row.table));
    return;
  }
}

// A spec that tests sorting may create its rows out of order on purpose.
void compare_creation_order(const Comparison& c) {
  std::map<std::string, std::vector<std::pair<const Step*, const Step*>>> by_table;
  for (const Step* old : c.original.used_lets()) {
    const Step* next = c.changed.counterpart(*old, c.original);
    const std::string table = old->records.empty() ? "" : old->records.front().table;
    if (next != nullptr && old->inserts.contains(table) && has(c.original.example().listed, table))
      by_table[table].emplace_back(old, next);
  }
  for (auto& [table, steps] : by_table) {
    std::ranges::sort(steps, {}, [](const auto& pair) { return pair.first->ended; });
    const auto early = std::ranges::is_sorted_until(steps, {}, [](const auto& pair) { return pair.second->ended; });
    if (early == steps.end()) continue;
    c.report("observed",
             fmt::format("lists {}, and `{}` is now made before `{}`, not after. Keep their order.", table,
                         early->first->name, std::prev(early)->first->name),
             early->second);
  }
}

int sum_over(const Steps& steps, const std::string& table, CountByTable Step::* counts) {
  int sum = 0;
  for (const Step* step : steps) sum += (step->*counts).contains(table) ? (step->*counts).at(table) : 0;
  return sum;
}

// Whether the shared rows only replace rows that a find-or-create factory made in the original.
bool only_replaces_factory_rows(const Comparison& c, const Step& owner, const std::string& table) {
  Steps others = c.changed.steps();
  std::erase(others, &owner);
  return sum_over({&owner}, table, &Step::inserts) + sum_over(others, table, &Step::factory_inserts) <=
         sum_over(c.original.steps(), table, &Step::factory_inserts);
}

void check_shared_row_accesses(const Comparison& c) {
  std::set<const Step*> named;
  for (const auto& access : c.changed.example().shared_row_accesses) {
    const Step* owner = c.changed.step(access.owner);
    const Step* during = c.changed.step(access.during);
    const Step* old_during = during != nullptr ? c.original.counterpart(*during, c.changed) : nullptr;
    if (old_during == nullptr) old_during = c.original.body();
    if (owner == nullptr || old_during == nullptr) continue;

    // A let_it_be still creates its rows when an inner group overrides it.
    const bool is_overridden = owner->is_let() && c.changed.let(owner->name) != owner;
    const auto was_shared = [&](const Step* step) {
      const Part* part = c.original.part_of(*step);
      return c.original.shares(*step) && step->name == owner->name && c.changed.part_of(*owner) != nullptr &&
             part != nullptr && part->body == c.changed.part_of(*owner)->body;
    };
    if (std::ranges::any_of(c.original.steps(), was_shared) ||
        (!owner->is_let() && c.changed.part_of(*owner) == nullptr))
      continue;
    const Step* old = is_overridden ? nullptr : c.original.counterpart(*owner, c.changed);
    const bool is_harmless =
        old != nullptr ? old->ended < old_during->id : only_replaces_factory_rows(c, *owner, access.table);
    if (is_harmless || !named.insert(owner).second) continue;
    c.report("strangers",
             fmt::format("now meets rows in {} from {}, which {}. Share it only in groups without this example.",
                         access.table, c.label(*owner), old != nullptr ? "it made later" : "it never had"),
             owner, Remedy::exclude_from_groups)
        .finding.detail = access.sql;
  }
}

}  // namespace

void compare_observations(const Comparison& comparison) {
  check_shared_row_accesses(comparison);
  if (!comparison.original.example().passed() || !comparison.changed.example().passed()) return;
  compare_values(comparison);
  compare_checks(comparison);
  compare_rows(comparison);
  compare_creation_order(comparison);
}

}  // namespace regreen::speedup
