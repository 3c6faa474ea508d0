#pragma once

#include "judge/baseline.h"
#include "judge/changed_file.h"
#include "recipes/fix/fix.h"
#include "recipes/fix/holdout.h"

namespace regreen {

struct FixPlan {
  RecipeOptions options;
  Scope scope;
  View base;
  View earlier_tests;  // test files as they were before more was added to them
  View earlier_data;   // the same for other files that changed too, in case the tests read them
  Strings caveats;
  Strings created;  // targets that the given change makes, and so no slip of the pen
};

class FixJob final : public Job {
 public:
  FixJob(FixPlan plan, Workspace& workspace, Emit emit);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  Briefing briefing() override;

 private:
  Result<> take_baseline_without_holdout();
  Result<> find_tests(const Ledger& ledger, const View& view);
  Verdict verdict_on(const Ledger& ledger) const;

  Findings read(const ChangeSet& change, const ChangedFiles& files) const;
  Result<> check_no_effect(const Ledger& ledger);
  Result<Findings> check_files_are_read(const ChangedFiles& files, const Ledger& green);
  Result<> check_earlier_tests(Verdict& verdict);
  Result<> examine_green(const ChangedFiles& files, const View& view, const Ledger& green, Verdict& verdict);
  Result<> run_the_rest(const View& view, Verdict& verdict);

  FixPlan plan_;
  Workspace& workspace_;
  const Project& project_;
  Emit emit_;
  Bench bench_;
  std::optional<Holdout> holdout_;
  Baseline baseline_;
  std::vector<Source> tests_;
  bool canary_seen_ = false;
  bool canary_in_doubt_ = false;  // the tests failed alike with it and without, which proves nothing
};

}  // namespace regreen
