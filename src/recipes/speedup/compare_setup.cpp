#include <algorithm>

#include "recipes/speedup/comparison.h"
#include "recipes/speedup/sameness.h"
#include "recipes/speedup/traps.h"

namespace regreen::speedup {
namespace {

constexpr std::string_view kUnshare = "Keep it per example, at least in this example's group.";

Strings work_of_hooks(const Execution& execution, bool with_shared = true) {
  Strings work;
  for (const Step* step : execution.steps()) {
    const Part* part = step->is_hook() ? execution.part_of(*step) : nullptr;
    if (part != nullptr && (with_shared || !execution.shares(*step))) append(work, part->work);
  }
  return work;
}

void compare_hooks(const Comparison& c) {
  const Strings before = work_of_hooks(c.was);
  Strings after = work_of_hooks(c.now);
  for (const auto& statement : after) {
    if (std::ranges::count(after, statement) <= std::ranges::count(before, statement)) continue;
    c.complain("same-setup", fmt::format("now runs after `{}`, and did not before.", trim(statement)));
    return;
  }
  for (const Step* step : c.now.steps()) {
    const Part* part = step->is_let() && c.was.let(step->name) == nullptr ? c.now.part_of(*step) : nullptr;
    if (part != nullptr) append(after, part->work);
  }
  for (const auto& statement : before) {
    if (std::ranges::count(after, statement) >= std::ranges::count(before, statement)) continue;
    c.complain("same-setup", fmt::format("no longer runs after `{}`. Put it back.", trim(statement)));
    return;
  }
}

// A factory may be given records that it would otherwise make, but not those that the example tells it apart from.
bool keeps_its_relations(const Comparison& c, const Step& old, const Step& next) {
  const Steps used = c.was.used_lets();
  const auto is_kept = [&](const std::string& name) { return has(next.needs, name); };
  const auto is_free = [&](const std::string& name) {
    return has(old.needs, name) || std::ranges::count(used, c.was.let(name)) == 0;
  };
  return std::ranges::all_of(old.needs, is_kept) && std::ranges::all_of(next.needs, is_free);
}

void compare_lets(const Comparison& c) {
  for (const Step* old : c.was.used_lets()) {
    const Step* next = c.rewritten(*old);
    if (next == nullptr) continue;
    if (is_same_factory(*c.was.part_of(*old), *c.now.part_of(*next)) && keeps_its_relations(c, *old, *next)) continue;
    c.complain("same-setup",
               fmt::format("now gets `{}` from other code: {}. Give it what it had.", old->name, c.label(*next)));
  }
  // A let must not take the place of a helper, or of the implicit subject.
  const Step* body = c.now.body();
  for (const auto& name : body != nullptr && c.was.body() != nullptr ? body->needs : Strings()) {
    const Step* next = c.now.let(name);
    const Part* part = next != nullptr && c.was.let(name) == nullptr ? c.now.part_of(*next) : nullptr;
    const bool is_alias = part != nullptr && part->work.empty() && next->needs.size() == 1 &&
                          has(c.was.body()->needs, next->needs.front());
    if (part != nullptr && !is_alias)
      c.complain("same-setup", fmt::format("now uses {}, and did not before.", c.label(*next)));
  }
}

bool has_left_the_example(const Comparison& c, const Step& old, const Step* next) {
  if (old.is_let()) return next != nullptr && c.now.shares(*next);
  const Part* part = old.is_hook() ? c.was.part_of(old) : nullptr;
  const Strings still_own = work_of_hooks(c.now, false);
  return part != nullptr && !std::ranges::all_of(part->work, [&](const auto& one) { return has(still_own, one); });
}

// The shared step that has taken over from a hook, or from a part of one.
const Step* heir_of(const Comparison& c, const Part& hook) {
  for (const Step* step : c.now.steps()) {
    const Part* part = c.now.shares(*step) ? c.now.part_of(*step) : nullptr;
    if (part != nullptr && std::ranges::find_first_of(part->work, hook.work) != part->work.end()) return step;
  }
  return nullptr;
}

void check_overrides(const Comparison& c, const Step& shared) {
  const Observed& run = c.now.run();
  for (const auto& name : shared.needs) {
    if (run.declarations(name, shared.group) == run.declarations(name, c.now.example().id)) continue;
    c.complain(
        "override",
        fmt::format("has its own `{}`, but {} was built from the outer one. {}", name, c.label(shared), kUnshare),
        &shared);
  }
}

// What a hook does may depend on any that came before it, such as one that signs a user in.
void check_overtaking(const Comparison& c, const Step& old, const Step& heir) {
  const Part* part = c.now.part_of(heir);
  for (const auto& earlier :
       part != nullptr && !only_makes_records(*part) ? c.was.example().steps : std::vector<Step>()) {
    const Step* next = earlier.is_hook() && earlier.id < old.id ? c.now.counterpart(earlier, c.was) : nullptr;
    if (next == nullptr || next->id <= heir.id) continue;
    c.complain("same-setup",
               fmt::format("now runs {} before {}, not after. Keep their order.", c.label(heir), c.label(*next)),
               &heir);
    return;
  }
}

// A let! may be a decoy that nothing should touch, or hold a value from before the act.
void check_still_runs_first(const Comparison& c, const Step& old, const Step* next) {
  const Step* old_body = c.was.body();
  if (next == nullptr && old.writes)
    c.complain("same-setup", fmt::format("no longer has `{}` made for it. Put that back.", old.name));
  const bool came_first =
      old_body != nullptr && c.now.body() != nullptr && old.id < old_body->id && (old.sql > 0 || !old.needs.empty());
  if (came_first && next != nullptr && next->id > c.now.body()->id)
    c.complain("same-setup",
               fmt::format("now runs {} within its body, and did before it. Make it a let! again.", c.label(*next)));
}

void check_what_left(const Comparison& c) {
  std::optional<Traps> traps;
  for (const auto& old : c.was.example().steps) {
    const Step* next = old.is_let() ? c.now.counterpart(old, c.was) : nullptr;
    if (old.is_let()) check_still_runs_first(c, old, next);
    if (!has_left_the_example(c, old, next)) continue;
    const Part* part = c.was.part_of(old);
    if (old.is_hook()) next = heir_of(c, *part);
    if (next != nullptr) check_overrides(c, *next);
    if (next != nullptr && old.is_hook()) check_overtaking(c, old, *next);
    if (!traps) traps.emplace(c.was);
    if (const auto why = traps->why_not_shared(old, next, old.is_hook() ? work_of_hooks(c.now, false) : Strings())) {
      c.complain("trap",
                 fmt::format("would test less: in the original, {} {}. {}", part != nullptr ? part->label() : old.name,
                             *why, kUnshare),
                 next);
    }
  }
}

}  // namespace

void compare_setup(const Comparison& comparison) {
  // One that fails has not got to the end of its set-up.
  if (comparison.now.example().status != comparison.was.example().status) return;
  compare_hooks(comparison);
  compare_lets(comparison);
  check_what_left(comparison);
}

}  // namespace regreen::speedup
