#include "recipes/speedup/traps.h"

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/speedup/example_code.h"
#include "recipes/speedup/stable_values.h"

namespace regreen::speedup {
namespace {

std::string quoted_code(const Node& code) {
  return fmt::format("`{}`", excerpt(code.text().substr(0, code.text().find('\n')), 80));
}

// Whether a let only combines literals and other lets, so that it does not matter when it runs.
bool is_pure(const Part& part, const Step& step) {
  bool pure = step.is_let();
  part.block().walk([&](const Node& node) {
    pure &= node.kind() != "call" && !node.kind().ends_with("variable") &&
            (node.kind() != "identifier" || has(step.needs, node.text()));
    return pure;
  });
  return pure;
}

std::string_view helper_of(const Node& statement) {
  const Node root = root_of(statement);
  return root.kind() == "identifier" ? root.text() : root.field("method").text();
}

// Whether the statement wraps code in a block that changes its context, as travel_to and I18n.with_locale do.
bool has_block_of_its_own(const Node& statement) {
  const Node root = root_of(statement);
  return statement.field("block") && (root == statement || is_constant_or_global(root)) &&
         !is_factory_call(statement) && helper_of(statement) != "aggregate_failures";
}

// A helper that makes a request, for one, keeps the response in the example.
std::optional<std::string> check_variables(const Step& step, const Part& part) {
  for (const auto& name : step.variables) {
    if (!has_word(part.block().text(), name.substr(1)))
      return fmt::format("has a helper set {}, which belongs to one example", name);
  }
  return std::nullopt;
}

int last_line_of(const Node& node) { return node.line() + static_cast<int>(std::ranges::count(node.text(), '\n')); }

}  // namespace

std::optional<std::string> Traps::why_not_shared(const Step& step, const Step* replacement, bool is_split) const {
  const Part* part = step.is_association() ? nullptr : execution_.part_of(step);
  if (part == nullptr && !step.is_association()) return "is not written as a plain block";
  if (part != nullptr && is_pure(*part, step)) return std::nullopt;
  if (auto why = why_not_tried(step)) return why;
  if (auto why = check_context(step, replacement != nullptr ? replacement->clock : "")) return why;
  if (auto why = state_.why_its_effects_matter(execution_.example(), step)) return why;
  if (auto why = check_preceding_code(step)) return why;
  if (auto why = check_earlier_writes(step)) return why;
  if (step.sets_mocks && !is_split) return "sets mocks, which last for one example";
  return part != nullptr && !is_split ? check_variables(step, *part) : std::nullopt;
}

std::optional<std::string> Traps::why_not_tried(const Step& step) const {
  const Step* owner = step.is_association() ? execution_.step(step.parent) : &step;
  if (owner != nullptr && !owner->stubbed.empty())
    return fmt::format("runs with `{}` stubbed, and would call the real method", owner->stubbed.front());
  if (auto why = execution_.shares(step) ? std::nullopt : check_context_hooks()) return why;
  return state_.why_it_needs_its_example(execution_.example(), step);
}

// Hooks of a whole group are not traced, and new shared set-up might run ahead of one.
std::optional<std::string> Traps::check_context_hooks() const {
  for (const Step* hook : execution_.steps()) {
    if (!hook->is_hook() || !execution_.shares(*hook)) continue;
    const Part* part = execution_.part_of(*hook);
    const auto only_works_on_records = [&](const Node& statement) {
      const Node value = statement.kind() == "assignment" && statement.field("left").kind() == "instance_variable"
                             ? statement.field("right")
                             : statement;
      return is_factory_call(value) || has(hook->needs, root_of(value).text());
    };
    // A hook from the settings runs first in its group.
    if (part != nullptr ? !std::ranges::all_of(part->statements(), only_works_on_records) : depth_of(hook->group) > 0)
      return fmt::format("runs after the before(:context) hook of line {}, whose effects are not traced", hook->line);
  }
  return std::nullopt;
}

std::optional<std::string> Traps::check_context(const Step& step, const std::string& clock) const {
  const auto spies = [](const Check& check) { return check.matcher.ends_with("HaveReceived"); };
  if (step.acting) return "first runs inside `expect { }`, so it is part of the act under test";
  if (step.after_expectation || (step.after_stub && std::ranges::any_of(execution_.example().checks, spies)))
    return "runs while a mock watches for calls, so it is part of the act under test";
  if (!is_equivalent(step.clock, clock)) return "runs after time travel, which shared set-up would come before";
  return std::nullopt;
}

Steps Traps::dependencies_of(const Step& step) const {
  Steps all = {&step};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const auto& name : all[i]->needs) {
      const Step* needed = execution_.let(name);
      if (needed != nullptr && std::ranges::count(all, needed) == 0) all.push_back(needed);
    }
  }
  return {all.begin() + 1, all.end()};
}

// Whether the statement mentions the let that caused `step` to run. If so, the step ran before the statement's own
// call.
bool Traps::forces(const Node& statement, const Step& step) const {
  const auto tokens = statement.tokens();
  for (const Step* cause = &step; cause != nullptr && cause->is_let(); cause = execution_.step(cause->parent)) {
    if (std::ranges::count(tokens, cause->name, &Node::text) > 0) return true;
  }
  return false;
}

std::optional<std::string> Traps::check_preceding_code(const Step& step) const {
  for (const auto& around : execution_.example().arounds) {
    if (execution_.run().part_of(around, Role::around) != nullptr)
      return fmt::format("runs inside the around hook of line {}, and shared set-up would not", around.line);
  }
  // The order of hooks is checked separately, by check_hook_order in compare_setup.cpp.
  const Steps dependencies = step.is_let() ? dependencies_of(step) : Steps();
  for (const auto& earlier : execution_.example().steps) {
    const Part* part = earlier.id < step.id && !earlier.is_let() ? execution_.part_of(earlier) : nullptr;
    const bool is_running = earlier.ended > step.id;
    for (const auto& statement : part != nullptr ? part->statements() : std::vector<Node>()) {
      const auto is_reached = [&](int line) { return line >= statement.line() && line <= last_line_of(part->call); };
      if (is_running && !step.is_association() && std::ranges::none_of(step.forced_at, is_reached)) break;
      if (is_running && forces(statement, step)) {
        if (!has_block_of_its_own(statement)) break;
        return fmt::format("first runs inside {}, and shared set-up would not", quoted_code(statement));
      }
      const Node root = root_of(statement);
      const bool modifies_dependency =
          root != statement && std::ranges::count(dependencies, root.text(), &Step::name) > 0;
      if (modifies_dependency || may_configure_a_library(statement, earlier))
        return fmt::format("runs after {}, which shared set-up would come before", quoted_code(statement));
    }
  }
  return std::nullopt;
}

// A let that queries a table may depend on rows that were written earlier in the example.
std::optional<std::string> Traps::check_earlier_writes(const Step& step) const {
  if (!step.is_let() || (!step.records.empty() && step.inserts.contains(step.records.front().table)))
    return std::nullopt;
  const Steps dependencies = dependencies_of(step);
  for (const auto& earlier : execution_.example().steps) {
    const auto table = std::ranges::find_first_of(earlier.written, step.read);
    if (earlier.id < step.id && table != earlier.written.end() && std::ranges::count(dependencies, &earlier) == 0)
      return fmt::format("reads {} after line {} has written to it", *table, earlier.line);
  }
  return std::nullopt;
}

// The trace passes over a library's variable that is set only once in a run, and over subscribers to events.
bool Traps::may_configure_a_library(const Node& statement, const Step& owner) const {
  const bool only_empties =
      Regex("clear(_all)?").matches(statement.field("method").text()) && arguments_of(statement).empty();
  return is_constant_or_global(root_of(statement)) && !is_factory_call(statement) && !only_empties &&
         !runs_sql(execution_.example(), statement, owner.file);
}

}  // namespace regreen::speedup
