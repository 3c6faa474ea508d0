#pragma once

#include "judge/task_context.h"
#include "mutation/edit_runner.h"
#include "mutation/mutant.h"
#include "mutation/parity.h"

namespace regreen {

// The tests as they were before a task's change, with the mutants of the code that they run. A task keeps this from
// attempt to attempt, since the old tests and their kills stay the same.
class OldTests {
 public:
  // Runs `command` on `overlay`, with coverage.
  static Result<std::unique_ptr<OldTests>> record(TaskContext& task, const std::string& command,
                                                  const FileOverlay& overlay);

  const TestReport& report() const { return report_; }
  const FileOverlay& overlay() const { return overlay_; }
  TestSession& session() { return session_; }
  Parity& parity() { return parity_; }

  // Each test that passed is a group, by its index in the report. Under an unknown runner, group 0 is the command.
  MutantRunner& runner() { return *runner_; }

  // The mutants in the files that the tests of `groups` run, outside the tests themselves.
  Result<std::vector<MutantId>> mutants_for(const std::vector<GroupId>& groups, const Strings& test_files);

  const Mutants& mutants() const { return mutants_; }
  const std::string& text_of(const std::string& path) const { return files_.at(path).text; }

  // Null where coverage is not measured, or shows no source, as for a test that starts a process.
  const LinesByFile* lines_run_by(GroupId group) const;

  OldTests(TaskContext& task, const std::string& command, FileOverlay overlay)
      : project_(task.project()),
        overlay_(std::move(overlay)),
        session_(task.workspace(), command, task.criteria().timeout) {}

 private:
  struct File {
    std::string text;
    MutantId first = 0, end = 0;
  };

  Result<> add_file(const std::string& path);

  const Project& project_;
  FileOverlay overlay_;
  TestSession session_;
  TestReport report_;
  Mutants mutants_;
  std::map<std::string, File> files_;
  std::optional<EditRunner> runner_;
  Parity parity_;
};

}  // namespace regreen
