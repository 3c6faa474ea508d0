#pragma once

// A rule gives edits for one module. It is applied again until it has none, so it may leave nested code for later.

#include <fmt/core.h>

#include "recipes/pytest/rules/rules.h"

namespace regreen::pytest {

// What a module's new code needs at the top of the file.
struct Needs {
  std::set<std::string> imports;
  std::set<std::string> helpers;  // the names of files in templates/
};

struct RuleInput {
  Suite& suite;
  const Module& module;
  const std::vector<const Module*>& modules;  // all that are converted together
  const Strategy& strategy;
  Needs& needs;
};

// The name of the member of TestCase that `attribute` refers to, or "". A class's own override is not one.
std::string test_case_member(Suite& suite, const Module& module, const Node& attribute);

// aliases.cpp
Edits inline_aliases(const RuleInput& input);
Edits convert_lambdas(const RuleInput& input);

// assertions.cpp
bool is_assertion_method(std::string_view name);
Edits convert_assertions(const RuleInput& input);

// contexts.cpp
Edits convert_captured_values(const RuleInput& input);
Edits convert_contexts(const RuleInput& input);

// skips.cpp
Edits convert_skips_and_failures(const RuleInput& input);

// subtests.cpp
Edits parametrize_loops(const RuleInput& input);
Edits convert_subtests(const RuleInput& input);

// fixtures.cpp
bool is_hook(std::string_view name);
bool has_uncertain_successor(Suite& suite, const Module& module, const Node& call);
bool can_become_set_up(const Suite& suite, const Class& owner);
Edits convert_constructors(const RuleInput& input);
Edits remove_empty_hook_calls(const RuleInput& input);
Edits convert_instance_members(const RuleInput& input);
Edits convert_hooks(const RuleInput& input);

// classes.cpp
Edits subclass_patched_test_case(const RuleInput& input);
Edits rename_mixins(const RuleInput& input);
Edits rename_classes(const RuleInput& input);
bool makes_test_case(const RuleInput& input, const Node& call);
Edits remove_method_names(const RuleInput& input);
Edits remove_settings(const RuleInput& input);
Edits remove_test_case_bases(const RuleInput& input);

// loaders.cpp
Edits convert_load_tests(const RuleInput& input);
bool is_own_suite(const Module& module, std::string_view name);
Edits remove_runners(const RuleInput& input);
Edits convert_main(const RuleInput& input);

// preamble.cpp
Edits add_needs(const RuleInput& input);
Edits remove_unused_aliases(const RuleInput& input);
Edits remove_unused_imports(const RuleInput& input);

}  // namespace regreen::pytest
