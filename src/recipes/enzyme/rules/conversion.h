#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// The strategy for each case that uses Enzyme, by case index.
using QueryStrategies = std::map<int, QueryStrategy>;

struct Conversion {
  std::string text;
  std::set<int> migrated;
  std::set<int> mocking;                 // the migrated cases that mock a module
  std::map<int, std::string> obstacles;  // why each other case was not migrated
  std::map<std::string, std::string> snapshots, helper_modules;
};

// Rewrites as many cases as possible, with the hooks and helpers that they share. The other cases keep working on
// Enzyme.
Conversion convert(const RewriteContext& context, const QueryStrategies& strategies);

}  // namespace regreen::enzyme
