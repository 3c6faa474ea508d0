#include "recipes/speedup/replaced_records.h"

#include <algorithm>

#include "recipes/speedup/comparison.h"

namespace regreen::speedup {
namespace {

void check_default(const Comparison& c, const std::string& factory, const Step& let, const Strings& all_defaults) {
  const auto is_gone = [&](const Step& old) {
    if (old.is_association()) return has(all_defaults, old.name);
    const Step* next = c.changed.counterpart(old, c.original);
    return next != nullptr && c.changed.shares(*next);
  };
  const Steps replaced = associations_replaced_by_default(c.original.example(), factory, is_gone);
  const Part* part = c.changed.part_of(let);
  std::optional<std::string> why = why_no_default(replaced, Traps(c.original, c.state));
  if (part == nullptr || !creates_plainly(*part, factory)) why = "would get another record than the factory's own";
  if (why) {
    c.report("same-setup", fmt::format("{}, so it cannot have a default for :{}.", *why, factory), &let,
             Remedy::exclude_from_groups);
  }
}

void check_defaults(const Comparison& c) {
  Strings factories;
  Steps lets;
  for (const auto& step : c.changed.example().steps) {
    const Part* hook = step.is_hook() ? c.changed.part_of(step) : nullptr;
    const auto given = hook != nullptr ? factory_default_in(*hook) : std::nullopt;
    if (!given || c.original.let(given->second) != nullptr || c.changed.let(given->second) == nullptr) continue;
    factories.push_back(given->first);
    lets.push_back(c.changed.let(given->second));
  }
  for (std::size_t i = 0; i < lets.size(); ++i) check_default(c, factories[i], *lets[i], factories);
}

Strings defaults_from_existing_lets(const Execution& execution, const Execution& original) {
  Strings bodies;
  for (const auto& step : execution.example().steps) {
    const Part* hook = step.is_hook() ? execution.part_of(step) : nullptr;
    const auto given = hook != nullptr ? factory_default_in(*hook) : std::nullopt;
    if (given && original.let(given->second) != nullptr) bodies.push_back(hook->body);
  }
  return bodies;
}

bool is_still_created(const Trace& trace, const std::string& table) {
  const auto inserts = [&](const Step& step) { return step.inserts.contains(table); };
  return std::ranges::any_of(trace.shared, inserts) || std::ranges::any_of(trace.examples, [&](const Example& other) {
           return std::ranges::any_of(other.steps, inserts);
         });
}

void check_unsaved_records(const Comparison& c) {
  for (const Step* old : c.original.used_lets()) {
    const Step* next = c.rewritten(*old);
    if (next == nullptr || !is_no_longer_saved(*old, *next)) continue;
    std::optional<std::string> why = why_saved(c.original, *old, c.state);
    if (!why && !is_still_created(c.changed.run().trace, old->records.front().table))
      why = "is the last to show that such a record can be saved";
    if (why) c.report("same-setup", fmt::format("{}, so `{}` must be created.", *why, old->name));
  }
}

}  // namespace

Steps associations_replaced_by_default(const Example& example, std::string_view factory,
                                       const std::function<bool(const Step&)>& is_gone) {
  Steps found;
  for (const auto& association : example.associations) {
    const auto removes_it = [&](const Step& outer) {
      return outer.id < association.id && association.ended < outer.ended && is_gone(outer);
    };
    const Step* parent = example.step(association.parent);
    if (association.name == factory && (parent == nullptr || !is_gone(*parent)) &&
        std::ranges::none_of(example.associations, removes_it))
      found.push_back(&association);
  }
  return found;
}

std::optional<std::string> why_no_default(const Steps& associations, const Traps& traps) {
  if (associations.empty()) return std::nullopt;
  const Step& association = *associations.front();
  if (associations.size() > 1) return "has several such associations, which would become one record";
  if (!association.is_plain) return "gives that association a trait or an attribute, or does not create it";
  if (const auto why = traps.why_not_shared(association)) return "makes an association that " + *why;
  return std::nullopt;
}

std::optional<std::string> why_saved(const Execution& execution, const Step& let, const StateTraps& state) {
  const Example& example = execution.example();
  if (!example.read.empty()) return "queries " + example.read.front();
  if (let.acting || let.after_expectation || let.after_stub) return "may be watching its creation";
  if (const auto why = state.why_its_effects_matter(example, let)) return "has a let that " + *why;
  for (const auto& other : example.steps) {
    const Part* part = other.is_let() ? execution.part_of(other) : nullptr;
    const bool is_apart = part != nullptr && is_one_factory_call(*part) && !has(other.needs, let.name);
    if (other.sql > 0 && other.ended > let.ended && !is_apart) return "uses the database after making it";
  }
  return std::nullopt;
}

bool is_no_longer_saved(const Step& old, const Step& next) {
  return !old.records.empty() && old.inserts.contains(old.records.front().table) &&
         !next.inserts.contains(old.records.front().table);
}

void check_replaced_records(const Comparison& comparison) {
  if (!comparison.original.example().passed() || !comparison.changed.example().passed()) return;
  // A record that the example already has would gain relations.
  if (defaults_from_existing_lets(comparison.changed, comparison.original) !=
      defaults_from_existing_lets(comparison.original, comparison.original))
    comparison.report("same-setup", "has other factory defaults. A new default must come from a new let_it_be.");
  check_defaults(comparison);
  check_unsaved_records(comparison);
}

}  // namespace regreen::speedup
