#pragma once

#include <functional>

#include "mutation/kill_matrix.h"
#include "testing/test_session.h"

namespace regreen {

// Applies each mutant as an edit to its file, and runs a session's tests on that.
class EditRunner final : public MutantRunner {
 public:
  // The mutated file, by its path.
  using Mutator = std::function<FileOverlay(MutantId)>;

  enum class Effort {
    one_run,  // one run for each mutant. A group that the run does not reach has no result
    confirm,  // each group gets a result, and a run that hangs or does not load is repeated with more time
  };

  // `report` is of the session's last fresh run. A group with no tests stands for the whole command.
  EditRunner(TestSession& session, const TestReport& report, std::vector<TestGroup> groups, Mutator mutator,
             Effort effort)
      : session_(session), report_(report), groups_(std::move(groups)), mutator_(std::move(mutator)), effort_(effort) {}

  Result<KillMatrix> run(const MutantPlan& plan) override { return run_plan(plan, Controls::each_selection); }
  Result<KillMatrix> screen(const MutantPlan& plan) override { return run_plan(plan, Controls::whole_plan); }

 private:
  using Results = std::map<GroupId, MutantResult>;

  // Which tests must be seen to pass without a mutant.
  enum class Controls { each_selection, whole_plan };

  Result<KillMatrix> run_plan(const MutantPlan& plan, Controls controls);
  Result<KillMatrix> run_mutants(const MutantPlan& plan, Controls controls);
  Result<> drop_tests_whose_ids_change();
  Result<Results> run_without_control(MutantId mutant, const std::vector<GroupId>& groups);
  Result<Results> run_once(MutantId mutant, const std::vector<GroupId>& groups, int timeout_factor);
  Result<Results> run_until_sure(MutantId mutant, std::vector<GroupId> groups);
  Result<Results> run_with(MutantId mutant, const std::vector<GroupId>& groups, TestOptions options);
  Result<std::optional<TestOptions>> options_that_pass(const std::vector<GroupId>& groups, int timeout_factor);
  Result<bool> passes_unmutated(const TestOptions& options);
  Result<bool> passes_control(const TestOptions& options);
  Strings ids_to_pass(const TestOptions& options) const;
  TestOptions options_for(const TestGroup& tests, int timeout_factor) const;
  TestGroup tests_of(const std::vector<GroupId>& groups) const;

  TestSession& session_;
  const TestReport& report_;
  std::vector<TestGroup> groups_;
  std::set<GroupId> emptied_;  // groups that have lost all their tests
  Mutator mutator_;
  Effort effort_;
  TestGroup planned_;                 // all tests of the plan under way
  bool has_run_mutant_ = false;       // since the workspace was last reset
  bool mutants_leave_files_ = false;  // a control run has passed only after the workspace was reset

  // Whether each control run passed, keyed by: the runner was warm, it ran all tests, the ids that had to pass.
  std::map<std::tuple<bool, bool, Strings>, bool> controls_;
};

}  // namespace regreen
