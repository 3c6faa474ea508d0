#pragma once

#include "judge/bench.h"
#include "recipes/fix/fix.h"

namespace regreen {

// Tests that must pass and that no proposer sees. Their files are absent from every other run, so that not even the
// code under test can print them, and nothing of their output leaves this class but a count.
class Holdout {
 public:
  Holdout(Workspace& workspace, const RecipeOptions& options, Strings targets);

  Result<> prepare(const View& base);

  // The files that only its command names.
  Strings named_files() const;

  // The files of its tests that the visible tests can do without, going by what those ran.
  Strings files_run_beyond(const Ledger& visible) const;

  // The files that are not `hidden` although they hold tests that only its command runs.
  Strings files_in_sight(const Ledger& visible, const Strings& hidden) const;

  Result<> judge(View view, const Strings& hidden, Verdict& verdict);

 private:
  bool may_hide(const std::string& path) const;

  Bench bench_;
  std::string visible_command_;
  Strings targets_;
  Strings named_by_visible_;
  View base_;
  Ledger baseline_;
};

}  // namespace regreen
