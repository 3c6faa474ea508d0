#include <algorithm>

#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/moved_hooks.h"
#include "recipes/enzyme/rules/rules.h"
#include "recipes/enzyme/stack_frames.h"
#include "recipes/enzyme/vacuity.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {
namespace {

int count_with(const std::vector<CaseResult>& tests, Outcome outcome) {
  return static_cast<int>(std::ranges::count(tests, outcome, &CaseResult::outcome));
}

Node first_enzyme_import(const TestFile& script) {
  for (const auto& text : js::all_of_kind(script.root(), "string")) {
    const bool is_module = text.parent().kind() == "import_statement" || js::call_taking(text).is("", "require");
    if (is_module && is_enzyme_package(js::string_value(text).value_or(""))) return text;
  }
  return {};
}

RenderableNames renderable_names_of(Migration& migration, const ChangeSet& change) {
  RenderableNames known{.code = migration.before->text()};
  for (const auto& dom_snapshot : migration.recording.dom_snapshots) {
    known.code += dom_snapshot.html;
    for (const auto& element : dom_snapshot.elements) known.roles.insert(element.roles.begin(), element.roles.end());
  }
  const Reader read = migration.reader(change);
  for (const auto& path : migration.recording.loaded)
    known.code += migration.is_component(path) ? read(path).value_or("") : "";
  // A stub has the name of its component as a test id.
  if (contains(read(migration.path).value_or(""), "withStubs(")) known.code += "data-testid={name}";
  return known;
}

Findings regression_in(const CasePair& pair, const std::vector<CaseResult>& old_results, const RunResult& run,
                       const std::string& path) {
  const std::vector<CaseResult> new_results = run.tests_of(0, pair.after->index);
  Strings other_files = run.loaded;
  std::erase(other_files, path);
  if (count_with(new_results, Outcome::passed) >= count_with(old_results, Outcome::passed)) return {};
  const auto failure = std::ranges::find(new_results, Outcome::failed, &CaseResult::outcome);
  return {{"ledger",
           fmt::format("'{}' passed before, and now {}.", pair.before->own_title(),
                       failure != new_results.end() ? "fails" : "does not run"),
           path, pair.after->node().line(),
           failure != new_results.end() ? with_files_for_stack(failure->message, other_files) : ""}};
}

}  // namespace

Result<CheckResult> check_cases_are_kept(Migration& migration, CheckContext& context) {
  Findings findings;
  const std::vector<const Case*> next = successors(*migration.before, *TRY(migration.after(context)));
  for (const auto& old : migration.before->cases()) {
    const Case* now = next[old.index];
    if (now == nullptr) {
      findings.push_back(
          {"ledger", fmt::format("The test '{}' is gone. Keep each test, with its title and its groups.", old.title),
           migration.path});
    } else if (now->is_skipped && !old.is_skipped) {
      findings.push_back({"ledger", fmt::format("The test '{}' is now skipped. Remove the skip.", old.title),
                          migration.path, now->node().line()});
    }
  }
  TRY(migration.files.check());
  return failed_if(findings);
}

// Each case that passed still passes, and no rewritten case has an assertion that cannot fail.
Result<CheckResult> check_cases(Migration& migration, CheckContext& context) {
  TRY(context.task.show_progress("running the migrated tests"));
  const TestFile& before = *migration.before;
  const TestFile& after = *TRY(migration.after(context));
  const RunResult run = TRY(migration.runner.run({after, context.task.base(), context.change}, {whole_file(after)}));
  if (!run.error.empty())
    return failed_if(
        {{"ledger", "The file no longer runs.", migration.path, 0, excerpt(without_stack(run.error), 2000)}});

  const RenderableNames renderable = renderable_names_of(migration, context.change);
  const bool edits_snapshots = context.change.contains(snapshot_path_of(migration.path));
  const std::vector<const Case*> next = successors(before, after);
  Findings findings;
  Strings failed, skipped, without_assertions;
  for (const auto& old : before.cases()) {
    const CasePair pair{&old, next[old.index]};
    const Case& now = *pair.after;
    const std::vector<CaseResult> old_results = migration.recording.tests_of(0, old.index);
    const bool has_changed =
        (before.fingerprint(old) != after.fingerprint(now) && !only_moves_hooks(before, old, after, now)) ||
        (edits_snapshots && contains(now.node().text(), "Snapshot"));
    Findings own = has_changed ? check_vacuity(before, old, after, now, renderable) : Findings();
    append(own, regression_in(pair, old_results, run, migration.path));
    append(findings, own);
    if (!has_changed || !own.empty()) continue;
    if (count_with(old_results, Outcome::failed) > 0 || count_with(old_results, Outcome::passed) == 0) {
      (count_with(old_results, Outcome::failed) > 0 ? failed : skipped).push_back(old.own_title());
      append(findings, check_assertion_count(migration, pair, after));
    } else {
      context.memo.get<ComparableCases>().pairs.push_back(pair);
    }
    if (count_with(old_results, Outcome::passed) > 0 && !migration.recording.assertions.contains(old.index))
      without_assertions.push_back(old.own_title());
  }
  if (findings.empty() && tally_of(run).passed < tally_of(migration.recording).passed)
    findings = {{"ledger", "Fewer tests pass than before. Keep those that helpers declare, too.", migration.path}};
  TRY(migration.files.check());

  CheckResult result = failed_if(findings);
  const Figures progress = check_progress(migration, after).figures;
  if (progress.at("cases_migrated") > 0)
    result.evidence = {fmt::format("{} of {} free of Enzyme", progress.at("cases_migrated"),
                                   count_of(progress.at("cases_on_enzyme"), "case"))};
  result.evidence.emplace_back("every test that passed before still passes");
  result.tests = tally_of(run);
  result.figures["cases_not_run"] = static_cast<int>(failed.size() + skipped.size());
  add_caveat(result.caveats, "failed before the change, so nothing shows that the new form is right", failed);
  add_caveat(result.caveats, "did not run before or after, so nothing shows that the new form is right", skipped);
  add_caveat(result.caveats, "had no assertion before either", without_assertions);
  return result;
}

CheckResult check_progress(const Migration& migration, const TestFile& now) {
  const TestFile& before = *migration.before;
  Findings left;
  for (const auto& test : now.cases()) {
    if (now.uses_enzyme(test)) left.push_back({"enzyme", still_on_enzyme(test), migration.path, test.node().line()});
  }
  const auto total = static_cast<int>(
      std::ranges::count_if(before.cases(), [&](const Case& test) { return before.uses_enzyme(test); }));
  const int done = total - static_cast<int>(left.size());
  if (const Node import = first_enzyme_import(now); import && left.empty())
    left.push_back({"enzyme", "No test uses Enzyme, but the file still imports it.", migration.path, import.line()});
  CheckResult result = unfinished_if(left);
  result.score = done;
  result.figures = {{"cases_on_enzyme", total}, {"cases_migrated", done}};
  return result;
}

}  // namespace regreen::enzyme
