#pragma once

#include "recipes/fix/fix.h"
#include "testing/test_session.h"

namespace regreen {

// Tests that must pass and that no proposer sees. Their files are absent from every other run, so that not even the
// code under test can print them, and nothing of their output leaves this class but a count.
class Holdout {
 public:
  Holdout(Workspace& workspace, const RecipeOptions& options, Strings targets);

  Result<> prepare(const FileOverlay& base);

  // The files that only the held-out command names.
  Strings named_files() const;

  // Files that the held-out command ran and that may be hidden, besides named_files(). The visible run's files are
  // left out if the held-out command ran all of them.
  Strings more_files_to_hide(const TestReport& visible) const;

  // The files that are not `hidden` although they hold tests that only the held-out command runs.
  Strings exposed_files(const TestReport& visible, const Strings& hidden) const;

  Check as_check();

 private:
  Result<CheckResult> run(const CheckContext& context);
  bool may_hide(const std::string& path) const;

  TestSession session_;
  std::string visible_command_;
  Strings targets_;
  Strings named_by_visible_;
  FileOverlay base_;
  TestReport baseline_;
};

}  // namespace regreen
