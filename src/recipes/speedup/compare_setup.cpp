#include <algorithm>

#include "recipes/speedup/comparison.h"
#include "recipes/speedup/literal_lets.h"
#include "recipes/speedup/structure.h"
#include "recipes/speedup/traps.h"

namespace regreen::speedup {
namespace {

constexpr std::string_view kKeepPerExample = "Keep it per example, at least in this example's group.";

Strings work_of_hooks(const Execution& execution, bool with_shared = true) {
  Strings work;
  for (const Step* step : execution.steps()) {
    const Part* part = step->is_hook() ? execution.part_of(*step) : nullptr;
    if (part != nullptr && (with_shared || !execution.shares(*step))) append(work, part->work);
  }
  return work;
}

void compare_hooks(const Comparison& c) {
  const Strings before = work_of_hooks(c.original);
  Strings after = work_of_hooks(c.changed);
  for (const auto& statement : after) {
    if (std::ranges::count(after, statement) <= std::ranges::count(before, statement)) continue;
    c.report("same-setup", fmt::format("now runs after `{}`, and did not before.", trim(statement)));
    return;
  }
  for (const Step* step : c.changed.steps()) {
    const Part* part = step->is_let() && c.original.let(step->name) == nullptr ? c.changed.part_of(*step) : nullptr;
    if (part != nullptr) append(after, part->work);
  }
  for (const auto& statement : before) {
    if (std::ranges::count(after, statement) >= std::ranges::count(before, statement)) continue;
    c.report("same-setup", fmt::format("no longer runs after `{}`. Put it back.", trim(statement)));
    return;
  }
}

// A factory call may gain associations, but only to records that the example did not already use.
bool keeps_its_relations(const Comparison& c, const Step& old, const Step& next) {
  const Steps used = c.original.used_lets();
  const auto is_kept = [&](const std::string& name) { return has(next.needs, name); };
  const auto may_be_added = [&](const std::string& name) {
    return has(old.needs, name) || std::ranges::count(used, c.original.let(name)) == 0;
  };
  return std::ranges::all_of(old.needs, is_kept) && std::ranges::all_of(next.needs, may_be_added);
}

std::string code_with_literals_of(const Execution& execution, const Step& let) {
  LiteralLets literals;
  for (const auto& name : let.needs) {
    const Step* needed = execution.let(name);
    if (const auto literal = needed != nullptr ? literal_of(execution.part_of(*needed)) : std::nullopt)
      literals[name] = *literal;
  }
  return code_with_literals(*execution.part_of(let), literals);
}

void compare_lets(const Comparison& c) {
  for (const Step* old : c.original.used_lets()) {
    const Step* next = c.rewritten(*old);
    if (next == nullptr || code_with_literals_of(c.original, *old) == code_with_literals_of(c.changed, *next)) continue;
    if (is_same_factory(*c.original.part_of(*old), *c.changed.part_of(*next)) && keeps_its_relations(c, *old, *next))
      continue;
    c.report("same-setup",
             fmt::format("now gets `{}` from other code: {}. Give it what it had.", old->name, c.label(*next)));
  }
  // A let must not take the place of a helper, or of the implicit subject.
  const Step* body = c.changed.body();
  for (const auto& name : body != nullptr && c.original.body() != nullptr ? body->needs : Strings()) {
    const Step* next = c.changed.let(name);
    const Part* part = next != nullptr && c.original.let(name) == nullptr ? c.changed.part_of(*next) : nullptr;
    const bool is_alias = part != nullptr && part->work.empty() && next->needs.size() == 1 &&
                          has(c.original.body()->needs, next->needs.front());
    if (part != nullptr && !is_alias)
      c.report("same-setup", fmt::format("now uses {}, and did not before.", c.label(*next)));
  }
}

bool is_now_shared(const Comparison& c, const Step& old, const Step* next) {
  if (old.is_let()) return next != nullptr && c.changed.shares(*next);
  const Part* part = old.is_hook() ? c.original.part_of(old) : nullptr;
  const Strings still_own = work_of_hooks(c.changed, false);
  return part != nullptr && !std::ranges::all_of(part->work, [&](const auto& item) { return has(still_own, item); });
}

// The shared step that now runs some or all of a hook's statements.
const Step* replacement_for(const Comparison& c, const Part& hook) {
  for (const Step* step : c.changed.steps()) {
    const Part* part = c.changed.shares(*step) ? c.changed.part_of(*step) : nullptr;
    if (part != nullptr && std::ranges::find_first_of(part->work, hook.work) != part->work.end()) return step;
  }
  return nullptr;
}

void check_overrides(const Comparison& c, const Step& shared) {
  const SpecRun& run = c.changed.run();
  for (const auto& name : shared.needs) {
    if (run.declarations(name, shared.group) == run.declarations(name, c.changed.example().id)) continue;
    c.report("override",
             fmt::format("has its own `{}`, but {} was built from the outer one. {}", name, c.label(shared),
                         kKeepPerExample),
             &shared);
  }
}

// A hook may depend on any earlier hook, such as a hook that signs a user in.
void check_hook_order(const Comparison& c, const Step& old, const Step& replacement) {
  const Part* part = c.changed.part_of(replacement);
  for (const auto& earlier :
       part != nullptr && !only_makes_records(*part) ? c.original.example().steps : std::vector<Step>()) {
    const Step* next = earlier.is_hook() && earlier.id < old.id ? c.changed.counterpart(earlier, c.original) : nullptr;
    if (next == nullptr || next->id <= replacement.id) continue;
    c.report("same-setup",
             fmt::format("now runs {} before {}, not after. Keep their order.", c.label(replacement), c.label(*next)),
             &replacement);
    return;
  }
}

// A let! may create a record that must be ignored, or capture a value before the action under test.
void check_still_runs_first(const Comparison& c, const Step& old, const Step* next) {
  const Step* old_body = c.original.body();
  if (next == nullptr && old.writes)
    c.report("same-setup", fmt::format("no longer has `{}` made for it. Put that back.", old.name));
  const bool came_first = old_body != nullptr && c.changed.body() != nullptr && old.id < old_body->id &&
                          (old.sql > 0 || !old.needs.empty());
  if (came_first && next != nullptr && next->id > c.changed.body()->id)
    c.report("same-setup",
             fmt::format("now runs {} within its body, and did before it. Make it a let! again.", c.label(*next)));
}

void check_moved_steps(const Comparison& c) {
  const Traps traps(c.original, c.state);
  for (const auto& old : c.original.example().steps) {
    const Step* next = old.is_let() ? c.changed.counterpart(old, c.original) : nullptr;
    if (old.is_let()) check_still_runs_first(c, old, next);
    if (!is_now_shared(c, old, next)) continue;
    const Part* part = c.original.part_of(old);
    if (old.is_hook()) next = replacement_for(c, *part);
    if (next != nullptr) check_overrides(c, *next);
    if (next != nullptr && old.is_hook()) check_hook_order(c, old, *next);
    const Strings kept = old.is_hook() ? work_of_hooks(c.changed, false) : Strings();
    const bool is_split = old.is_hook() && std::ranges::find_first_of(part->work, kept) != part->work.end();
    if (const auto why = traps.why_not_shared(old, next, is_split)) {
      c.report("trap",
               fmt::format("would test less: in the original, {} {}. {}", part != nullptr ? part->label() : old.name,
                           *why, kKeepPerExample),
               next);
    }
  }
}

}  // namespace

void compare_setup(const Comparison& comparison) {
  // A failed example may not have finished its set-up.
  if (comparison.changed.example().outcome != comparison.original.example().outcome) return;
  compare_hooks(comparison);
  compare_lets(comparison);
  check_moved_steps(comparison);
}

}  // namespace regreen::speedup
