#include "recipes/enzyme/rules/fallbacks.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/rules/effects.h"

namespace regreen::enzyme {
namespace {

// After this many rounds, a rejected case is left unchanged instead of being retried.
constexpr int kMaxRounds = 5;

bool is_about_style(const Finding& objection) {
  return !js::is_one_of(objection.check, {"parity", "ledger", "vacuous", "snapshot"});
}

Reason reason_in(const Finding& objection) {
  if (objection.check == "parity")
    return {Cause::rewrite_is_weaker, "its rewritten form was not shown to kill the same mutants"};
  if (objection.check == "ledger" && !objection.detail.empty())
    return {Cause::rewrite_fails,
            "its rewritten form fails with " + clipped(trim(lines_of(objection.detail).front()), 120)};
  const Cause cause = objection.check == "eslint" ? Cause::rewrite_fails_lint
                      : is_about_style(objection) ? Cause::rewrite_is_rejected
                                                  : Cause::rewrite_is_weaker;
  return {cause, "its rewritten form was rejected: " + objection.message.substr(0, objection.message.find(". "))};
}

// More selectors would not please a linter, and more assertions would not mend a failure.
QueryStrategy last_strategy_against(Cause cause) {
  if (cause == Cause::rewrite_fails_lint || cause == Cause::rewrite_is_rejected) return QueryStrategy::cautious;
  return cause == Cause::rewrite_is_weaker ? QueryStrategy::counted : QueryStrategy::literal;
}

// The setting to try for all cases first, or null.
bool CaseStrategy::* remedy_for_whole_file(const Finding& objection) {
  if (objection.check == "eslint" && contains(objection.message, "jsdoc")) return &CaseStrategy::documents_set_up;
  if (objection.check == "eslint" && contains(objection.message, "render-result-naming"))
    return &CaseStrategy::renames_views;
  if (objection.check == "eslint" && contains(objection.message, "prefer-destructuring"))
    return &CaseStrategy::destructures;
  static const Regex guessed_type("RenderResult|ComponentView|HTMLElement");
  return objection.check == "tsc" && guessed_type.search(objection.message + objection.detail)
             ? &CaseStrategy::has_loose_types
             : nullptr;
}

// The case that holds the line, or else the cases that depend on the code there.
std::vector<const Case*> cases_behind(const TestFile& file, int line) {
  std::vector<const Case*> found;
  for (const auto& test : file.cases()) {
    if (is_on_line(file, test.node(), line)) return {&test};
    if (std::ranges::any_of(file.code_of(test), [&](const Node& part) { return is_on_line(file, part, line); }))
      found.push_back(&test);
  }
  return found;
}

}  // namespace

Fallbacks::Fallbacks(const RewriteContext& context) : context_(context), before_(context.original.file) {
  for (const auto& test : before_.cases()) {
    if (before_.uses_enzyme(test)) strategies_[test.index] = {};
  }
}

bool Fallbacks::learn(const Conversion& conversion, const TestFile& proposed, const Findings& objections) {
  ++rounds_;
  const std::vector<const Case*> old_cases = successors(proposed, before_);
  std::set<int> rejected, disturbed;
  bool has_new_plan = false;
  const CaseStrategy earlier = strategies_.empty() ? CaseStrategy() : strategies_.begin()->second;
  for (const auto& objection : objections) {
    if (objection.path != before_.path()) continue;
    if (const auto remedy = remedy_for_whole_file(objection); remedy != nullptr && !(earlier.*remedy)) {
      for (auto& [index, strategy] : strategies_) has_new_plan = strategy.*remedy = true;
      continue;
    }
    const bool is_in_hook = std::ranges::any_of(
        proposed.hooks(), [&](const Call& hook) { return is_on_line(proposed, hook.node, objection.line); });
    for (const Case* test : cases_behind(proposed, objection.line)) {
      const Case* old = old_cases[test->index];
      if (old == nullptr) continue;
      if (!conversion.migrated.contains(old->index)) {
        if (is_on_line(proposed, test->node(), objection.line)) disturbed.insert(old->index);
      } else if (is_in_hook && is_about_style(objection) &&
                 (has_new_plan || !strategies_.at(old->index).calls_its_set_up)) {
        // A linter may forbid rendering in a hook.
        has_new_plan = strategies_.at(old->index).calls_its_set_up = true;
      } else if (rejected.insert(old->index).second) {
        const std::string_view heading = objection.check == "parity" ? "These mutants survived" : "It failed with";
        rejections_[old->index] = {reason_in(objection),
                                   fmt::format("The rules tried:\n{}\n{}:\n{}", test->body().text(), heading,
                                               objection.detail.empty() ? objection.message : objection.detail)};
        rejected_fingerprints_.insert(proposed.fingerprint(*test));
      }
    }
  }
  for (const int index : rejected) use_next_strategy(index, conversion);
  // A rewrite that fails may well be what has disturbed the other case.
  for (const int index : rejected.empty() || rounds_ > 1 ? disturbed : std::set<int>())
    make_way_for(before_.cases()[index], conversion);
  if (rejected.empty() && disturbed.empty() && !has_new_plan) reject_whole_file(objections.front(), conversion);
  return !conversion.migrated.empty();
}

bool Fallbacks::skip_rejected(const Conversion& conversion, const TestFile& proposed) {
  const std::vector<const Case*> next = successors(before_, proposed);
  bool has_skipped = false;
  for (const int index : conversion.migrated) {
    if (!rejections_.contains(index) || next[index] == nullptr ||
        !rejected_fingerprints_.contains(proposed.fingerprint(*next[index])))
      continue;
    use_next_strategy(index, conversion);
    has_skipped = true;
  }
  return has_skipped;
}

// A test that fails may have run more than `shallow` did. A weaker test has lost some part of a selector.
void Fallbacks::use_next_strategy(int index, const Conversion& conversion) {
  using Stubs = CaseStrategy::Stubs;
  CaseStrategy& strategy = strategies_.at(index);
  const Cause cause = rejections_.at(index).reason.cause;
  const Sites shallow = context_.uses.shallow_renderings_of(index);
  const auto has_effects = [&](int site) { return !silenced_effects(context_, site).statements.empty(); };
  const bool has_stubs = strategy.stubs != Stubs::if_needed || conversion.with_stubs.contains(index);
  const auto is_own_event = [&](const WrapperAccess& use) {
    return use.index == index && (use.member == "simulate" || use.value.type == "function");
  };
  const bool may_go_on = rounds_ <= kMaxRounds;
  if (may_go_on && cause == Cause::rewrite_fails && !strategy.silences_effects &&
      std::ranges::any_of(shallow, has_effects)) {
    strategy.silences_effects = true;
  } else if (may_go_on && cause == Cause::rewrite_fails && !strategy.simulates_events && shallow.empty() &&
             std::ranges::any_of(context_.original.recording.uses, is_own_event)) {
    strategy.simulates_events = true;
  } else if (may_go_on && !shallow.empty() && !has_stubs) {
    strategy.stubs = Stubs::always;
  } else if (may_go_on && cause == Cause::rewrite_fails && !shallow.empty() &&
             strategy.stubs != Stubs::for_all_children) {
    strategy.stubs =
        strategy.stubs < Stubs::for_all_without_refs ? Stubs::for_all_without_refs : Stubs::for_all_children;
    strategy.queries = std::max(strategy.queries, QueryStrategy::cautious);
  } else if (may_go_on && strategy.queries < last_strategy_against(cause)) {
    strategy.queries = static_cast<QueryStrategy>(static_cast<int>(strategy.queries) + 1);
  } else {
    strategy.queries = QueryStrategy::unchanged;
  }
}

// A case on Enzyme may depend on what earlier cases leave behind. So the case before it is put back first, then the
// earlier cases of its group, and then those of each group around that.
void Fallbacks::make_way_for(const Case& staying, const Conversion& conversion) {
  const int times = times_disturbed_[staying.index]++;
  const auto is_near = [&](const Node& scope) {
    return [&, scope](int index) { return scope.holds(before_.cases()[index].node()); };
  };
  Node scope = js::statement_around(staying.node()).parent();
  while (scope != before_.root() && std::ranges::none_of(conversion.migrated, is_near(scope)))
    scope = js::statement_around(scope).parent();
  std::vector<int> suspects;
  std::ranges::copy_if(conversion.migrated, std::back_inserter(suspects), is_near(scope));
  if (const auto later = conversion.migrated.lower_bound(staying.index); later != conversion.migrated.begin()) {
    std::erase_if(suspects, [&](int index) { return index > staying.index; });
    if (suspects.empty() || (times == 0 && rounds_ <= kMaxRounds)) suspects = {*std::prev(later)};
  }
  for (const int index : suspects) {
    rejections_[index] = {waits_for(staying.own_title())};
    strategies_.at(index).queries = QueryStrategy::unchanged;
  }
}

// No objection points at a case. A mock affects the whole file, so the cases that need a mock are put back first.
void Fallbacks::reject_whole_file(const Finding& objection, const Conversion& conversion) {
  const bool has_mocks = !conversion.mocking.empty();
  for (const int index : has_mocks ? conversion.mocking : conversion.migrated) {
    rejections_[index] = {{Cause::rewrite_is_rejected, "with it rewritten, " + objection.message}, objection.detail};
    has_mocks ? void(strategies_.at(index).queries = QueryStrategy::unchanged) : use_next_strategy(index, conversion);
  }
}

}  // namespace regreen::enzyme
