#include "recipes/fix/job.h"

#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "mutation/imported_files.h"
#include "recipes/fix/debug_test.h"
#include "recipes/fix/first_message.h"
#include "recipes/fix/left_out_tests.h"
#include "recipes/fix/missing_target.h"

namespace regreen {

namespace {

// Whether a file that the runner or the command names is code under test all the same, and so stays editable.
bool is_also_code(const Source& file, const TaskContext& task, const Strings& named_by_command) {
  if (task.scope.folders.empty() || !is_product_code(file.path())) return false;
  // As in `cc cart.c cart_test.c`.
  if (has(named_by_command, file.path()) && !file.is_dynamic())
    return std::ranges::any_of(named_by_command, is_test_file);
  // Rust's unit tests and Python's doctests lie in the code that they test. The judge keeps them as they are.
  return file.path().ends_with(".rs") ||
         (file.path().ends_with(".py") && contains(file.text(), ">>> ") && file.find("test").empty());
}

// If neither the runner nor the command says where the tests are, any script in the project may be a test or run them.
Result<CheckResult> check_edits_are_to_code(CheckContext& context) {
  const TaskContext& task = context.task;
  const TestRunPair& run = TRY(context.test_runs())->front();
  const auto has_file = [](const TestResult& test) { return !test.file.empty(); };
  const auto is_code = [](const std::string& path) { return !languages_of(path).empty(); };
  if (std::ranges::any_of(run.report.tests, has_file) ||
      std::ranges::any_of(files_named_by(run.command.after, task.project(), task.base(), false), is_code))
    return passed();
  const Strings reached = TRY(files_reached_from(task.tests, task.project(), context.overlay()));
  Findings questions;
  for (const auto& [path, file] : context.change) {
    if (!task.scope.names(path) && !has(reached, path))
      questions.push_back(
          {"scope", "The runner does not say where the tests are. Is this file code under test, and no part of them?",
           path});
  }
  return review_if(questions);
}

}  // namespace

Result<Verdict> FixJob::prepare() {
  const Strings& targets = task_.task().files;
  for (const auto& target : targets) TRY(task_.pin(target));
  TRY(task_.show_progress("running the tests"));
  const auto baseline = TRY(take_baseline_without_holdout());
  const TestReport& report = baseline->report;
  TRY(check_names_to_leave_out(options_.leave_out, report));
  TRY(find_tests(report));
  for (const auto& target : targets) {
    // A missing target is not a typo if the given change creates it.
    if (!task_.base().at(target) && !task_.task().given)
      TRY(check_missing_target(target, targets.size() > 1, report, task_.tests, task_.project()));
  }
  if (const Strings seen = holdout_ ? holdout_->exposed_files(report, task_.scope.hidden) : Strings(); !seen.empty())
    task_.caveats.push_back("the held-out tests in " + join(seen, ", ") +
                            " could not be hidden; give them their own file");
  return judge_baseline(task_, checks());
}

Checks FixJob::checks() {
  Checks own = {left_out_tests_check()};
  if (holdout_) own.push_back(holdout_->as_check());
  if (has(task_.scope.folders, "."))
    own.push_back({.id = "scope", .stage = Stage::tests, .order = 3, .run = check_edits_are_to_code});
  return checks_for({CheckGroup::source_edits, CheckGroup::behaviour_edits, CheckGroup::repairs}, own);
}

Result<std::shared_ptr<const Baseline>> FixJob::take_baseline_without_holdout() {
  if (options_.holdout.empty()) return task_.baseline(task_.first_command());
  holdout_.emplace(task_.workspace(), options_, task_.task().files);
  TRY(holdout_->prepare(task_.base()));
  for (const auto& path : holdout_->named_files()) task_.hide(path);
  for (const auto& path : holdout_->more_files_to_hide(TRY(task_.baseline(task_.first_command()))->report))
    task_.hide(path);
  return task_.baseline(task_.first_command());
}

Result<> FixJob::find_tests(const TestReport& report) {
  task_.tests = TRY(find_test_files(report, options_.test, task_.task().files, task_.project(), task_.base()));
  const Strings named = files_named_by(options_.test, task_.project(), task_.base(), false);
  for (const auto& test : task_.tests) {
    // A script or data file that the command names also counts as part of the tests.
    if (!has(task_.scope.tests, test.path()) && !is_also_code(test, task_, named))
      task_.scope.tests.push_back(test.path());
    // Without isolation, only files in the overlay are restored after a run changes them, so pin the test.
    if (task_.workspace().isolation() == Isolation::in_place && task_.project().is_reached_without_links(test.path()))
      task_.pin(test.path(), test.text());
  }
  // Code that the command only compiles holds no expected values.
  std::erase_if(task_.tests, [&](const Source& file) {
    return has(named, file.path()) && !file.is_dynamic() && file.find("test").empty() &&
           is_also_code(file, task_, named);
  });
  return {};
}

PromptSpec FixJob::prompt_spec() {
  return {
      .draft = Draft(task_.project(), task_.base(), task_.scope),
      .instructions = instructions_for("fix", options_),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
      .debug_test = [this](const Draft& draft, const DebugRun& run) { return debug_test(task_, draft, run); },
      .likeliest_file = [this] { return likeliest_file(); },
  };
}

Result<std::string> FixJob::first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) {
  if (!fault_ || localized_change_ != draft.change()) fault_ = TRY(localize_fault(task_, draft, findings));
  localized_change_ = draft.change();
  return first_message_of_fix(draft, options_.test, *fault_, findings, byte_budget);
}

std::string FixJob::likeliest_file() const {
  if (!task_.scope.targets.empty()) return task_.project().shown(task_.scope.targets.front());
  return fault_ && !fault_->ranked.empty() ? task_.project().shown(fault_->ranked.front().source.path()) : "";
}

}  // namespace regreen
