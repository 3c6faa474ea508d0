#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// By case, for those that use Enzyme.
using QueryStrategies = std::map<int, QueryStrategy>;

struct Conversion {
  std::string text;
  std::set<int> migrated;
  std::set<int> mocking;                 // those of them that mock a module
  std::map<int, std::string> obstacles;  // why each of the others stays
  std::map<std::string, std::string> snapshots, helper_modules;
};

// Rewrites as many cases as can be, with the hooks and helpers that they share, and leaves the rest working.
Conversion convert(const RewriteContext& context, const QueryStrategies& strategies);

}  // namespace regreen::enzyme
