#pragma once

#include "journal/journal.h"
#include "support/sandbox.h"
#include "testing/run_tests.h"

namespace regreen {

using ::testing::Contains;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

// A small project in a workspace, where real runners run.
class RunnerProject {
 public:
  explicit RunnerProject(const FileTexts& files, Isolation isolation = Isolation::automatic,
                         const Strings& exposed = {});
  RunnerProject(std::initializer_list<FileTexts::value_type> files) : RunnerProject(FileTexts(files)) {}

  TestReport run(const std::string& command, const TestOptions& options = {});
  TestReport run_alone(const std::string& command, const TestResult& test);

  // For a command that hangs: gives up once it has been silent for a while.
  TestReport run_until_silent(const std::string& command, Seconds silence = Seconds(5));

  void change(const std::string& path, const std::string& text) { must(workspace_->amend({{path, text}})); }
  Content read(const std::string& path) const { return must(workspace_->read(path)); }
  const Sandbox& sandbox() const { return sandbox_; }
  Workspace& workspace() const { return *workspace_; }

 private:
  Sandbox sandbox_;
  std::unique_ptr<Journal> journal_;
  std::unique_ptr<Workspace> workspace_;
};

// "passed ID", "failed ID" or "skipped ID" for each test, then "error FILE" for each error.
Strings entries(const TestReport& report);

// The first test of that name, or else the end of the test.
TestResult test_named(const TestReport& report, std::string_view name);

// All the errors' messages.
std::string errors_of(const TestReport& report);

}  // namespace regreen
