#include <algorithm>
#include <set>

#include "recipes/speedup/comparison.h"

namespace regreen::speedup {
namespace {

std::string told(const Difference& difference) {
  const auto shown = [](const std::string& cell) { return cell.starts_with('@') ? "another time" : cell; };
  return difference.was.starts_with('@') && difference.now.starts_with('@')
             ? fmt::format("{} is another time", difference.column)
             : fmt::format("{} was {} and is {}", difference.column, shown(difference.was), shown(difference.now));
}

void compare_checks(const Comparison& c) {
  const auto& before = c.was.example().checks;
  const auto& again = c.again.example().checks;
  const auto& after = c.now.example().checks;
  if (before.size() != again.size()) return;
  if (before.size() != after.size()) {
    c.complain("observed",
               fmt::format("ran {} before, and now {}.", count_of(before.size(), "expectation"), after.size()));
    return;
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::string seen = c.facts.outline(before[i].seen);
    if (seen != c.facts.outline(again[i].seen) || seen == c.facts.outline(after[i].seen)) continue;
    c.complain("observed", fmt::format("passes, but its expectation on line {} saw {} before, and now sees {}.",
                                       after[i].line, before[i].seen, after[i].seen));
    return;
  }
}

std::optional<std::string> difference_in_value(const Comparison& c, const Step& old, const Step& twin,
                                               const Step& next) {
  if (old.records.size() != twin.records.size()) return std::nullopt;
  const std::string outline = c.facts.outline(old.summary);
  if (old.records.size() != next.records.size() ||
      (outline == c.facts.outline(twin.summary) && outline != c.facts.outline(next.summary))) {
    const auto shown = [](const Step& step) {
      return step.records.empty() ? step.summary : count_of(step.records.size(), "record");
    };
    return fmt::format("it was {} and is {}", shown(old), shown(next));
  }
  for (std::size_t i = 0; i < old.records.size(); ++i) {
    const Row firm = c.facts.firm_part(old.records[i], &twin.records[i]);
    if (const auto difference = c.facts.difference(firm, next.records[i])) return "its " + told(*difference);
  }
  return std::nullopt;
}

void compare_values(const Comparison& c) {
  for (const Step* old : c.was.used_lets()) {
    const Step* twin = c.again.counterpart(*old, c.was);
    const Step* next = c.now.counterpart(*old, c.was);
    if (twin == nullptr || next == nullptr) continue;
    if (const auto difference = difference_in_value(c, *old, *twin, *next))
      c.complain("observed", fmt::format("gets another `{}` from {}: {}.", old->name, c.label(*next), *difference),
                 next);
  }
}

// Gives each wanted row one of its own among those that fit it, moving earlier ones aside where that helps.
bool find_place(std::size_t wanted, const std::vector<std::vector<std::size_t>>& fits,
                std::map<std::size_t, std::size_t>& taken, std::set<std::size_t>& tried) {
  for (const std::size_t row : fits[wanted]) {
    if (!tried.insert(row).second || (taken.contains(row) && !find_place(taken[row], fits, taken, tried))) continue;
    taken[row] = wanted;
    return true;
  }
  return false;
}

// Rows that a query passes over are what shows that it does, so each row of a table that is read counts.
void compare_rows(const Comparison& c) {
  const auto& before = c.was.example().rows;
  const auto& after = c.now.example().rows;
  const bool all_count =
      std::ranges::any_of(c.was.used_lets(), [&](const Step* old) { return c.rewritten(*old) != nullptr; });
  std::vector<std::vector<std::size_t>> fits;
  std::map<std::size_t, std::size_t> taken;
  for (const auto& row : before) {
    const Row* twin = twin_of(row, before, c.again.example().rows);
    const bool is_read = has(c.was.example().read, row.table) || has(c.now.example().read, row.table);
    if (twin == nullptr || !(all_count || is_read)) continue;
    const Row firm = c.facts.firm_part(row, twin);
    std::optional<Difference> nearest;
    fits.emplace_back();
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i].table != row.table) continue;
      const auto difference = c.facts.difference(firm, after[i]);
      if (!difference) fits.back().push_back(i);
      if (difference && !taken.contains(i)) nearest = difference;
    }
    if (std::set<std::size_t> tried; find_place(fits.size() - 1, fits, taken, tried)) continue;
    c.complain("observed", nearest
                               ? fmt::format("ends with other rows in {}: in one, {}.", row.table, told(*nearest))
                               : fmt::format("ends with fewer rows in {}, which it needs to test as much.", row.table));
    return;
  }
}

// A spec of sorting makes its rows out of order on purpose.
void compare_order_of_making(const Comparison& c) {
  std::map<std::string, std::vector<std::pair<const Step*, const Step*>>> by_table;
  for (const Step* old : c.was.used_lets()) {
    const Step* next = c.now.counterpart(*old, c.was);
    const std::string table = old->records.empty() ? "" : old->records.front().table;
    if (next != nullptr && old->inserts.contains(table) && has(c.was.example().listed, table))
      by_table[table].emplace_back(old, next);
  }
  for (auto& [table, steps] : by_table) {
    std::ranges::sort(steps, {}, [](const auto& pair) { return pair.first->ended; });
    const auto early = std::ranges::is_sorted_until(steps, {}, [](const auto& pair) { return pair.second->ended; });
    if (early == steps.end()) continue;
    c.complain("observed",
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

// A factory that finds the country it would have made leaves the example with the same rows as before.
bool only_stand_in(const Comparison& c, const Step& owner, const std::string& table) {
  Steps others = c.now.steps();
  std::erase(others, &owner);
  return sum_over({&owner}, table, &Step::inserts) + sum_over(others, table, &Step::manufactured) <=
         sum_over(c.was.steps(), table, &Step::manufactured);
}

void check_sightings(const Comparison& c) {
  std::set<const Step*> named;
  for (const auto& sighting : c.now.example().sightings) {
    const Step* owner = c.now.step(sighting.owner);
    const Step* during = c.now.step(sighting.during);
    const Step* old_during = during != nullptr ? c.was.counterpart(*during, c.now) : nullptr;
    if (old_during == nullptr) old_during = c.was.body();
    if (owner == nullptr || old_during == nullptr) continue;

    // One that an inner group overrides has run all the same, beside the inner one.
    const bool is_overridden = owner->is_let() && c.now.let(owner->name) != owner;
    const auto was_shared = [&](const Step* step) {
      const Part* part = c.was.part_of(*step);
      return c.was.shares(*step) && step->name == owner->name && c.now.part_of(*owner) != nullptr && part != nullptr &&
             part->body == c.now.part_of(*owner)->body;
    };
    if (std::ranges::any_of(c.was.steps(), was_shared) || (!owner->is_let() && c.now.part_of(*owner) == nullptr))
      continue;
    const Step* old = is_overridden ? nullptr : c.was.counterpart(*owner, c.now);
    const bool is_harmless = old != nullptr ? old->ended < old_during->id : only_stand_in(c, *owner, sighting.table);
    if (is_harmless || !named.insert(owner).second) continue;
    c.complain("strangers",
               fmt::format("now meets rows in {} from {}, which {}. Share it only in groups without this example.",
                           sighting.table, c.label(*owner), old != nullptr ? "it made later" : "it never had"),
               owner, Remedy::keep_away)
        .finding.detail = sighting.sql;
  }
}

}  // namespace

void compare_observations(const Comparison& comparison) {
  check_sightings(comparison);
  if (!comparison.was.example().passed() || !comparison.now.example().passed()) return;
  compare_values(comparison);
  compare_checks(comparison);
  compare_rows(comparison);
  compare_order_of_making(comparison);
}

}  // namespace regreen::speedup
