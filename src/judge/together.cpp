#include "judge/together.h"

#include <algorithm>
#include <future>
#include <span>

#include "judge/outcomes.h"

namespace regreen {
namespace {

using JudgedChanges = std::vector<JudgedChange>;

// A command, and how its tests went in the tasks' own runs.
struct JointRun {
  TestCommand command;
  Tally expected;
  bool is_user_check = false;
  JudgedChanges batch;  // for a command that runs the files of many tasks at once
};

bool has_tally(const TestReport& report, const Tally& expected) {
  const Tally tally = report.tally();
  return !report.exit.timed_out && tally.failed <= expected.failed && tally.passed >= expected.passed;
}

bool meets(const TestReport& report, const Tally& expected) {
  return has_tally(report, expected) && (expected.failed == 0 ? report.green() : report.errors.empty());
}

// Whether the command fails just as its baseline did, as when a run of a few files misses a coverage threshold.
bool fails_as_before(const TestReport& report, const TestReport& baseline, const Tally& expected) {
  return has_tally(report, expected) && !baseline.exit.ok() && report.exit.status == baseline.exit.status &&
         std::ranges::equal(report.errors, baseline.errors, {}, &RunError::file, &RunError::file);
}

class JointCheck {
 public:
  JointCheck(const std::vector<Workspace*>& workspaces, BaselineCache& baselines, const Criteria& criteria,
             const JudgedChanges& all)
      : workspaces_(workspaces), baselines_(baselines), criteria_(criteria) {
    // A given change is in the user's tree already.
    for (const auto& [task, change, tests] : all) {
      if (task->given) base_.merge(before(*change));
    }
    base_hash_ = BaselineCache::hash_of(base_);
  }

  // While bisecting, only the commands that failed are run. So the admitted changes get a full run afterwards.
  Result<Objections> run(JudgedChanges left) {
    while (!left.empty()) {
      failing_.clear();
      JudgedChanges admitted;
      TRY(admit(left, admitted));
      if (admitted.size() == left.size()) break;
      left = std::move(admitted);
    }
    return objections_;
  }

 private:
  Result<> admit(std::span<const JudgedChange> candidates, JudgedChanges& admitted) {
    JudgedChanges together = admitted;
    together.insert(together.end(), candidates.begin(), candidates.end());
    Findings findings = TRY(try_together(together));
    if (findings.empty()) {
      admitted = std::move(together);
    } else if (candidates.size() == 1) {
      if (!admitted.empty())
        findings.insert(findings.begin(), {"together", "This change passes alone, but not together with the others."});
      objections_[candidates.front().task->target] = findings;
    } else {
      TRY(admit(candidates.first(candidates.size() / 2), admitted));
      TRY(admit(candidates.subspan(candidates.size() / 2), admitted));
    }
    return {};
  }

  JointRun run_of_batch(const JudgedChanges& batch, const Workspace& workspace) const {
    JointRun run{.batch = batch};
    Strings paths;
    for (const auto& [task, change, tests] : batch) {
      append(paths, task->files);
      run.expected.passed += tests.passed;
      run.expected.failed += tests.failed;
    }
    run.command.before = run.command.after = criteria_.command_for_files(workspace, paths);
    return run;
  }

  std::vector<JointRun> runs_for(const JudgedChanges& changes) const {
    std::vector<JointRun> runs;
    // The first run goes to the first workspace.
    JudgedChanges of_files = changes;
    std::erase_if(of_files, [](const JudgedChange& judged) { return judged.task->bears_on_all_tests; });
    if (criteria_.command_for_files && !of_files.empty()) runs.push_back(run_of_batch(of_files, *workspaces_.front()));
    std::set<TestCommand> seen;
    for (const auto& judged : changes) {
      const auto add = [&](const TestCommand& pattern, bool is_user_check) {
        const TestCommand command =
            command_for_task(pattern, workspaces_.front()->project(), judged.task->files, *judged.change);
        if ((failing_.empty() || failing_.contains(command)) && seen.insert(command).second)
          runs.push_back({command, {}, is_user_check});
      };
      for (const auto& pattern : criteria_.tests) add(pattern, false);
      for (const auto& check : criteria_.user_checks) add({check, check}, true);
    }
    return runs;
  }

  Result<Findings> try_together(const JudgedChanges& changes) {
    ChangeSet all;
    for (const auto& judged : changes) all.insert(judged.change->begin(), judged.change->end());
    const std::vector<JointRun> runs = runs_for(changes);
    std::vector<Findings> found(runs.size());
    const auto run_share = [&](std::size_t first) -> Result<> {
      int generation = -1;
      for (std::size_t i = first; i < runs.size(); i += workspaces_.size()) {
        if (runs[i].batch.empty() && !runs[i].is_user_check)
          TRY(take_baseline_of(runs[i], *workspaces_[first], generation));
      }
      generation = -1;
      for (std::size_t i = first; i < runs.size(); i += workspaces_.size())
        found[i] = TRY(judge(runs[i], all, *workspaces_[first], generation));
      return {};
    };
    {
      std::vector<std::future<Result<>>> shares;
      for (std::size_t first = 0; first < std::min(workspaces_.size(), runs.size()); ++first)
        shares.push_back(std::async(std::launch::async, run_share, first));
      for (auto& share : shares) TRY(share.get());
    }
    Findings findings;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!found[i].empty()) failing_.insert(runs[i].command);
      append(findings, found[i]);
    }
    return findings;
  }

  // `generation` is the workspace's generation when the files of `all` were last written to it. Commands share a reset,
  // since some runs have thousands of commands.
  Result<Findings> judge(const JointRun& run, const ChangeSet& all, Workspace& workspace, int& generation) {
    if (generation != workspace.generation()) TRY(workspace.reset(with_change(base_, all)));
    generation = workspace.generation();
    auto baseline = baselines_.find(key_of(run));
    const TestReport report =
        baseline && baseline->report.runners.empty()
            ? TestReport{.exit = TRY(workspace.run(Command::shell(run.command.after), {.limits = limits_of(run)}))}
            : TRY(run_tests(workspace, {run.command.after, limits_of(run)}));
    bool passes = run.is_user_check ? report.exit.ok() && report.tally().failed == 0 : meets(report, run.expected);
    if (report.runners.empty() && !passes) return Findings{failure_of_command(run.command.after, report.exit)};
    // A batch's tally has shown that no test is lost.
    if (passes && !baseline && (!run.batch.empty() || report.runners.empty())) return Findings();

    if (int none = -1; !baseline) baseline = TRY(take_baseline_of(run, workspace, none));
    passes = passes || (!run.batch.empty() && fails_as_before(report, baseline->report, run.expected));
    if (!passes && run.batch.size() > 1 && !meets(baseline->report, run.expected))
      return judge_each(run.batch, all, workspace, generation);
    Findings findings = check_no_test_lost(baseline->report, report, {}, paths_in(all));
    if (!passes) append(findings, failures_of(report));
    if (!passes && findings.empty())
      findings = {{"ledger", "Fewer tests pass in a fresh run than passed while the change was judged."}};
    return findings;
  }

  // For files that fail together even without the changes: each only has to pass in a run of its own.
  Result<Findings> judge_each(const JudgedChanges& batch, const ChangeSet& all, Workspace& workspace, int& generation) {
    Findings findings;
    for (const auto& judged : batch) {
      generation = -1;
      append(findings, TRY(judge(run_of_batch({judged}, workspace), all, workspace, generation)));
    }
    return findings;
  }

  Result<std::shared_ptr<const Baseline>> take_baseline_of(const JointRun& run, Workspace& workspace, int& generation) {
    return baselines_.get(key_of(run), [&]() -> Result<Baseline> {
      if (generation != workspace.generation()) TRY(workspace.reset(base_));
      generation = workspace.generation();
      return Baseline{TRY(run_tests(workspace, {run.command.before, limits_of(run)}))};
    });
  }

  BaselineCache::Key key_of(const JointRun& run) const {
    return {run.command.before, baselines_.tree_version(), base_hash_};
  }

  TimeLimits limits_of(const JointRun& run) const {
    return run.batch.empty() ? TimeLimits{criteria_.timeout.value_or(Seconds(1800))}
                             : limits_for_many(criteria_.timeout);
  }

  const std::vector<Workspace*>& workspaces_;
  BaselineCache& baselines_;
  const Criteria& criteria_;
  FileOverlay base_;
  std::uint64_t base_hash_ = 0;
  std::set<TestCommand> failing_;
  Objections objections_;
};

}  // namespace

Result<Objections> check_together(const std::vector<Workspace*>& workspaces, BaselineCache& baselines,
                                  const Criteria& criteria, std::vector<JudgedChange> changes) {
  std::ranges::sort(changes, {}, [](const JudgedChange& judged) -> const std::string& { return judged.task->target; });
  JointCheck check(workspaces, baselines, criteria, changes);
  return check.run(std::move(changes));
}

}  // namespace regreen
