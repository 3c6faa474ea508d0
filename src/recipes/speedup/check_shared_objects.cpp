#include <algorithm>

#include "base/regex.h"
#include "recipes/speedup/comparison.h"
#include "recipes/speedup/example_code.h"

namespace regreen::speedup {
namespace {

// The modifier that a use needs. A loaded association goes stale only if the spec writes to its table.
Refresh refresh_needed_by(const Use& use, const Step& owner, const Trace& trace) {
  const auto is_written = [&](const std::string& table) {
    const auto inserts = [&](const Step& step) { return step.inserts.contains(table); };
    const auto inserts_further_in = [&](const Step& step) {
      return !lies_in(owner.group, step.group) && inserts(step);
    };
    return std::ranges::any_of(trace.shared, inserts_further_in) ||
           std::ranges::any_of(trace.examples, [&](const Example& example) {
             return has(example.written, table) || std::ranges::any_of(example.steps, inserts);
           });
  };
  return std::max(use.needed_refresh, std::ranges::any_of(use.loaded, is_written) ? Refresh::reload : Refresh::none);
}

std::string advice_for(Refresh needed, const Step& owner) {
  if (needed == Refresh::impossible || !owner.is_let()) return "Keep it per example, at least in this example's group.";
  return needed == Refresh::refind ? "Give it refind: true." : "Give it reload: true.";
}

bool was_shared_before(const Comparison& c, const Use& use) {
  const Use* old = c.original.use(use.name);
  const Step* source = old != nullptr ? c.original.step(old->source) : nullptr;
  return source != nullptr && c.original.shares(*source) && old->applied_refresh == use.applied_refresh;
}

void check_leaked_changes(const Comparison& c, const Use& use, const Step& owner) {
  const Trace& trace = c.changed.run().trace;
  const auto report_leak = [&](const Use& changing_use, const std::string& what) {
    const Refresh needed = refresh_needed_by(changing_use, owner, trace);
    if (needed <= use.applied_refresh) return false;
    const std::string change = changing_use.change.empty() ? "a loaded association" : changing_use.change;
    c.report("carried-state", fmt::format(fmt::runtime(what), use.name, change) + advice_for(needed, owner), &owner,
             Remedy::stronger_modifier)
        .refresh = needed;
    return true;
  };
  if (report_leak(use, "changes the shared `{}` ({}), and the next example would see that change. ")) return;
  for (const auto& step : trace.shared) {
    for (const auto& shared_use : lies_in(c.changed.example().id, step.group) ? std::vector<Use>() : step.uses) {
      if (shared_use.source == owner.id &&
          report_leak(shared_use, "gets `{}` as another group's shared set-up has changed it ({}). "))
        return;
    }
  }
}

void check_losses(const Comparison& c, const Use& use, const Step& owner) {
  Strings lost = use.lost;
  if (const Use* old = c.original.use(use.name);
      old != nullptr && use.applied_refresh != Refresh::none && c.changed.example().passed())
    std::ranges::copy_if(old->memory, std::back_inserter(lost),
                         [&](const auto& field) { return !has(use.memory, field); });
  if (lost.empty()) return;
  c.report("trap",
           fmt::format("gets `{}` without its {}, which the database does not hold. Use a weaker modifier, or keep "
                       "it per example.",
                       use.name, lost.front()),
           &owner, use.lost.empty() ? Remedy::unshare : Remedy::weaker_modifier)
      .refresh = use.applied_refresh;
}

void check_loaded_associations(const Comparison& c, const Use& use, const Step& owner) {
  const std::string table = c.changed.table_behind_loaded_association(owner);
  if (table.empty() || use.applied_refresh == Refresh::none) return;
  c.report("trap",
           fmt::format("writes to {}, which `{}` had loaded as an association. After a reload or a refind it would not "
                       "see that association go stale. Keep `{}` per example, at least in this example's group.",
                       table, use.name, use.name),
           &owner);
}

// Whether the statement raises on failure, unlike `save` or `update`.
bool raises_on_failure(const Node& statement) {
  static const Regex raising_method(R"(.*!|update_(all|columns?)|touch|reload)");
  const Node call = statement.kind() == "assignment" && statement.field("left").kind() != "call"
                        ? statement.field("right")
                        : statement;
  return is_factory_call(call) || call.kind() == "identifier" || raising_method.matches(call.field("method").text());
}

// If a shared hook's `update` failed validation, a reload would hide the failure from the example.
void check_hidden_hook_failures(const Comparison& c, const Use& use) {
  for (const Step* step : use.applied_refresh != Refresh::none ? c.changed.steps() : Steps()) {
    const Part* part =
        step->is_hook() && c.changed.shares(*step) && has(step->needs, use.name) ? c.changed.part_of(*step) : nullptr;
    const Step* old = part != nullptr ? c.original.counterpart(*step, c.changed) : nullptr;
    if (old == nullptr || c.original.shares(*old) || std::ranges::all_of(part->statements(), raises_on_failure))
      continue;
    c.report("trap",
             fmt::format("gets `{}` reloaded, so it would not see if {} failed on it. Keep that hook per example.",
                         use.name, c.label(*step)),
             step);
  }
}

// Why the example needs `name` to be the same Ruby object that another record references, if it does.
std::optional<std::string> why_identity_matters(const Comparison& c, const std::string& name) {
  const Use* old = c.original.use(name);
  const Use* next = c.changed.use(name);
  const Step* source = old != nullptr ? c.original.step(old->source) : nullptr;
  if (source == nullptr || next == nullptr) return std::nullopt;
  if (old->mocked) return "mocks";
  if (old->memory != source->memory && !old->memory.empty()) return "changes in memory";
  const auto may_be_stale = [&](const Check& check) {
    const bool is_fetched_for_check = check.id == next->id + 1;
    return !is_fetched_for_check && reads_in_memory(c.changed.run(), check, name);
  };
  if (std::ranges::any_of(c.changed.example().checks, may_be_stale)) return "asserts, with no reload, on";
  return std::nullopt;
}

void check_identities(const Comparison& c, const Use& use, const Step& owner) {
  const Use* old = c.original.use(use.name);
  for (const auto& name : old != nullptr && c.changed.example().passed() ? old->holds : Strings()) {
    // The holder may be used only to reach the other record, like `order` in let(:item) { order.items.first }.
    const auto uses_holder = [&](const Step& step) {
      return step.name != name && !step.file.empty() && has(step.needs, use.name);
    };
    const bool is_holder_used = std::ranges::any_of(c.changed.example().steps, uses_holder);
    const auto need = has(use.holds, name) || !is_holder_used ? std::nullopt : why_identity_matters(c, name);
    if (!need) continue;
    c.report("trap",
             fmt::format("{} `{}`, and `{}` no longer references that same object. Keep `{}` per example, at least in "
                         "this example's group.",
                         *need, name, use.name, use.name),
             &owner);
    return;
  }
}

}  // namespace

void check_shared_objects(const Comparison& comparison) {
  for (const auto& use : comparison.changed.example().uses) {
    const Step* owner = comparison.changed.step(use.source);
    if (owner == nullptr || !comparison.changed.shares(*owner) || was_shared_before(comparison, use)) continue;
    check_leaked_changes(comparison, use, *owner);
    check_losses(comparison, use, *owner);
    check_loaded_associations(comparison, use, *owner);
    check_hidden_hook_failures(comparison, use);
    check_identities(comparison, use, *owner);
  }
}

}  // namespace regreen::speedup
