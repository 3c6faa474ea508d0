#pragma once

// Fault localisation: which functions are likeliest to need the fix. docs/fix.md describes the signals.

#include "judge/scope.h"
#include "recipes/fix/failures.h"
#include "recipes/fix/terms.h"
#include "syntax/outline.h"

namespace regreen {

struct Clues {
  Failures failures;
  const TestReport* traced = nullptr;  // a run with coverage, of failing and passing tests
  std::string test_code;               // the lines of the failing tests
  std::string failing_lines;           // those of them that the failures point to
  TermRarity among_tests;              // of terms, among all the tests of their files
  LinesByFile edited;                  // since the last commit

  // Null if the test was not measured.
  const LinesByFile* lines_run_by(const std::string& id) const {
    if (traced == nullptr || !traced->coverage) return nullptr;
    const auto found = traced->coverage->by_test.find(id);
    return found != traced->coverage->by_test.end() ? &found->second : nullptr;
  }
};

struct RankedSection {
  Source source;
  Section section;
  double likelihood = 0;       // that it needs the fix; these add up to 1
  bool is_run = false;         // by a failing test
  std::vector<int> key_lines;  // those that point to it, the strongest first
};

// The sections of `files`, the likeliest first.
std::vector<RankedSection> rank_sections(const std::vector<Source>& files, const Clues& clues, const Scope& scope);

}  // namespace regreen
