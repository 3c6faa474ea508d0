#pragma once

#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// A hook, helper, variable or statement outside the cases, and the cases that depend on it.
struct SharedCode {
  // In the order in which they run.
  enum class Kind { statement, before_all, before_each, after, definition, in_a_case };

  Node node;
  std::set<int> users;
  Kind kind = Kind::definition;
  bool touches_wrappers = false;

  // Whether the code runs before the cases, and not only when they call it.
  bool is_set_up() const { return kind <= Kind::before_each; }

  // For a hook, its function.
  Node hook_function() const;
};

// All that `cases` depend on, apart from imports. Set-up is in the order in which it runs.
std::vector<SharedCode> code_shared_by(const RewriteContext& context, const std::set<int>& cases);

// The set-up that cannot stay in a hook, since it would also run for cases that do not move or do not use it. Each case
// must call such code itself. `on_hooks` has those of the moving cases that may keep their hooks.
std::set<const SharedCode*> set_up_to_push_down(const TestFile& file, const std::vector<SharedCode>& shared,
                                                const std::set<int>& moving, const std::set<int>& on_hooks);

// `text` with these statements at the start of its cases, by their indexes.
std::string with_calls_in_cases(const RewriteContext& context, const std::string& text,
                                const std::map<int, Strings>& calls);

}  // namespace regreen::enzyme
