#include "recipes/speedup/state_traps.h"

#include <algorithm>
#include <climits>
#include <ranges>

#include "base/printable.h"

namespace regreen::speedup {
namespace {

// When the example's body starts and ends.
std::pair<int, int> span_of_body(const Example& example) {
  const auto body = std::ranges::find(example.steps, "body", &Step::kind);
  return body != example.steps.end() ? std::pair(body->id, body->ended) : std::pair(INT_MAX, INT_MAX);
}

bool is_by_hook(const Example& example, const Access& access) {
  const Step* step = example.step(access.step);
  return !access.leaves && (step == nullptr || step->is_hook());
}

bool is_by(const Step& step, const Access& access) {
  if (!step.is_association()) return access.step == step.id;
  return access.step == step.parent && step.id < access.at && access.at < step.ended;
}

// The hook's access, if a hook resets the cell ahead of `read` and none does afterwards. Such a hook shows that other
// examples, perhaps of other files, leave the cell changed.
const Access* reset_only_beforehand(const Example& example, const Access& read) {
  const Access* before = nullptr;
  for (const auto& access : example.accesses) {
    if (access.cell != read.cell || !access.resets || !is_by_hook(example, access)) continue;
    if (access.at > span_of_body(example).second) return nullptr;
    if (access.at < read.at) before = &access;
  }
  return before;
}

std::string hook_of(const Example& example, const Access& access) {
  const Step* hook = example.step(access.step);
  return hook != nullptr && !hook->file.empty() ? fmt::format("the hook at {}:{}", printable(hook->file), hook->line)
                                                : "a hook";
}

}  // namespace

StateTraps::StateTraps(const Trace& trace) {
  std::map<std::string, int> examples_that_reset;
  for (const auto& example : trace.examples) {
    Cells reset;
    for (const auto& access : example.accesses) {
      const bool by_hook = is_by_hook(example, access);
      if (access.leaves) left_changed_.insert(access.cell);
      if (by_hook && access.empties) emptied_by_hooks_.insert(access.cell);
      if (by_hook && access.resets && access.own) reset_by_own_hooks_.insert(access.cell);
      if (by_hook && access.overwrites && access.at < span_of_body(example).first) reset.insert(access.cell);
      if (access.reads && !access.measures && access.step != 0) read_by_specs_.insert(access.cell);
    }
    for (const auto& cell : reset) ++examples_that_reset[cell];
  }
  // The cell may not yet exist as the first example starts.
  for (const auto& [cell, count] : examples_that_reset) {
    if (count + 1 >= trace.count(Outcome::passed)) reset_before_each_.insert(cell);
  }
}

std::optional<std::string> StateTraps::why_it_needs_its_example(const Example& example, const Step& step) const {
  for (const auto& access : example.accesses) {
    if (!is_by(step, access)) continue;
    const std::string cell = printable(access.cell);
    if (access.opaque) return fmt::format("uses {}, where its effects cannot be traced", cell);
    if (access.overwrites) return fmt::format("sets {}, which would not stay set for each example", cell);
    if (!access.reads && !(access.names && access.differs)) continue;
    if (const Access* reset = reset_only_beforehand(example, access))
      return fmt::format("reads {}, which {} sets only as each example starts", cell, hook_of(example, *reset));
    if (access.differs) return fmt::format("reads {} after a hook or the example has changed it", cell);
    if (left_changed_.contains(access.cell)) return fmt::format("reads {}, which an example leaves changed", cell);
  }
  return std::nullopt;
}

std::optional<std::string> StateTraps::why_its_effects_matter(const Example& example, const Step& step) const {
  Cells changed, overwritten;
  for (const auto& access : example.accesses) {
    if (is_by(step, access) && access.changes) changed.insert(access.cell);
    if (access.at < step.ended || (access.step == 0 && !access.own)) continue;
    if ((access.reads || access.names) && !access.measures && !overwritten.contains(access.cell)) {
      if (changed.contains(access.cell))
        return fmt::format("changes {}, which the example then reads", printable(access.cell));
      // The example may be there to show that the step leaves the cell alone.
      const Step* reader = example.step(access.step);
      const bool is_by_later_setup =
          reader != nullptr && reader->kind != "body" && !reader->inserts.empty() && !reader->acting;
      const bool starts_afresh =
          emptied_by_hooks_.contains(access.cell) || (access.own && reset_by_own_hooks_.contains(access.cell));
      if (access.reads && starts_afresh && !is_by_later_setup)
        return fmt::format("runs before the example reads {}, which a hook resets", printable(access.cell));
    }
    if (access.overwrites) overwritten.insert(access.cell);
  }
  for (const auto& cell : changed) {
    if (read_by_specs_.contains(cell) && !reset_before_each_.contains(cell))
      return fmt::format("changes {}, which the group's first example would find changed", printable(cell));
  }
  return std::nullopt;
}

}  // namespace regreen::speedup
