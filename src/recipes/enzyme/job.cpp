#include "recipes/enzyme/job.h"

#include "propose/saved_text.h"
#include "recipes/enzyme/enzyme_removal.h"
#include "recipes/enzyme/first_message.h"
#include "recipes/enzyme/restore_cases.h"
#include "recipes/enzyme/rules/inlined_helpers.h"
#include "recipes/enzyme/rules/rules.h"
#include "recipes/enzyme/snapshot_file.h"
#include "recipes/enzyme/stub_recording.h"

namespace regreen::enzyme {
namespace {

// The reports add up `cases_migrated` and `cases_left`.
CheckResult with_cases_left(CheckResult progress) {
  progress.figures["cases_left"] = progress.figures.at("cases_on_enzyme") - progress.figures.at("cases_migrated");
  return progress;
}

}  // namespace

MigrationJob::MigrationJob(RunState& state, TaskContext& task)
    : state_(state),
      task_(task),
      migration_{task, state.options, state.runners.in(task.workspace(), state.options.test, state.options.timeout),
                 task.task().files.front(), LazyReader(task.project())},
      tools_(task, migration_.runner.jest()) {}

Result<Verdict> MigrationJob::prepare() {
  const std::string& path = migration_.path;
  const Project& project = task_.project();
  TRY(task_.pin(snapshot_path_of(path)));
  const std::string text = decoded(TRY(task_.pin(path)).value_or(""));
  packages_ = TRY(Packages::seen_from((project.root / path).parent_path()));
  const TestFile& before = migration_.before.emplace(path, text, migration_.reader({}));
  const CheckResult progress = with_cases_left(check_progress(migration_, before));
  TRY(migration_.files.check());
  Verdict verdict{.remaining = progress.findings, .figures = progress.figures};
  const auto& given = task_.task().given;
  if (verdict.complete() && (!given || given->parts.change.empty())) return verdict;

  if (given) TRY(prepare_for_given_removal(given->parts.change));
  TRY(task_.show_progress("recording what Enzyme does"));
  migration_.recording = TRY(migration_.runner.record({before, task_.base()}));
  if (const std::string& error = migration_.recording.error; !error.empty())
    return fail(ErrorKind::environment, "{} does not run as it is:\n{}", project.shown(path),
                excerpt(without_stack(error), 1500));
  if (const auto inlined = with_helpers_inlined(original()))
    migration_.inlined.emplace(path, *inlined, migration_.reader({}));
  if (!given) TRY(record_for_rules());
  verdict.tests = tally_of(migration_.recording);
  if (given || migration_.recording.has_jest_dom) return verdict;

  JestDomPlanner& planner = state_.jest_dom_planners.in(task_.workspace(), state_.may_edit_settings);
  migration_.jest_dom = TRY(planner.plan(before, packages_, migration_.runner, tools_));
  // Proposers then write no import of their own, since with_implied_edits() adds the set-up to their changes.
  migration_.recording.has_jest_dom = inlined_recording_.has_jest_dom = !migration_.jest_dom.edits.empty();
  return verdict;
}

Result<> MigrationJob::record_for_rules() {
  MutationRunner& runner = migration_.runner;
  if (const auto& inlined = migration_.inlined) {
    inlined_recording_ = TRY(runner.run_and_record({*inlined, task_.base()}));
    if (tally_of(inlined_recording_).passed >= tally_of(migration_.recording).passed)
      return add_recording_with_stubs(runner, {*inlined, task_.base()}, inlined_recording_);
    migration_.inlined.reset();
  }
  return add_recording_with_stubs(runner, {*migration_.before, task_.base()}, migration_.recording);
}

// A finished migration also takes Enzyme out of the settings, which the old tests cannot run without.
Result<> MigrationJob::prepare_for_given_removal(const ChangeSet& given) {
  ChangeSet others = given;
  std::erase_if(others, [&](const auto& file) { return task_.scope.is_target(file.first); });
  const Strings& paths = migration_.removal_files = TRY(files_that_lose_enzyme(task_.project(), others));
  if (paths.empty()) return {};
  append(task_.scope.targets, paths);
  task_.scope.tolerates_in_manifest = [paths](const ChangedFile& file) { return has(paths, file.path()); };
  WarmJest& jest = migration_.runner.jest();
  FileOverlay settings;
  for (const auto& file : parse_change(others)) {
    const Content& old = others.at(file.path()).before;
    if (has(paths, file.path())) settings[file.path()] = old;
    if (!old && only_imports_jest_dom(file)) jest.add_setup_file(file.path());
  }
  return jest.use_settings(settings);
}

Result<CheckResult> MigrationJob::check_given_removal() {
  if (migration_.removal_files.empty()) return passed();
  const std::scoped_lock guard(state_.suite_mutex);
  if (!state_.suite_result)
    state_.suite_result =
        TRY(check_suite_without_enzyme(task_, *task_.task().given->whole_diff, migration_.options.test));
  return *state_.suite_result;
}

Result<ChangeSet> MigrationJob::with_implied_edits(ChangeSet change) {
  const std::string path = snapshot_path_of(migration_.path);
  const Content& original = task_.base().at(path);
  if (const Content stored = migration_.reader(change)(path); stored && original && change.contains(migration_.path)) {
    const TestFile after(migration_.path, decoded(change.at(migration_.path).after.value_or("")));
    auto recorded = recorded_snapshots_for(*migration_.before, after, migration_.recording.snapshot_candidates);
    auto old = snapshots_in(*original), now = snapshots_in(*stored);
    // A proposer may have stored the snapshot itself.
    std::erase_if(recorded, [&](const auto& entry) { return old[entry.first] != now[entry.first]; });
    const std::string text = TRY(encoded_like(with_snapshots(decoded(*stored), recorded), *stored));
    if (text != *stored) change[path] = {original, text};
  }
  return with_jest_dom_if_used(std::move(change), migration_.jest_dom);
}

Checks MigrationJob::checks() {
  const auto bound = [this](auto check) {
    return [=, this](CheckContext& context) { return check(migration_, context); };
  };
  const auto progress = [](Migration& migration, CheckContext& context) -> Result<CheckResult> {
    return with_cases_left(check_progress(migration, *TRY(migration.after(context))));
  };
  // check_cases, check_parity and the project's tools share a stage, so that the rules learn of all their failures in
  // one attempt.
  return checks_for({}, {{.id = "scope", .stage = Stage::structure, .run = bound(check_other_files)},
                         {.id = "ledger", .stage = Stage::structure, .order = 1, .run = bound(check_cases_are_kept)},
                         {.id = "enzyme", .stage = Stage::tests, .run = bound(progress)},
                         {.id = "ledger", .stage = Stage::tests, .order = 1, .run = bound(check_cases)},
                         {.id = "parity", .stage = Stage::tests, .order = 2, .run = bound(check_parity)},
                         tools_.eslint_check(),
                         tools_.tsc_check(),
                         {.id = "ledger", .stage = Stage::experiments, .run = bound(check_related_tests)},
                         {.id = "ledger", .stage = Stage::experiments, .order = 1, .run = [this](CheckContext&) {
                            return check_given_removal();
                          }}});
}

std::unique_ptr<Proposer> MigrationJob::rules() {
  const auto inlined =
      migration_.inlined ? std::optional(Original{*migration_.inlined, inlined_recording_, packages_}) : std::nullopt;
  return make_rules(
      original(), inlined, [this](const std::string& path, const std::string& original, const std::string& text) {
        return original.empty() ? tools_.format_new_helper(path, text) : tools_.format(path, original, text);
      });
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
