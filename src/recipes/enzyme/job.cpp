#include "recipes/enzyme/job.h"

#include "propose/saved_text.h"
#include "recipes/enzyme/first_message.h"
#include "recipes/enzyme/restore_cases.h"
#include "recipes/enzyme/rules/rules.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/enzyme/stub_recording.h"

namespace regreen::enzyme {

MigrationJob::MigrationJob(RunState& state, TaskContext& task)
    : task_(task),
      migration_{task, state.options, state.runners.in(task.workspace(), state.options.test, state.options.timeout),
                 task.task().files.front(), LazyReader(task.project())} {}

Result<Verdict> MigrationJob::prepare() {
  const std::string& path = migration_.path;
  const Project& project = task_.project();
  TRY(task_.pin(snapshot_path_of(path)));
  const std::string text = decoded(TRY(task_.pin(path)).value_or(""));
  packages_ = TRY(Packages::seen_from((project.root / path).parent_path()));
  const TestFile& before = migration_.before.emplace(path, text, migration_.reader({}));
  const CheckResult progress = check_progress(migration_, before);
  TRY(migration_.files.check());
  Verdict verdict{.remaining = progress.findings, .figures = progress.figures};
  const auto& given = task_.task().given;
  if (verdict.complete() && (!given || given->parts.change.empty())) return verdict;

  TRY(task_.show_progress("recording what Enzyme does"));
  migration_.recording = TRY(migration_.runner.record({before, task_.base()}));
  if (const std::string& error = migration_.recording.error; !error.empty())
    return fail(ErrorKind::environment, "{} does not run as it is:\n{}", project.shown(path),
                excerpt(without_stack(error), 1500));
  if (!given) TRY(add_recording_with_stubs(migration_.runner, {before, task_.base()}, migration_.recording));
  verdict.tests = tally_of(migration_.recording);
  return verdict;
}

Checks MigrationJob::checks() {
  const auto bound = [this](auto check) {
    return [=, this](CheckContext& context) { return check(migration_, context); };
  };
  const auto progress = [](Migration& migration, CheckContext& context) -> Result<CheckResult> {
    return check_progress(migration, *TRY(migration.after(context)));
  };
  // check_cases and check_parity share a stage, so that the rules learn of all their failures in one attempt.
  return checks_for({}, {{.id = "scope", .stage = Stage::structure, .run = bound(check_other_files)},
                         {.id = "ledger", .stage = Stage::structure, .order = 1, .run = bound(check_cases_are_kept)},
                         {.id = "enzyme", .stage = Stage::tests, .run = bound(progress)},
                         {.id = "ledger", .stage = Stage::tests, .order = 1, .run = bound(check_cases)},
                         {.id = "parity", .stage = Stage::tests, .order = 2, .run = bound(check_parity)},
                         {.id = "ledger", .stage = Stage::experiments, .run = bound(check_related_tests)}});
}

std::unique_ptr<Proposer> MigrationJob::rules() {
  Formatter format;
  if (packages_.prettier != Version()) {
    format = [this](const std::string& path, const std::string& original, const std::string& text) {
      return migration_.runner.jest().format(path, original, text);
    };
  }
  return make_rules(original(), format);
}

Result<std::optional<ChangeSet>> MigrationJob::without_rejected_parts(const Attempt& best, const Attempt& rejected) {
  return restore_rejected_cases(migration_, best.change, rejected);
}

PromptSpec MigrationJob::prompt_spec() {
  Scope scope{.targets = {migration_.path}};
  if (const std::string snapshots = snapshot_path_of(migration_.path); task_.base().at(snapshots))
    scope.targets.push_back(snapshots);
  for (const auto& path : migration_.options.no_source_edits ? Strings() : migration_.recording.loaded) {
    if (migration_.is_component(path)) scope.allowed.push_back(path);
  }
  return {
      .draft = Draft(task_.project(), task_.base(), scope),
      .instructions = instructions_for("enzyme", migration_.options),
      .first_message =
          [this](const Draft& draft, const Findings& findings, std::size_t byte_budget) {
            return first_message_for(original(), migration_.runner.schemata(), draft, findings, byte_budget);
          },
  };
}

}  // namespace regreen::enzyme
