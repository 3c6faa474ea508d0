#pragma once

#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {

// A project with a warm runner, and a second workspace in which to edit its files for real.
class WarmProject {
 public:
  WarmProject(const FileTexts& files, std::string command);

  // `path` with the first `from` replaced by `to`.
  FileOverlay edit(const std::string& path, std::string_view from, std::string_view to) const;

  // Gives nothing where the runner answers that it cannot use `files`.
  std::optional<TestReport> run_warm(const FileOverlay& files, const TestOptions& options = {});

  // Fails the test unless the warm runner takes `files` and reports what a cold run does.
  TestReport expect_same_as_cold(const FileOverlay& files, const TestOptions& options = {});

  // The length of the file `start-ups`, to which the project appends a byte whenever it is loaded.
  std::size_t start_ups() const;

 private:
  FileTexts files_;
  std::string command_;
  RunnerProject warm_project_, cold_project_;
  WarmRunner warm_;
  TestSession cold_;
};

}  // namespace regreen
