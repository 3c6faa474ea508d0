#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "engine/recipe.h"
#include "recipes/custom/manifest.h"
#include "recipes/options.h"
#include "testing/test_report.h"

namespace regreen::custom {

// A recipe's commands, for all of its tasks. Those that turn out to run tests are held to the ledger.
class Checks {
 public:
  Checks(Strings commands, std::optional<Seconds> timeout, bool may_rename_tests)
      : commands_(std::move(commands)), timeout_(timeout), may_rename_tests_(may_rename_tests) {}

  // What they say of the project as it is. Fails where the machine is to blame, or a test is flaky.
  Result<> take_baselines(Workspace& workspace, const FileOverlay& base, const std::string& path, Verdict& verdict);

  // A check that fails is work that remains. A test that is lost is an objection.
  Result<> judge(Workspace& workspace, const FileOverlay& base, const std::string& path, const ChangeSet& change,
                 Verdict& verdict);

  // Runs each task's commands on all the changes together, and bisects if any fails.
  Result<Objections> confirm(const Workspaces& workspaces, const Changes& changes);

 private:
  // One command for one task. They differ if its file has moved.
  struct Check {
    std::string before, after;

    auto operator<=>(const Check&) const = default;
  };

  // What a baseline runs on.
  struct Base {
    FileOverlay overlay;
    FileOverlay differences;  // the part of `overlay` that is not as in the user's tree
  };

  std::vector<Check> commands_for(const Project& project, const std::string& path, const ChangeSet& change) const;
  Base base_of(const Project& project, const FileOverlay& overlay);
  void forget_outdated_baselines(const Project& project);
  Result<std::shared_ptr<const TestReport>> baseline(Workspace& workspace, const Base& base, const std::string& command,
                                                     const std::string& path);
  Result<std::map<Check, Findings>> run_on(Workspace& workspace, const ChangeSet& all,
                                           const std::map<Check, std::string>& checks);
  Result<Findings> try_together(const Workspaces& workspaces, const Changes& changes, std::set<Check>& failing);
  Findings compare(TestReport before, TestReport after, const ChangeSet& change) const;

  Strings commands_;
  std::optional<Seconds> timeout_;
  bool may_rename_tests_;
  std::mutex mutex_;
  // By command, and by the files that differed from the user's tree in that run.
  std::map<std::pair<std::string, FileOverlay>, std::shared_ptr<const TestReport>> baselines_;
  FileOverlay before_landing_;  // the files that confirm() was last given, as they were
  std::atomic<bool> has_seen_canary_ = false;
};

// A recipe's own commands, and then those of --test and --check.
Strings commands_of(Strings commands, const RecipeOptions& options);

// Where a task's file is after the change: where it was, or else the one file that took its place.
std::string new_place_of(const std::string& path, const ChangeSet& change);

}  // namespace regreen::custom
