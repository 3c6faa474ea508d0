#pragma once

#include "recipes/enzyme/rules/rewriter.h"
#include "recipes/enzyme/rules/shared_code.h"

namespace regreen::enzyme {

// How the rules are to write one case.
struct CaseStrategy {
  // In the order in which they are tried. An effect never ran under `shallow`, and may need a ref after all.
  enum class Stubs { if_needed, always, for_all_without_refs, for_all_children };

  QueryStrategy queries = QueryStrategy::idiomatic;
  Stubs stubs = Stubs::if_needed;
  bool calls_its_set_up = false;  // even where the hook could stay
  bool simulates_events = false;  // with React's Simulate, since real events have failed
  bool renames_views = false;     // a variable that holds the result of `render` is named `view`
  bool destructures = false;      // `[, row] = rows` takes the place of `row = rows[1]`
  bool has_loose_types = false;   // `any` takes the place of Enzyme's types
  bool documents_set_up = false;  // the function that replaces a hook gets a doc comment
  bool silences_effects = false;  // what the component's effects call never answers
};

using CaseStrategies = std::map<int, CaseStrategy>;  // by index, for the cases that use Enzyme

// One attempt to rewrite some cases, with the code that they share. It holds only if no case has an obstacle.
struct FileRewrite {
  Edits edits;
  std::map<int, Strings> calls;  // what each case must now call first
  Needs needs;
  std::map<int, Reason> obstacles;
  std::set<int> mocking;                             // the cases that put a spy on a component
  std::map<std::string, std::string> other_modules;  // by path, the modules that gain a copy of a helper
  bool other_modules_need_helpers = false;
};

// The other cases keep working on Enzyme.
FileRewrite rewrite_file(const RewriteContext& context, const std::vector<SharedCode>& shared,
                         const CaseStrategies& moving, const Renderings& renderings);

}  // namespace regreen::enzyme
