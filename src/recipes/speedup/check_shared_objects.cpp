#include <algorithm>

#include "base/regex.h"
#include "recipes/speedup/comparison.h"
#include "recipes/speedup/side_effects.h"

namespace regreen::speedup {
namespace {

// An association that has been loaded only misleads if others of the spec write to its table.
Refresh wear_of(const Use& use, const Step& owner, const Trace& trace) {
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
  return std::max(use.wear, std::ranges::any_of(use.loaded, is_written) ? Refresh::reload : Refresh::none);
}

std::string advice_for(Refresh needed, const Step& owner) {
  if (needed == Refresh::nothing || !owner.is_let()) return "Keep it per example, at least in this example's group.";
  return needed == Refresh::refind ? "Give it refind: true." : "Give it reload: true.";
}

bool did_before(const Comparison& c, const Use& use) {
  const Use* old = c.was.use(use.name);
  const Step* source = old != nullptr ? c.was.step(old->source) : nullptr;
  return source != nullptr && c.was.shares(*source) && old->renewal == use.renewal;
}

void check_wear(const Comparison& c, const Use& use, const Step& owner) {
  const Trace& trace = c.now.run().trace;
  const auto object = [&](const Use& wearing, const std::string& what) {
    const Refresh needed = wear_of(wearing, owner, trace);
    if (needed <= use.renewal) return false;
    const std::string change = wearing.change.empty() ? "a loaded association" : wearing.change;
    c.complain("carried-state", fmt::format(fmt::runtime(what), use.name, change) + advice_for(needed, owner), &owner,
               Remedy::renew)
        .refresh = needed;
    return true;
  };
  if (object(use, "changes the shared `{}` ({}), and the next example would get it so. ")) return;
  for (const auto& step : trace.shared) {
    for (const auto& loan : lies_in(c.now.example().id, step.group) ? std::vector<Use>() : step.uses) {
      if (loan.source == owner.id && object(loan, "gets `{}` as another group's shared set-up has changed it ({}). "))
        return;
    }
  }
}

void check_losses(const Comparison& c, const Use& use, const Step& owner) {
  Strings lost = use.lost;
  if (const Use* old = c.was.use(use.name); old != nullptr && use.renewal != Refresh::none && c.now.example().passed())
    std::ranges::copy_if(old->memory, std::back_inserter(lost), [&](const auto& one) { return !has(use.memory, one); });
  if (lost.empty()) return;
  c.complain("trap",
             fmt::format("gets `{}` without its {}, which the database does not hold. Use a lesser modifier, or keep "
                         "it per example.",
                         use.name, lost.front()),
             &owner, use.lost.empty() ? Remedy::unshare : Remedy::preserve)
      .refresh = use.renewal;
}

// Either all that it does reaches the database, or it raises.
bool is_certain(const Node& statement) {
  static const Regex certain(R"(.*!|update_(all|columns?)|touch|reload)");
  const Node call = statement.kind() == "assignment" && statement.field("left").kind() != "call"
                        ? statement.field("right")
                        : statement;
  return is_factory_call(call) || call.kind() == "identifier" || certain.matches(call.field("method").text());
}

// Were a hook's `update` to fail, the example would get the record as if it had never been tried.
void check_outcomes_of_hooks(const Comparison& c, const Use& use) {
  for (const Step* step : use.renewal != Refresh::none ? c.now.steps() : Steps()) {
    const Part* part =
        step->is_hook() && c.now.shares(*step) && has(step->needs, use.name) ? c.now.part_of(*step) : nullptr;
    const Step* old = part != nullptr ? c.was.counterpart(*step, c.now) : nullptr;
    if (old == nullptr || c.was.shares(*old) || std::ranges::all_of(part->statements(), is_certain)) continue;
    c.complain("trap",
               fmt::format("gets `{}` renewed, so it would not see if {} failed on it. Keep that hook per example.",
                           use.name, c.label(*step)),
               step);
  }
}

// Why it matters that the example's `name` is the very object that another of its records holds.
std::optional<std::string> need_for_one_object(const Comparison& c, const std::string& name) {
  const Use* old = c.was.use(name);
  const Use* next = c.now.use(name);
  const Step* source = old != nullptr ? c.was.step(old->source) : nullptr;
  if (source == nullptr || next == nullptr) return std::nullopt;
  if (old->mocked) return "mocks";
  if (old->memory != source->memory && !old->memory.empty()) return "changes in memory";
  const SideEffects reach(c.now);
  const auto may_be_stale = [&](const Check& check) {
    const bool is_fetched_for_it = check.id == next->id + 1;
    return !is_fetched_for_it && reach.reads_in_memory(check, name);
  };
  if (std::ranges::any_of(c.now.example().checks, may_be_stale)) return "asserts, with no reload, on";
  return std::nullopt;
}

void check_identities(const Comparison& c, const Use& use, const Step& owner) {
  const Use* old = c.was.use(use.name);
  for (const auto& name : old != nullptr && c.now.example().passed() ? old->holds : Strings()) {
    // As `order` in let(:item) { order.items.first }, a holder may only be the way to the other.
    const auto uses_holder = [&](const Step& step) {
      return step.name != name && !step.file.empty() && has(step.needs, use.name);
    };
    const bool is_at_work = std::ranges::any_of(c.now.example().steps, uses_holder);
    const auto need = has(use.holds, name) || !is_at_work ? std::nullopt : need_for_one_object(c, name);
    if (!need) continue;
    c.complain("trap",
               fmt::format("{} `{}`, and `{}` no longer holds that very object. Keep `{}` per example, at least in "
                           "this example's group.",
                           *need, name, use.name, use.name),
               &owner);
    return;
  }
}

}  // namespace

void check_shared_objects(const Comparison& comparison) {
  for (const auto& use : comparison.now.example().uses) {
    const Step* owner = comparison.now.step(use.source);
    if (owner == nullptr || !comparison.now.shares(*owner) || did_before(comparison, use)) continue;
    check_wear(comparison, use, *owner);
    check_losses(comparison, use, *owner);
    check_outcomes_of_hooks(comparison, use);
    check_identities(comparison, use, *owner);
  }
}

}  // namespace regreen::speedup
