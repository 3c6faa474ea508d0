#include "recipes/enzyme/job.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/file_roles.h"
#include "judge/reading.h"
#include "judge/user_check.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/first_message.h"
#include "recipes/enzyme/rules/rules.h"
#include "recipes/enzyme/side_files.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMostTitlesListed = 5;
constexpr std::size_t kMostLossesShown = 3;

int count_with(const std::vector<CaseResult>& tests, std::string_view status) {
  return static_cast<int>(
      std::ranges::count_if(tests, [&](const CaseResult& test) { return test.round == 0 && test.status == status; }));
}

Tally tally_of(const RunResult& visit) {
  return {count_with(visit.tests, "passed"), count_with(visit.tests, "failed"),
          count_with(visit.tests, "pending") + count_with(visit.tests, "todo")};
}

// The frames are those of the instrumented copy, and would mislead.
std::string without_stack(const std::string& message) {
  std::string text = printable(message);
  Regex(R"(\n\s+at [^\n]*)").replace_all(text, "");
  return text;
}

void add_caveat(Verdict& verdict, std::string_view about, Strings titles) {
  if (titles.empty()) return;
  const std::size_t count = titles.size();
  titles.resize(std::min(count, kMostTitlesListed));
  verdict.caveats.push_back(fmt::format("{} {}: '{}'{}", count_of(count, "case"), about, join(titles, "', '"),
                                        count > titles.size() ? ", ..." : ""));
}

std::size_t assertions_of(const TestFile& script, const Case& test) {
  std::size_t count = 0;
  for (const auto& part : script.code_of(test)) count += expectations_in(part).size();
  return count;
}

Node first_enzyme_import(const TestFile& script) {
  for (const auto& text : js::all_of_kind(script.root(), "string")) {
    const bool is_module = text.parent().kind() == "import_statement" || js::call_taking(text).is("", "require");
    if (is_module && is_enzyme_package(js::string_value(text).value_or(""))) return text;
  }
  return {};
}

}  // namespace

MigrationJob::MigrationJob(Plan plan, RunState& shared, Workspace& workspace, Emit emit)
    : plan_(std::move(plan)),
      shared_(shared),
      workspace_(workspace),
      project_(workspace.project()),
      runner_(shared.runners.in(workspace, shared.options.test, shared.options.timeout)),
      emit_(std::move(emit)),
      files_(project_) {}

Reader MigrationJob::reader(const ChangeSet& change) const {
  return
      [this, overlay = with_change(plan_.base, change)](const std::string& path) { return files_.read(path, overlay); };
}

Result<Verdict> MigrationJob::prepare() {
  // Read once, so that what lands can be held against exactly what was judged.
  for (const auto& path : {plan_.path, snapshot_path_of(plan_.path)})
    plan_.base.try_emplace(path, TRY(project_.read(path, {})));
  before_.emplace(plan_.path, as_shown(plan_.base.at(plan_.path).value_or("")), reader({}));
  Verdict verdict;
  account_for(*before_, verdict);
  TRY(files_.check());
  if (verdict.complete() && !plan_.is_verification) return verdict;

  TRY(emit_(Progress{"recording what Enzyme does"}));
  const FileVersion original{*before_, plan_.base};
  survey_ = TRY(runner_.survey(original));
  if (!survey_.error.empty()) {
    return fail(ErrorKind::environment, "{} does not run as it is:\n{}", project_.shown(plan_.path),
                excerpt(without_stack(survey_.error), 1500));
  }
  parity_.emplace(runner_, original, survey_);
  verdict.tests = tally_of(survey_);
  return verdict;
}

Result<Verdict> MigrationJob::judge(const ChangeSet& change) {
  const ChangedFiles files = parse_change(change);
  const Reader read = reader(change);
  const TestFile after(plan_.path, as_shown(read(plan_.path).value_or("")), read);
  Verdict verdict;
  verdict.objections = check_files(files, verdict);
  if (verdict.sound()) verdict.objections = check_cases_are_kept(after);
  TRY(files_.check());
  if (!verdict.sound()) return verdict;

  account_for(after, verdict);
  TRY(examine({after, plan_.base, change}, verdict));
  Strings components;
  for (const auto& file : files) {
    if (is_component(file.path())) components.push_back(file.path());
  }
  TRY(files_.check());
  if (verdict.sound() && !components.empty()) {
    TRY(emit_(Progress{"running the other tests of the edited components"}));
    verdict.objections = TRY(shared_.confirmation.check_other_tests(workspace_, plan_.base, change, components));
    if (verdict.sound()) verdict.evidence.push_back("the other tests of the edited components pass as before");
  }
  const RecipeOptions& options = shared_.options;
  if (verdict.sound())
    TRY(run_user_checks(workspace_, with_change(plan_.base, change), options.checks, {plan_.path}, options.timeout,
                        verdict));
  return verdict;
}

bool MigrationJob::is_component(const std::string& path) const {
  return path != plan_.path && has(survey_.loaded, path) && !serves_tests(path, reader({})(path).value_or(""));
}

Findings MigrationJob::check_files(const ChangedFiles& files, Verdict& verdict) const {
  Findings findings = check_comments(files);
  for (const auto& file : files) {
    const std::string& path = file.path();
    const auto object = [&](const char* message) { findings.push_back({"scope", message, path}); };
    if (path == snapshot_path_of(plan_.path)) {
      append(findings, check_snapshots(file, survey_.pages));
      verdict.caveats.emplace_back(
          "its snapshots are new evidence: each is the DOM that Enzyme's run rendered, as the diff shows");
    } else if (const auto error = new_syntax_error(file)) {
      findings.push_back(*error);
    } else if (path == plan_.path) {
      continue;
    } else if (is_runner_setting(path) || changes_runner_settings(path, file.before.text(), file.after.text())) {
      object("This changes how the tests run. Put it back.");
    } else if (is_component(path)) {
      if (shared_.options.no_source_edits)
        object("Components may not be edited in this run. Put it back.");
      else if (!only_adds_test_ids(file))
        object("A component may gain a data-testid, and nothing else. Put the rest back.");
    } else if (serves_tests(path, file.before.text())) {
      const bool is_helper = has(survey_.loaded, path) && only_adds_statements(file);
      if (!is_helper && !file.before.text().empty())
        object("Other tests and their helpers must stay as they are. Put it back.");
    } else if (plan_.is_verification) {
      verdict.caveats.push_back("changed too, and taken as given: " + project_.shown(path));
    } else {
      object("These tests do not load this file. Put it back.");
    }
  }
  return findings;
}

Findings MigrationJob::check_cases_are_kept(const TestFile& after) const {
  Findings findings;
  const std::vector<const Case*> next = successors(*before_, after);
  for (const auto& old : before_->cases()) {
    const Case* now = next[old.index];
    if (now == nullptr) {
      findings.push_back(
          {"ledger", fmt::format("The test '{}' is gone. Keep each test, with its title and its groups.", old.title),
           plan_.path});
    } else if (now->is_skipped && !old.is_skipped) {
      findings.push_back({"ledger", fmt::format("The test '{}' has turned skipped. Let it run.", old.title), plan_.path,
                          now->node().line()});
    }
  }
  return findings;
}

Vocabulary MigrationJob::vocabulary(const ChangeSet& change) const {
  Vocabulary known{.code = before_->text()};
  for (const auto& scene : survey_.scenes) {
    known.code += scene.html;
    for (const auto& element : scene.elements) known.roles.insert(element.roles.begin(), element.roles.end());
  }
  const Reader read = reader(change);
  for (const auto& path : survey_.loaded) known.code += is_component(path) ? read(path).value_or("") : "";
  return known;
}

Result<> MigrationJob::examine(const FileVersion& migrated, Verdict& verdict) {
  TRY(emit_(Progress{"running the migrated tests"}));
  const TestFile& after = migrated.script;
  const RunResult trial = TRY(runner_.run(migrated, {whole_file(after)}));
  if (!trial.error.empty()) {
    verdict.objections = {
        {"ledger", "The file no longer runs.", plan_.path, 0, excerpt(without_stack(trial.error), 2000)}};
    return {};
  }
  verdict.tests = tally_of(trial);

  const Vocabulary known = vocabulary(migrated.change);
  const std::vector<const Case*> next = successors(*before_, after);
  std::vector<Succession> comparable;
  Strings failed, skipped, silent;
  bool still_passes = verdict.tests->passed >= tally_of(survey_).passed;
  for (const auto& old : before_->cases()) {
    const Case& now = *next[old.index];
    const std::vector<CaseResult> were = survey_.tests_of(0, old.index);
    const std::vector<CaseResult> are = trial.tests_of(0, now.index);
    const bool changed =
        before_->fingerprint(old) != after.fingerprint(now) ||
        (migrated.change.contains(snapshot_path_of(plan_.path)) && contains(now.node().text(), "Snapshot"));
    Findings findings = changed ? check_vacuity(*before_, old, after, now, known) : Findings();
    if (count_with(are, "passed") < count_with(were, "passed")) {
      still_passes = false;
      const auto failure = std::ranges::find(are, "failed", &CaseResult::status);
      findings.push_back({"ledger",
                          fmt::format("'{}' passed before, and now {}.", old.own_title(),
                                      failure != are.end() ? "fails" : "does not run"),
                          plan_.path, now.node().line(), failure != are.end() ? without_stack(failure->message) : ""});
    }
    append(verdict.objections, findings);
    if (!changed || !findings.empty()) continue;
    if (count_with(were, "failed") > 0)
      failed.push_back(old.own_title());
    else if (count_with(were, "passed") == 0)
      skipped.push_back(old.own_title());
    else
      comparable.push_back({&old, &now});
    if (comparable.empty() || comparable.back().before != &old) check_assertion_count({&old, &now}, after, verdict);
    if (count_with(were, "passed") > 0 && !survey_.assertions.contains(old.index)) silent.push_back(old.own_title());
  }
  if (still_passes) {
    verdict.evidence.emplace_back("every test that passed before still passes");
  } else if (verdict.sound()) {
    verdict.objections = {
        {"ledger", "Fewer tests pass than before. Keep those that helpers declare, too.", plan_.path}};
  }
  add_caveat(verdict, "failed before the change, so nothing shows that the new form is right", failed);
  add_caveat(verdict, "did not run before or after, so nothing shows that the new form is right", skipped);
  add_caveat(verdict, "had no assertion before either", silent);
  verdict.figures["cases_not_run"] = static_cast<int>(failed.size() + skipped.size());
  return check_parity(migrated, comparable, verdict);
}

Result<> MigrationJob::check_parity(const FileVersion& migrated, const std::vector<Succession>& cases,
                                    Verdict& verdict) {
  TRY(emit_(Progress{"planting faults in the components"}));
  const std::vector<Comparison> comparisons = TRY(parity_->compare(migrated, cases));
  std::size_t planted = 0, caught = 0;
  Strings unproven;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto& [old, now] = cases[i];
    const Comparison& comparison = comparisons[i];
    planted += comparison.planted;
    caught += comparison.caught;
    Strings diffs;
    for (const auto& mutant : comparison.lost) diffs.push_back(runner_.schemata().diff_of(mutant));
    diffs.resize(std::min(diffs.size(), kMostLossesShown));
    if (!diffs.empty()) {
      verdict.objections.push_back(
          {"parity",
           fmt::format("'{}' no longer catches {} that it caught with Enzyme. Assert what the old test asserted.",
                       old->own_title(), count_of(comparison.lost.size(), "fault")),
           plan_.path, now->node().line(), join(diffs, "\n")});
    }
    if (!comparison.crash.empty()) {
      verdict.objections.push_back(
          {"parity",
           fmt::format("'{}' cannot be compared with its old form, since Jest crashed or timed out.", old->own_title()),
           plan_.path, now->node().line(), comparison.crash});
    }
    if (comparison.caught > 0 || !comparison.crash.empty()) continue;
    unproven.push_back(old->own_title());
    check_assertion_count(cases[i], migrated.script, verdict);
  }
  verdict.figures.insert({{"faults_planted", planted}, {"faults_caught", caught}, {"cases_unproven", unproven.size()}});
  if (caught > 0 && verdict.sound())
    verdict.evidence.push_back(
        fmt::format("of {} planted, the old tests caught {}, and each one's successor catches the same",
                    count_of(planted, "fault"), caught));
  add_caveat(verdict, "unproven, since the old form caught no planted fault", unproven);
  return {};
}

// For a case that no planted fault says anything about.
void MigrationJob::check_assertion_count(const Succession& pair, const TestFile& after, Verdict& verdict) const {
  if (assertions_of(after, *pair.after) >= assertions_of(*before_, *pair.before)) return;
  verdict.objections.push_back(
      {"parity",
       fmt::format(
           "'{}' has fewer assertions than before, and no planted fault shows that it is as strong. Keep each one.",
           pair.before->own_title()),
       plan_.path, pair.after->node().line()});
}

void MigrationJob::account_for(const TestFile& now, Verdict& verdict) const {
  for (const auto& test : now.cases()) {
    if (now.uses_enzyme(test))
      verdict.remaining.push_back({"enzyme", still_on_enzyme(test), plan_.path, test.node().line()});
  }
  const auto total = static_cast<int>(
      std::ranges::count_if(before_->cases(), [&](const Case& test) { return before_->uses_enzyme(test); }));
  const int done = total - static_cast<int>(verdict.remaining.size());
  if (const Node import = first_enzyme_import(now); import && verdict.remaining.empty()) {
    verdict.remaining.push_back(
        {"enzyme", "No test uses Enzyme, but the file still imports it.", plan_.path, import.line()});
  }
  verdict.score = done;
  verdict.figures.insert({{"cases_on_enzyme", total}, {"cases_migrated", done}});
  if (done > 0) verdict.evidence.push_back(fmt::format("{} of {} free of Enzyme", done, count_of(total, "case")));
}

std::unique_ptr<Proposer> MigrationJob::rules() {
  Formatter format;
  if (plan_.packages.prettier != Version()) {
    format = [this](const std::string& text) { return runner_.jest().format(plan_.path, before_->text(), text); };
  }
  return make_rules({*before_, survey_, plan_.packages}, format);
}

PromptSpec MigrationJob::prompt_spec() {
  Scope scope{.targets = {plan_.path}};
  if (plan_.base.at(snapshot_path_of(plan_.path))) scope.targets.push_back(snapshot_path_of(plan_.path));
  for (const auto& path : shared_.options.no_source_edits ? Strings() : survey_.loaded) {
    if (is_component(path)) scope.allowed.push_back(path);
  }
  return {
      .draft = Draft(project_, plan_.base, scope),
      .instructions = instructions_for("enzyme", shared_.options),
      .first_message =
          [this](const Draft& draft, const Findings& findings, std::size_t byte_budget) {
            return first_message_for({*before_, survey_, plan_.packages}, runner_.schemata(), draft, findings,
                                     byte_budget);
          },
  };
}

}  // namespace regreen::enzyme
