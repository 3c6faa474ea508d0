#include "recipes/pytest/job.h"

#include "base/printable.h"
#include "propose/prompt.h"
#include "recipes/pytest/commands.h"
#include "recipes/pytest/module_text.h"

namespace regreen::pytest {
namespace {

constexpr std::size_t kMaxLeftoversListed = 20;
constexpr std::string_view kLoadTestsCheck = "load-tests";

// Offers the rules' rewrites, the most thorough first.
class Rewrites final : public Proposer {
 public:
  explicit Rewrites(const MigrationJob& job) : job_(job) {}

  std::string_view name() const override { return "rules"; }
  bool uses_workspace() const override { return false; }
  Finding stop_reason() const override { return {"rules", "No rule applies to what is left."}; }

  Result<std::optional<ChangeSet>> next(const Attempt& /*best*/, const Attempt& last) override {
    if (tried_ == 0) strategies_ = TRY(job_.strategies());
    if (!offered_.empty() && !last.verdict.sound()) objector_ = last.verdict.objections.front().check;
    while (tried_ < strategies_.size()) {
      ChangeSet change = TRY(job_.rewrite(strategies_[tried_++]));
      if (change.empty() || change == offered_) continue;
      offered_ = change;
      return change;
    }
    return std::nullopt;
  }

  void explain(Findings& remaining) const override {
    for (auto& finding : remaining) {
      if (finding.check == "tests") finding.cause = "a test fails under pytest";
      if (finding.check == kLeftoversCheck && finding.cause.empty() && !objector_.empty())
        finding.cause = fmt::format("the {} check rejected the rules' rewrite", objector_);
    }
  }

 private:
  const MigrationJob& job_;
  std::vector<Strategy> strategies_;
  std::size_t tried_ = 0;
  ChangeSet offered_;  // the latest
  std::string objector_;
};

}  // namespace

Result<Verdict> MigrationJob::prepare() {
  for (const auto& path : task_.scope.targets) TRY(task_.pin(path));
  LazyReader files(task_.project());
  collectors_ = converted_collectors(task_.task().files, task_.scope.allowed, module_reader(files, task_.base()));
  TRY(files.check());
  std::erase_if(paths_, [&](const std::string& path) { return collectors_.contains(path); });
  Verdict verdict = TRY(judge_baseline(task_, checks()));
  verdict.score = 0;  // any sound attempt is a better start than the files as they are
  return verdict;
}

Checks MigrationJob::checks() {
  const auto ask = [this](CheckContext& /*context*/) -> Result<CheckResult> {
    const auto found = state_.questions.find(task_.task().target);
    return review_if(found != state_.questions.end() ? found->second : Findings());
  };
  return checks_for({CheckGroup::source_edits, CheckGroup::test_edits},
                    {{.id = kLeftoversCheck,
                      .stage = Stage::tests,
                      .order = 8,
                      .run = [this](CheckContext& context) { return check_leftovers(context); },
                      .judges_baseline = true},
                     {.id = kLoadTestsCheck,
                      .stage = Stage::structure,
                      .run = [this](CheckContext& context) { return check_loaded_tests(context); }},
                     {.id = kCommandsCheck, .stage = Stage::structure, .run = ask}});
}

// No run has the tests that load_tests() added, so only the rules' own replacement is known to keep them.
Result<CheckResult> MigrationJob::check_loaded_tests(CheckContext& context) const {
  LazyReader files(task_.project());
  const FileOverlay overlay = context.overlay();
  Suite before(paths_, module_reader(files, task_.base())), after(paths_, module_reader(files, overlay));
  Findings questions;
  for (const Module* old : before.modules(paths_)) {
    const Node function = load_tests_in(*old);
    const Module* now = after.module(old->path());
    if (!function || now == nullptr || load_tests_in(*now)) continue;
    const auto test = test_in_place_of(*old, function);
    if (!test || !contains(now->text(), *test)) {
      questions.push_back({std::string(kLoadTestsCheck),
                           "load_tests() is gone, and no run had the tests that it added. Does pytest run them?",
                           old->path()});
    }
  }
  TRY(files.check());
  return review_if(questions);
}

Result<CheckResult> MigrationJob::check_leftovers(CheckContext& context) const {
  LazyReader files(task_.project());
  const FileOverlay overlay = context.overlay();
  const std::size_t left = leftovers_in(paths_, module_reader(files, overlay)).size();
  // What the rules leave unfinished does not land, so the places are those in the user's files.
  const bool is_by_rules = !context.proposal.is_generated && !task_.task().given;
  const ReadModule read = module_reader(files, is_by_rules ? task_.base() : overlay);
  Findings findings = left > 0 ? leftovers_in(paths_, read) : Findings();
  // The obstacles say more than a list of all that the rules could convert once they are gone.
  Findings obstacles = left > 0 ? obstacles_in(paths_, read, state_.strategy) : Findings();
  TRY(files.check());
  if (obstacles.empty()) {
    std::erase_if(findings, [has_class = std::ranges::count(findings, kStillTestCase, &Finding::cause) > 0](
                                const Finding& finding) { return has_class && finding.cause != kStillTestCase; });
    for (auto& finding : findings) {
      finding.message = replace_all(finding.message, finding.cause, "this still depends on unittest");
      finding.cause.clear();
    }
  } else {
    findings = std::move(obstacles);
  }
  findings.resize(std::min(findings.size(), kMaxLeftoversListed));
  CheckResult result = unfinished_if(std::move(findings), {"nothing of unittest's TestCase remains"});
  result.score = 1 / static_cast<double>(left + 1);
  const auto& runs = *TRY(context.test_runs());
  const int cases = runs.empty() ? 0 : static_cast<int>(runs.front().baseline->report.tests.size());
  result.figures = {{"cases_migrated", left == 0 ? cases : 0}, {"cases_left", left == 0 ? 0 : cases}};
  return result;
}

Result<ChangeSet> MigrationJob::rewrite(const Strategy& strategy) const {
  LazyReader files(task_.project());
  const ReadModule read = module_reader(files, task_.base());
  ModuleTexts texts = converted(paths_, read, strategy);
  if (!strategy.keeps_test_case) texts.insert(collectors_.begin(), collectors_.end());
  ChangeSet change;
  for (const auto& [path, text] : texts) {
    const std::string old = files.read(path, task_.base()).value_or("");
    if (text != read(path)) change[path] = {old, saved_like(text, old)};
  }
  TRY(files.check());
  return change;
}

Result<std::vector<Strategy>> MigrationJob::strategies() const {
  LazyReader files(task_.project());
  Strategy strategy = state_.strategy;
  // What cannot be finished is kept runnable, for a model to start from.
  strategy.keeps_test_case = !obstacles_in(paths_, module_reader(files, task_.base()), strategy).empty();
  TRY(files.check());
  std::vector all = {strategy};
  if (strategy.keeps_test_case) return all;
  // Some subtests depend on sharing one set-up, and some tests on their class's name.
  strategy.parametrizes = false;
  all.push_back(strategy);
  strategy.renames_classes = false;
  all.push_back(strategy);
  return all;
}

std::unique_ptr<Proposer> MigrationJob::rules() { return std::make_unique<Rewrites>(*this); }

PromptSpec MigrationJob::prompt_spec() {
  return {
      .draft = Draft(task_.project(), task_.base(), task_.scope),
      .instructions = instructions_for("pytest", state_.options),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
  };
}

Result<std::string> MigrationJob::first_message(const Draft& draft, const Findings& findings,
                                                std::size_t byte_budget) const {
  const Project& project = task_.project();
  Strings editable;
  std::string code;
  for (const auto& path : paths_) {
    editable.push_back(project.shown(path));
    if (const auto text = draft.read(editable.back()))
      code += file_section(fmt::format("{} (edit this)", editable.back()), *text, byte_budget * 2 / 3 / paths_.size());
  }
  // Their lines are those of the user's files, and not of the draft. Each quotes its code.
  Findings remaining = findings;
  for (auto& finding : remaining) {
    if (finding.check == kLeftoversCheck) finding.line = 0;
  }
  const std::string command = command_for_task(task_.criteria().tests.front(), project, task_.task().files, {}).after;
  return printable(fmt::format("Migrate {}. This must pass: `{}`\n\n{}## What remains\n{}", join(editable, ", "),
                               command, code, findings_section(remaining, project, byte_budget / 6)));
}

}  // namespace regreen::pytest
