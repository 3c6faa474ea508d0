#pragma once

#include "engine/recipe.h"
#include "testing/test_report.h"

namespace regreen::enzyme {

// The checks that start the user's own command afresh, with nothing instrumented.
class Confirmation {
 public:
  Confirmation(std::string command, std::optional<Seconds> timeout) : command_(std::move(command)), timeout_(timeout) {}

  // One start for many files. Only a file that falls short is run alone, before and after.
  Result<Objections> confirm(Workspace& workspace, const Changes& changes) const;

  // The tests that Jest relates to `components` go as they did.
  Result<Findings> check_other_tests(Workspace& workspace, const FileOverlay& base, const ChangeSet& change,
                                     const Strings& components) const;

 private:
  Result<TestReport> run(Workspace& workspace, const FileOverlay& overlay, const std::string& command) const;
  Result<Findings> compare(Workspace& workspace, const FileOverlay& base, const ChangeSet& change,
                           const std::string& command) const;

  std::string command_;
  std::optional<Seconds> timeout_;
};

}  // namespace regreen::enzyme
