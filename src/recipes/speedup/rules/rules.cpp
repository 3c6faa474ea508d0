#include "recipes/speedup/rules/rules.h"

#include <algorithm>

#include "propose/once.h"
#include "propose/saved_text.h"
#include "recipes/speedup/rules/planner.h"
#include "recipes/speedup/rules/rewrite.h"

namespace regreen::speedup {
namespace {

// After kMaxGradualTrials, an example that still has violations shares nothing. After kMaxTrials, the rules give up.
constexpr int kMaxGradualTrials = 30;
constexpr int kMaxTrials = 40;

// Turns the violations of one plan into constraints for the next plan.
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
    for (const ExampleScope* scope : unexplained) share_less(*scope, is_gradual);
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

  // The rules add no group, so groups have the same ids in both versions.
  const Entry* entry_for(const Step& cause, const ExampleScope& scope) const {
    const Part* part = tried_.part_of(cause);
    for (const auto& [depth, entry] : shared_entries_around(scope)) {
      if (scope.group_id(depth) == cause.group && part != nullptr && entry->part->name == part->name &&
          entry->part->body == part->body)
        return entry;
    }
    return nullptr;
  }

  // Returns whether the violation added a constraint that `initial` lacks.
  bool learn_from(const Violation& violation, const ExampleScope& scope, const Constraints& initial) {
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

// Reruns only the examples that had violations, and then the whole file once those are fixed.
Result<std::optional<std::string>> search(SpecComparer& comparer, const Emit& emit) {
  const Planner planner(comparer.original());
  Constraints constraints;
  Strings suspects;
  for (int trial = 1; trial <= kMaxTrials; ++trial) {
    const Plan plan = planner.plan(constraints);
    if (plan.empty()) break;
    std::string text = rewrite(comparer.original(), planner.setup_index(), plan);
    TRY(emit(Progress{
        fmt::format("trying a plan on {}", suspects.empty() ? "all examples" : count_of(suspects.size(), "example"))}));
    const ComparisonResult& result = *TRY(comparer.examine(text, suspects));
    if (result.violations.empty() && suspects.empty()) return text;
    suspects.clear();
    if (result.violations.empty()) continue;

    const Constraints before = constraints;
    const SpecRun& tried = result.runs.empty() ? comparer.original() : *result.runs.back();
    ConstraintLearner(planner, plan, tried, constraints).learn(result.violations, trial < kMaxGradualTrials);
    if (constraints == before) return text;  // so that the judge says what is wrong with it
    for (const auto& violation : result.violations) {
      if (violation.example != nullptr && !has(suspects, violation.example->id))
        suspects.push_back(violation.example->id);
    }
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Proposer> make_rules(SpecComparer& comparer, std::string saved, Emit emit) {
  const auto make = [&comparer, saved = std::move(saved),
                     emit = std::move(emit)]() -> Result<std::optional<ChangeSet>> {
    const std::optional<std::string> text = TRY(search(comparer, emit));
    if (!text) return std::nullopt;
    const std::string after = TRY(encoded_like(*text, saved));
    return ChangeSet{{comparer.original().spec_files->target().source().path(), {saved, after}}};
  };
  return propose_once(make, [] { return Finding{"rules", "The rules find nothing that is safe to share."}; });
}

}  // namespace regreen::speedup
