#pragma once

#include "recipes/enzyme/mutant_schemata.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// Chooses the mutants to try on the cases of a file. All lie in code that the old case executes, and the choice is the
// same on every run.
class MutantSelection {
 public:
  MutantSelection(const TestFile& before, const RunResult& recording, const MutantSchemata& schemata);

  // The mutants that `old` is likeliest to kill, then those of what `now` has dropped, then those of the props that a
  // snapshot shows.
  std::vector<SwitchMutant> for_rewrite(const Case& old, const TestFile& after, const Case& now);

 private:
  bool renders_nothing(const Case& test) const;
  bool has_chosen_class(int site, const std::string& name);

  const TestFile& before_;
  const RunResult& recording_;
  const MutantSchemata& schemata_;
  std::string stored_snapshots_;
  std::map<std::pair<int, Strings>, std::size_t> cases_with_same_coverage_;
  std::map<std::string, Source> sources_;
};

// Whether the case's title mentions "class". Otherwise, a CSS class in a selector is taken only as a way to find a
// node, unless a condition chooses that class.
bool is_about_classes(const Case& test);

}  // namespace regreen::enzyme
