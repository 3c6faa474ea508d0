#pragma once

#include "judge/baseline.h"
#include "judge/changed_file.h"
#include "recipes/fix/fix.h"
#include "recipes/fix/holdout.h"

namespace regreen {

struct FixPlan {
  RecipeOptions options;
  Scope scope;
  FileOverlay base;
  FileOverlay earlier_tests;  // test files as they were before more was added to them
  FileOverlay earlier_data;   // the same for other files that changed too, in case the tests read them
  Strings caveats;
  Strings created;  // targets that the given change makes, and so no slip of the pen
};

class FixJob final : public Job {
 public:
  FixJob(FixPlan plan, Workspace& workspace, Emit emit);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  PromptSpec prompt_spec() override;

 private:
  Result<> take_baseline_without_holdout();
  Result<> find_tests(const TestReport& report, const FileOverlay& overlay);
  Verdict verdict_on(const TestReport& report) const;

  Findings read(const ChangeSet& change, const ChangedFiles& files) const;
  Result<> check_no_effect(const TestReport& report);
  Result<Findings> check_files_are_read(const ChangedFiles& files, const TestReport& green);
  Result<> check_earlier_tests(Verdict& verdict);
  Result<> examine_green(const ChangedFiles& files, const FileOverlay& overlay, const TestReport& green,
                         Verdict& verdict);
  Result<> run_the_rest(const FileOverlay& overlay, Verdict& verdict);

  FixPlan plan_;
  Workspace& workspace_;
  const Project& project_;
  Emit emit_;
  TestSession session_;
  std::optional<Holdout> holdout_;
  Baseline baseline_;
  std::vector<Source> tests_;
  bool canary_seen_ = false;
  bool canary_in_doubt_ = false;  // the tests failed alike with it and without, which proves nothing
};

}  // namespace regreen
