#pragma once

#include "recipes/enzyme/rules/file_rewrite.h"

namespace regreen::enzyme {

struct Conversion {
  std::string text;
  std::set<int> migrated;
  std::set<int> mocking;            // the migrated cases that put a spy on a component
  std::set<int> with_stubs;         // those that render with stubs
  std::map<int, Reason> obstacles;  // why each other case was not migrated
  std::map<std::string, std::string> snapshots;
  std::map<std::string, std::string> other_modules;  // by path, those that are new or gain a helper
  std::set<std::string_view> rules;                  // the names of those that were applied
};

// Rewrites as many cases as possible, with the hooks and helpers that they share. The other cases keep working on
// Enzyme.
Conversion convert(const RewriteContext& context, const CaseStrategies& strategies);

}  // namespace regreen::enzyme
