#include "recipes/fix/holdout.h"

#include <algorithm>
#include <set>

#include "base/shell.h"
#include "judge/baseline.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "judge/test_files.h"

namespace regreen {
namespace {

std::set<std::string> files_of(const TestReport& report, const Project& project) {
  std::set<std::string> reported;
  for (const auto& test : report.tests) reported.insert(test.file);
  for (const auto& error : report.errors) {
    if (is_test_file(error.file)) reported.insert(error.file);
  }
  reported.erase("");
  std::set<std::string> files;
  for (const auto& path : reported) {
    if (const auto real = project.real_path(path)) files.insert(*real);
  }
  return files;
}

}  // namespace

Holdout::Holdout(Workspace& workspace, const RecipeOptions& options, Strings targets)
    : session_(workspace, options.holdout, options.timeout),
      visible_command_(options.test),
      targets_(std::move(targets)) {}

Result<> Holdout::prepare(const FileOverlay& base) {
  const Project& project = session_.workspace().project();
  base_ = base;
  named_by_visible_ = files_named_by(visible_command_, project, base, false);
  baseline_ = TRY(session_.run(base));
  if (const auto cause = TRY(broken_environment(baseline_, project, base, targets_))) {
    return fail(ErrorKind::environment, "--holdout: {}", trim(*cause));
  }
  session_.calibrate(baseline_);
  return {};
}

bool Holdout::may_hide(const std::string& path) const {  // Only Rust keeps tests in the files of its code.
  const bool is_script_of_tests =
      !path.ends_with(".rs") &&
      (std::ranges::count(baseline_.tests, path, &TestResult::file) > 0 ||
       has(files_named_by(session_.command(), session_.workspace().project(), base_, false), path));
  const bool may_be_edited = targets_.empty() ? is_product_code(path) && !is_script_of_tests : has(targets_, path);
  return !may_be_edited && !has(named_by_visible_, path);
}

Strings Holdout::named_files() const {
  const Project& project = session_.workspace().project();
  Strings hidden;
  for (const auto& word : shell_words(session_.command())) {
    const Strings files = files_named_by(shell_quote(word), project, base_, true);
    // Do not hide a folder that also holds a target or the visible tests.
    if (!std::ranges::all_of(files, [&](const auto& path) { return may_hide(path); })) continue;
    if (files.size() > 1 && has(shell_words(visible_command_), word)) continue;
    append(hidden, files);
  }
  return hidden;
}

Strings Holdout::more_files_to_hide(const TestReport& visible) const {
  const std::set<std::string> ours = files_of(baseline_, session_.workspace().project());
  const std::set<std::string> theirs = files_of(visible, session_.workspace().project());
  // If the held-out command also runs all the visible tests, those are not held out.
  const bool takes_in_all = std::ranges::includes(ours, theirs);
  const Strings named = named_files();
  Strings beyond;
  for (const auto& path : ours) {
    if (may_hide(path) && !has(named, path) && !(takes_in_all && theirs.contains(path))) beyond.push_back(path);
  }
  return beyond;
}

Strings Holdout::exposed_files(const TestReport& visible, const Strings& hidden) const {
  const Project& project = session_.workspace().project();
  std::set<std::string> shared;
  for (const auto& test : visible.tests) {
    if (test.outcome != Outcome::skipped) shared.insert(test.id);
  }
  Strings files;
  for (const auto& test : baseline_.tests) {
    if (test.file.empty() || test.outcome == Outcome::skipped || shared.contains(test.id)) continue;
    const std::string path = project.real_path(test.file).value_or(test.file);
    if (!has(hidden, path) && !has(files, project.shown(path))) files.push_back(project.shown(path));
  }
  return files;
}

Check Holdout::as_check() {
  return {.id = "holdout",
          .stage = Stage::commands,
          .order = 1,
          .run = [this](CheckContext& context) { return run(context); },
          .judges_baseline = true};
}

Result<CheckResult> Holdout::run(const CheckContext& context) {
  if (!context.so_far.complete()) return passed();
  TRY(context.task.show_progress("running the held-out tests"));
  FileOverlay overlay = context.overlay();
  for (const auto& path : context.task.scope.hidden) overlay.erase(path);
  const TestReport report = TRY(session_.run(overlay));
  if (report.green() && check_no_test_lost(baseline_, report, {}).empty()) {
    return passed({report.runners.empty() ? "the held-out command passes"
                                          : count_of(report.tally().passed, "held-out test") + " passed"});
  }
  const int failed = report.tally().failed;
  CheckResult result = unfinished_if(
      {{"holdout", fmt::format("{} failed. They are not shown: make the code right for other inputs of the same kind.",
                               failed > 0 ? count_of(failed, "held-out test") : "The held-out tests")}});
  result.score = 1.0 / (2 + failed);
  return result;
}

}  // namespace regreen
