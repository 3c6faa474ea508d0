#include "recipes/speedup/rules/constraint_learner.h"

#include <algorithm>

namespace regreen::speedup {
namespace {

class ConstraintLearner {
 public:
  ConstraintLearner(const Planner& planner, const Plan& plan, const SpecRun& tried, Constraints& constraints)
      : planner_(planner), plan_(plan), tried_(tried), constraints_(constraints) {}

  void learn(const Violations& violations, bool is_gradual) {
    // Leaked state can cause any kind of violation in a later example, so fix leaks before sharing less.
    const bool state_is_carried = std::ranges::count(violations, Remedy::stronger_modifier, &Violation::remedy) > 0;
    const Constraints initial = constraints_;
    std::vector<const ExampleScope*> unexplained;
    for (const auto& scope : planner_.scopes()) {
      bool has_violation = false, is_explained = false;
      for (const auto& violation : violations) {
        if (violation.example != nullptr && violation.example->id != scope.id()) continue;
        has_violation |= violation.example != nullptr;
        is_explained |= learn_from(violation, scope, initial);
      }
      if (has_violation && (!is_explained || !is_gradual)) unexplained.push_back(&scope);
    }
    if (state_is_carried && constraints_ != initial && is_gradual) return;
    for (const ExampleScope* scope : unexplained) {
      if (!restore_records(*scope) || !is_gradual) share_less(*scope, is_gradual);
    }
  }

 private:
  // The shared entries in the example's groups, the innermost and latest first.
  std::vector<std::pair<int, const Entry*>> shared_entries_around(const ExampleScope& scope) const {
    std::vector<std::pair<int, const Entry*>> found;
    for (const auto& [group, entries] : plan_.groups) {
      for (const auto& [key, entry] : entries) {
        if (entry.is_shared && scope.depth_of(group) >= 0) found.emplace_back(scope.depth_of(group), &entry);
      }
    }
    std::ranges::sort(found, std::greater(),
                      [](const auto& item) { return std::pair(item.first, item.second->setup); });
    return found;
  }

  Strings defaults_around(const ExampleScope& scope) const {
    Strings factories;
    for (const auto& [group, own] : plan_.defaults) {
      if (scope.depth_of(group) >= 0) append(factories, own);
    }
    return factories;
  }

  // Stubbed records and defaults change more than sharing does, so they are the first suspects. Returns whether the
  // example had any.
  bool restore_records(const ExampleScope& scope) {
    const auto is_stubbed = [&](const auto& entry) { return plan_.stubbed.contains(entry.second.part); };
    if (std::ranges::any_of(scope.occurrences(), is_stubbed))
      return constraints_.without_stubs.insert(scope.id()).second;
    const Strings factories = defaults_around(scope);
    for (const auto& factory : factories) constraints_.without_default.emplace(scope.id(), factory);
    return !factories.empty();
  }

  // A new group takes its example's id, so the other groups have the same ids in both versions.
  const Entry* entry_for(const Step& cause, const ExampleScope& scope) const {
    const Part* part = tried_.part_of(cause);
    for (const auto& [depth, entry] : shared_entries_around(scope)) {
      if (scope.group_id(depth) == cause.group && part != nullptr && entry->part->name == part->name &&
          (cause.is_let() || entry->part->body == part->body))
        return entry;
    }
    return nullptr;
  }

  // Returns whether the violation added a constraint that `initial` lacks.
  bool learn_from(const Violation& violation, const ExampleScope& scope, const Constraints& initial) {
    for (const auto& factory : violation.cause != nullptr ? defaults_around(scope) : Strings()) {
      if (violation.cause->name != default_name(factory)) continue;
      constraints_.without_default.emplace(scope.id(), factory);
      return true;
    }
    const Entry* entry = violation.cause != nullptr ? entry_for(*violation.cause, scope) : nullptr;
    if (entry == nullptr) return false;
    const Constraints::Key key{scope.id(), entry->setup};
    if (violation.remedy == Remedy::stronger_modifier && violation.refresh > entry->modifier) {
      constraints_.needed_refresh[key] = std::max(constraints_.needed_refresh[key], violation.refresh);
      return !initial.needed_refresh.contains(key) || initial.needed_refresh.at(key) < violation.refresh;
    }
    if (violation.remedy == Remedy::weaker_modifier && entry->modifier != Refresh::none) {
      constraints_.strongest_modifier[entry->setup] =
          entry->modifier == Refresh::refind ? Refresh::reload : Refresh::none;
      return true;
    }
    (violation.remedy == Remedy::exclude_from_groups ? constraints_.excluded_from_groups : constraints_.unshared)
        .insert(key);
    return !(violation.remedy == Remedy::exclude_from_groups ? initial.excluded_from_groups : initial.unshared)
                .contains(key);
  }

  // For violations with no known cause. Stops sharing the latest half of the example's set-up. If it shares none, moves
  // other examples' shared set-up out of its groups.
  void share_less(const ExampleScope& scope, bool is_gradual) {
    std::vector<int> shared, others;
    for (const auto& [depth, entry] : shared_entries_around(scope)) {
      const Occurrence* occurrence = scope.occurrence(entry->setup);
      (occurrence != nullptr && scope.shared_entry(plan_, *occurrence) == entry ? shared : others)
          .push_back(entry->setup);
    }
    if (!is_gradual) {
      for (int setup = 0; setup < static_cast<int>(planner_.setup_index().setups().size()); ++setup)
        constraints_.excluded_from_groups.emplace(scope.id(), setup);
      return;
    }
    const std::vector<int>& suspects = shared.empty() ? others : shared;
    for (std::size_t i = 0; i < (suspects.size() + 1) / 2; ++i)
      (shared.empty() ? constraints_.excluded_from_groups : constraints_.unshared).emplace(scope.id(), suspects[i]);
  }

  const Planner& planner_;
  const Plan& plan_;
  const SpecRun& tried_;
  Constraints& constraints_;
};

}  // namespace

void learn_constraints(const Planner& planner, const Plan& plan, const SpecRun& tried, const Violations& violations,
                       bool is_gradual, Constraints& constraints) {
  ConstraintLearner(planner, plan, tried, constraints).learn(violations, is_gradual);
}

}  // namespace regreen::speedup
