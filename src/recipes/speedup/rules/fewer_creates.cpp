#include "recipes/speedup/rules/fewer_creates.h"

#include <algorithm>

#include "recipes/speedup/replaced_records.h"

namespace regreen::speedup {
namespace {

// The least that each kind of edit must save, as a fraction of the file's creates and SQL statements.
constexpr double kCostOfDefault = 0.015;
constexpr double kCostOfStubbing = 0.01;

bool has_default(const Plan& plan, const ExampleScope& scope, const std::string& factory) {
  return std::ranges::any_of(scope.groups(), [&](const Part* group) {
    return plan.defaults.contains(group) && has(plan.defaults.at(group), factory);
  });
}

// Nothing if some example of the group cannot have the default.
std::optional<double> saving_of_default(const Plan& plan, const std::vector<const ExampleScope*>& scopes,
                                        const std::string& factory, const StateTraps& state,
                                        const Constraints& constraints) {
  int creates = 0, statements = 0;
  bool is_first = true;
  for (const ExampleScope* scope : scopes) {
    const Execution& execution = scope->execution();
    const auto is_gone = [&](const Step& step) {
      return step.is_association() ? has_default(plan, *scope, step.name) : scope->shares(plan, step);
    };
    const Steps replaced = associations_replaced_by_default(execution.example(), factory, is_gone);
    if (has_default(plan, *scope, factory) || !scope->allows_shared_rows() ||
        constraints.without_default.contains({scope->id(), factory}) ||
        !execution.run().declarations(default_name(factory), scope->id()).empty() ||
        why_no_default(replaced, Traps(execution, state)))
      return std::nullopt;
    --statements;  // the refind
    if (replaced.empty() || std::exchange(is_first, false)) continue;
    creates += replaced.front()->creates;
    statements += replaced.front()->sql;
  }
  return cost_fraction(scopes.front()->execution().run().trace, creates, statements);
}

bool is_in_plan(const Plan& plan, const Part* let) {
  return plan.merged.contains(let) || std::ranges::any_of(plan.groups, [&](const auto& group) {
           return group.second.contains(let->name) && group.second.at(let->name).part == let;
         });
}

// An example that runs none of the project's code can only be about the record's creation.
bool runs_project_code(const Example& example, const Step& let) {
  return std::ranges::any_of(example.steps,
                             [&](const Step& step) { return step.ended > let.ended && step.lines.size() > 1; });
}

}  // namespace

void add_factory_defaults(Plan& plan, const std::vector<ExampleScope>& scopes, const StateTraps& state,
                          const Constraints& constraints) {
  if (scopes.empty()) return;
  for (const auto& group : scopes.front().execution().run().spec_files->target().parts()) {
    std::vector<const ExampleScope*> within;
    std::set<std::string> factories;
    for (const auto& scope : scopes) {
      if (group.role != Role::group || scope.depth_of(&group) < 0) continue;
      within.push_back(&scope);
      for (const auto& association : scope.execution().example().associations) factories.insert(association.name);
    }
    // The best goes first, since it takes the associations within it along.
    while (!factories.empty()) {
      std::map<std::string, double> savings;
      for (const auto& factory : factories)
        savings[factory] = saving_of_default(plan, within, factory, state, constraints).value_or(0);
      const auto best = std::ranges::max_element(savings, {}, [](const auto& entry) { return entry.second; });
      if (best->second < kCostOfDefault) break;
      plan.defaults[&group].push_back(best->first);
      factories.erase(best->first);
    }
  }
}

void add_stubbed_records(Plan& plan, const std::vector<ExampleScope>& scopes, const StateTraps& state,
                         const Constraints& constraints) {
  std::map<const Part*, double> savings;
  std::set<const Part*> refused;
  for (const auto& scope : scopes) {
    const Execution& execution = scope.execution();
    for (const auto& [setup, occurrence] : scope.occurrences()) {
      const Part* let = occurrence.part;
      const Step& step = *occurrence.step;
      if (!step.is_let() || !is_movable(let, execution.run().spec_files->target()) || !is_one_factory_call(*let) ||
          let->statements().front().field("method").text() != "create" || is_in_plan(plan, let))
        continue;
      savings[let] += cost_fraction(execution.run().trace, step.creates, step.sql);
      if (constraints.without_stubs.contains(scope.id()) || why_saved(execution, step, state) ||
          !runs_project_code(execution.example(), step))
        refused.insert(let);
    }
  }
  for (const auto& [let, saving] : savings) {
    if (saving >= kCostOfStubbing && !refused.contains(let)) plan.stubbed.insert(let);
  }
}

}  // namespace regreen::speedup
