#include "recipes/vitest/job.h"

#include "base/regex.h"
#include "judge/outcomes.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/javascript/stored_snapshots.h"
#include "recipes/vitest/own_config.h"
#include "recipes/vitest/prettier.h"
#include "recipes/vitest/rules/module_graph.h"
#include "recipes/vitest/rules_proposer.h"
#include "recipes/vitest/vitest_config.h"

namespace regreen::vitest {
namespace {

// The import goes after the opening comments, where both runners look for a file's own settings.
std::string with_vitest_import(std::string text) {
  static const Regex opening(R"((?s)((?:\s*(?:#![^\n]*|//[^\n]*|/\*.*?\*/|["']use strict["'];?)\n)*))");
  std::string_view rest = text, comments;
  if (!imports_vitest(text) && opening.consume(rest, &comments)) text.insert(comments.size(), "import \"vitest\";\n");
  return text;
}

// An id has " > " between a test's groups, as Vitest's names do. Jest's selector has spaces, as its snapshots do.
std::map<std::string, std::string> vitest_names_in(const TestReport& report) {
  std::map<std::string, std::string> names;
  for (const auto& test : report.tests) {
    const std::size_t separator = test.id.find("::");
    if (separator != std::string::npos) names[test.selector] = test.id.substr(separator + 2);
  }
  return names;
}

}  // namespace

Result<> MoveJob::survey_once() {
  const std::scoped_lock guard(state_.mutex);
  if (state_.survey) return {};
  TRY(task_.show_progress("reading Jest's settings"));
  Survey survey = TRY(survey_project(task_.workspace(), task_.base(), state_.commands.jest));
  if (environment_of(survey) != "node") TRY(check_installed(project_, {environment_of(survey)}));
  if (!task_.task().given) state_.edits = TRY(edits_for_both_runners(survey, project_, task_.base()));
  append(task_.caveats, state_.edits.caveats);
  const FileOverlay edited = with_change(task_.base(), state_.edits.change);
  for (const auto& name : survey.setup_files()) {
    if (!contains(name, "node_modules/") && TRY(read_shown(project_, copy_for_vitest(name), edited)))
      survey.settings.copied_files.push_back(project_.from_root(name));
  }
  const std::string config = own_config_of(project_, edited);
  survey.settings.imports_globals =
      !config.empty() &&
      !Regex(R"(\bglobals["']?:\s*true)").search(TRY(read_shown(project_, config, edited)).value_or(""));
  state_.survey = std::move(survey);
  return {};
}

Result<> MoveJob::rewrite() {
  // With its imports written out, a file shows which runner it belongs to.
  JestSettings with_imports = settings_;
  with_imports.has_globals = false;
  with_imports.imports_globals |= is_typescript_path(path_);  // the globals' types leave with Jest
  rewritten_ = rewrite_file(path_, decoded(original_), with_imports);
  rewritten_.text = TRY(encoded_like(with_vitest_import(rewritten_.text), original_));
  return {};
}

Result<Verdict> MoveJob::prepare() {
  original_ = TRY(task_.pin(path_)).value_or("");
  snapshots_.before = TRY(task_.pin(snapshot_path_of(path_)));
  if (imports_vitest(decoded(original_))) return Verdict();
  TRY(survey_once());
  // For `verify`, the survey has seen only the first task's file as it was.
  if (!task_.task().given && !state_.survey->tests.contains(project_.shown(path_)))
    return Verdict{.caveats = {"Jest does not run this file"}};
  settings_ = state_.survey->settings;
  TRY(rewrite());
  const TestReport& report = TRY(task_.baseline(task_.first_command()))->report;
  cases_ = static_cast<int>(report.tests.size());
  if (snapshots_.before) snapshots_.after = rewrite_snapshots(*snapshots_.before, vitest_names_in(report));
  task_.subject.description += "\nMove the tests from Jest to Vitest.";
  Verdict verdict = TRY(judge_baseline(task_, checks()));
  verdict.score = 0;  // any sound attempt is a better start than the file as it is
  return verdict;
}

Checks MoveJob::checks() {
  return checks_for({CheckGroup::test_edits},
                    {{.id = "jest",
                      .stage = Stage::text,
                      .order = -1,
                      .run = [this](CheckContext& context) { return check_jest_is_gone(context); },
                      .judges_baseline = true},
                     {.id = "vitest",
                      .stage = Stage::tests,
                      .order = -1,
                      .run = [this](CheckContext& context) { return check_run_under_vitest(context); }},
                     {.id = "snapshots",
                      .stage = Stage::structure,
                      .run = [this](CheckContext& context) { return check_snapshots_kept(context); }},
                     {.id = "ledger", .stage = Stage::tests, .order = 2, .run = [this](CheckContext& context) {
                        return check_titles_kept(context);
                      }}});
}

Result<CheckResult> MoveJob::check_jest_is_gone(const CheckContext& context) const {
  const FileOverlay overlay = context.overlay();
  const std::string bytes = TRY(project_.read(path_, overlay)).value_or("");
  const bool is_by_rules = bytes == rewritten_.text;
  const bool goes_by_imports = !task_.task().given || TRY(read_shown(project_, kSplitFile, overlay));
  Findings findings;
  // The rules know why they left something, which says more than what is left.
  for (const auto& [line, cause, message] : is_by_rules && !rewritten_.obstacles.empty()
                                                ? rewritten_.obstacles
                                                : jest_uses_in(path_, decoded(bytes), settings_))
    findings.push_back({"jest", message, path_, line});
  if (context.proposal.is_baseline || (goes_by_imports && !imports_vitest(decoded(bytes))))
    findings.push_back({"jest", "Jest still runs this file, since it has no import from \"vitest\".", path_});
  CheckResult result = unfinished_if(findings, {"nothing in the file needs Jest any more"});
  result.figures = {{"cases_migrated", findings.empty() ? cases_ : 0}, {"cases_left", findings.empty() ? 0 : cases_}};
  result.score = 1.0 / static_cast<double>(findings.size() + 1);
  if (!goes_by_imports && !context.proposal.is_baseline)
    result.caveats = {"whether Jest still runs the file too was not checked"};
  return result;
}

// The ledger would say only that tests are lost. Causes are ranked by the first objection, so this puts the reason
// first.
Result<CheckResult> MoveJob::check_run_under_vitest(CheckContext& context) const {
  const TestRunPair& run = TRY(context.test_runs())->front();
  if (check_no_test_lost(run.baseline->report, run.report, {}, paths_in(context.change)).empty()) return passed();
  Findings findings = context.so_far.remaining;
  if (!run.report.errors.empty() || run.report.tally().failed > 0) append(findings, failures_of(run.report));
  return failed_if(findings);
}

Result<CheckResult> MoveJob::check_snapshots_kept(const CheckContext& context) const {
  if (!snapshots_.after) return passed();
  const std::string path = snapshot_path_of(path_);
  const auto wanted = snapshots_in(*snapshots_.after);
  const auto found = snapshots_in(TRY(project_.read(path, context.overlay())).value_or(""));
  Findings findings;
  for (const auto& [key, value] : wanted) {
    if (!found.contains(key) || found.at(key) != value)
      findings.push_back(
          {"snapshots", fmt::format("The snapshot `{}` is gone or has changed. Keep its content.", key), path});
  }
  return failed_if(findings, {fmt::format("{} with the same content", count_of(wanted.size(), "snapshot"))});
}

// The runners print the values of a table's row differently, so only a title that the file spells out must stay.
Result<CheckResult> MoveJob::check_titles_kept(CheckContext& context) const {
  const TestRunPair& run = TRY(context.test_runs())->front();
  for (const auto& [old, now] : pair_tests(run.baseline->report, run.report, paths_in(context.change))) {
    if (old == nullptr || now == nullptr || trim(old->name) == trim(now->name)) continue;
    if (Regex(fmt::format(R"(\(\s*["'`]{}["'`]\s*,)", Regex::escape(old->name))).search(original_))
      return failed_if({{"ledger", fmt::format("The test {} is now {}. Keep its title.", old->id, now->id), path_}});
  }
  return passed();
}

Result<ChangeSet> MoveJob::with_implied_edits(ChangeSet change) {
  if (!change.contains(path_)) return change;
  if (snapshots_.before != snapshots_.after) change[snapshot_path_of(path_)] = snapshots_;
  for (const auto& [path, file] : state_.edits.change) {
    if (project_.holds(path, file.after))
      change.erase(path);
    else
      change[path] = file;
  }
  return change;
}

std::unique_ptr<Proposer> MoveJob::rules() {
  return propose_by_rules(settings_, [this]() -> Result<ChangeSet> {
    TRY(rewrite());
    TRY(task_.workspace().reset(task_.base()));
    rewritten_.text = TRY(formatted_like(task_.workspace(), path_, original_, std::move(rewritten_.text)));
    return ChangeSet{{path_, {original_, rewritten_.text}}};
  });
}

// The settings and the snapshots follow from Jest's, so a model edits only the test file.
PromptSpec MoveJob::prompt_spec() {
  return {
      .draft = Draft(project_, task_.base(), {.targets = {path_}}),
      .instructions = instructions_for("vitest", state_.options),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
  };
}

Result<std::string> MoveJob::first_message(const Draft& draft, const Findings& findings,
                                           std::size_t byte_budget) const {
  const std::string name = project_.shown(path_);
  const FileOverlay overlay = with_change(task_.base(), state_.edits.change);
  const std::string config = own_config_of(project_, overlay);
  const std::string settings =
      config.empty() ? ""
                     : file_section(config, TRY(read_shown(project_, config, overlay)).value_or(""), byte_budget / 8);
  return printable(fmt::format("Move {} from Jest to Vitest.\n\n{}{}## What remains\n{}", name, settings,
                               file_section(name + " (edit this)", TRY(draft.read(name)), byte_budget * 2 / 3),
                               findings_section(findings, project_, byte_budget / 6)));
}

}  // namespace regreen::vitest
