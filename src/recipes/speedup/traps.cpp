#include "recipes/speedup/traps.h"

#include <algorithm>
#include <limits>

#include "base/printable.h"
#include "base/regex.h"
#include "judge/changed_file.h"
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

bool is_request(const Node& statement) {
  return Regex("get|post|put|patch|delete|head|visit|click_\\w+").matches(helper_of(statement));
}

int last_line_of(const Node& node) { return node.line() + static_cast<int>(std::ranges::count(node.text(), '\n')); }

}  // namespace

Traps::Traps(const Execution& execution) : execution_(execution), side_effects_(execution) {
  for (const auto& check : execution.example().checks) {
    if (const Node code = side_effects_.global_state_read_by(check)) global_assertions_[check.id] = code;
  }
  // Minitest's assertions bypass RSpec's matchers and are not recorded, so assume that they run last.
  const Step* body = execution.body();
  const Part* part = body != nullptr ? execution.part_of(*body) : nullptr;
  for (const auto& statement : part != nullptr ? part->statements() : std::vector<Node>()) {
    if (!Regex("^(assert|refute)").search(helper_of(statement)) || statement.field("block")) continue;
    if (arguments_of(statement).empty() || side_effects_.uses_global_state(statement.field("arguments"), body->file))
      global_assertions_[std::numeric_limits<int>::max()] = statement;
  }
}

std::optional<std::string> Traps::why_not_shared(const Step& step, const Step* replacement, const Strings& kept) const {
  const Part* part = execution_.part_of(step);
  if (part == nullptr) return "is not written as a plain block";
  if (is_pure(*part, step)) return std::nullopt;
  if (auto why = check_context(step, replacement != nullptr ? replacement->clock : "")) return why;
  if (const auto later = global_assertions_.upper_bound(step.id); later != global_assertions_.end()) {
    return fmt::format("runs before {}, which would no longer see what it does outside the database",
                       quoted_code(later->second));
  }
  if (auto why = check_preceding_code(step)) return why;
  if (auto why = check_earlier_writes(step)) return why;
  return check_own_statements(step, *part, kept);
}

std::optional<std::string> Traps::check_context(const Step& step, const std::string& clock) const {
  const auto spies = [](const Check& check) { return check.matcher.ends_with("HaveReceived"); };
  if (step.acting) return "first runs inside `expect { }`, so it is part of the act under test";
  if (!step.stubbed.empty())
    return fmt::format("runs with `{}` stubbed, and would call the real method", step.stubbed.front());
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
      if (is_running && std::ranges::none_of(step.forced_at, is_reached)) break;
      if (is_running && forces(statement, step)) {
        if (!has_block_of_its_own(statement)) break;
        return fmt::format("first runs inside {}, and shared set-up would not", quoted_code(statement));
      }
      const Node root = root_of(statement);
      const bool modifies_dependency =
          root != statement && std::ranges::count(dependencies, root.text(), &Step::name) > 0;
      if (modifies_dependency || configures_global_state(statement, earlier))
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

// Most helpers, such as sign_in, do not affect how records are created. RSpec's own mocks are detected at run time.
bool Traps::configures_global_state(const Node& statement, const Step& owner) const {
  static const Regex configuring_helper("stub|mock|fake|able|with_|without_|setting|config|^set_");
  const Node root = root_of(statement);
  // Emptying a mailbox matters only to an expectation on it.
  const bool only_empties =
      Regex("clear(_all)?").matches(statement.field("method").text()) && arguments_of(statement).empty();
  if (is_factory_call(statement) || only_empties) return false;
  if (is_constant_or_global(root)) return !side_effects_.runs_sql(statement, owner.file);
  return !owner.sets_mocks && configuring_helper.search(helper_of(statement)) && root == statement &&
         side_effects_.uses_global_state(statement, owner.file);
}

std::optional<std::string> Traps::check_own_statements(const Step& step, const Part& part, const Strings& kept) const {
  std::vector<Node> statements = part.statements();
  // A let's last statement is its value, not a side effect.
  if (step.is_let() && !statements.empty()) statements.pop_back();
  Node kept_side_effect;
  for (const auto& statement : statements) {
    const bool stays = has(kept, canonical(statement));
    if (!stays && kept_side_effect)
      return fmt::format("starts with {}, which shared set-up would come before", quoted_code(kept_side_effect));
    if (!side_effects_.uses_global_state(statement, step.file) &&
        (!is_request(statement) || has(step.needs, helper_of(statement))))
      continue;
    if (!stays)
      return fmt::format("does {}, whose effect may not last from one example to the next", quoted_code(statement));
    kept_side_effect = statement;
  }
  if (step.sets_mocks && kept.empty()) return "sets mocks, which last for one example";
  return std::nullopt;
}

}  // namespace regreen::speedup
