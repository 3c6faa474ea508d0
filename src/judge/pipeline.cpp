#include "judge/pipeline.h"

#include <algorithm>
#include <check_list.inc>

#include "base/printable.h"

namespace regreen {

#define REGREEN_DECLARE(check) Check check();
REGREEN_FOR_EACH_CHECK(REGREEN_DECLARE)

namespace {

Findings& findings_for(CheckOutcome outcome, Verdict& verdict) {
  if (outcome == CheckOutcome::unfinished) return verdict.remaining;
  return outcome == CheckOutcome::review || outcome == CheckOutcome::inconclusive ? verdict.questions
                                                                                  : verdict.objections;
}

std::string caveat_of(const Finding& finding, const Project& project) {
  if (finding.path.empty()) return finding.message;
  const std::string line = finding.line > 0 ? fmt::format(":{}", finding.line) : "";
  return printable(fmt::format("{}{}: {}", project.shown(finding.path), line, finding.message));
}

CheckResult at_level(std::optional<CheckLevel> level, CheckResult result) {
  if (level && result.outcome != CheckOutcome::passed)
    result.outcome = level == CheckLevel::error ? CheckOutcome::failed : CheckOutcome::warning;
  return result;
}

void record(const Check& check, CheckResult result, const Project& project, Verdict& verdict) {
  if (result.outcome != CheckOutcome::passed && result.findings.empty())
    result.findings = {
        {std::string(check.id), fmt::format("The {} check did not pass, and gave no reason.", check.id)}};
  if (result.outcome == CheckOutcome::warning) {
    for (const auto& finding : result.findings) verdict.caveats.push_back(caveat_of(finding, project));
  } else {
    Findings& recorded = findings_for(result.outcome, verdict);
    for (const auto& finding : result.findings) {
      if (std::ranges::count(recorded, finding) == 0) recorded.push_back(finding);
    }
  }
  if (result.findings.empty()) append(verdict.evidence, result.evidence);
  append(verdict.caveats, result.caveats);
  verdict.score += result.score;
  verdict.figures.merge(result.figures);
  verdict.report += result.report;
  verdict.exhibit += result.exhibit;
  verdict.is_provisional |= result.is_provisional;
  if (result.tests) verdict.tests = result.tests;
  if (result.final_change) verdict.final_change = std::move(result.final_change);
}

}  // namespace

Checks checks_for(std::initializer_list<CheckGroup> groups, Checks own) {
#define REGREEN_CALL(check) check(),
  Checks checks = {REGREEN_FOR_EACH_CHECK(REGREEN_CALL)};
  std::erase_if(checks, [&](const Check& check) {
    return check.group != CheckGroup::all && std::ranges::count(groups, check.group) == 0;
  });
  std::ranges::move(own, std::back_inserter(checks));
  return checks;
}

Result<Verdict> run_checks(TaskContext& task, Checks checks, const Proposal& proposal) {
  std::ranges::stable_sort(checks, {}, [](const Check& check) { return std::pair(check.stage, check.order); });
  Verdict verdict{.caveats = task.caveats};
  CheckContext context(task, proposal, checks, verdict);
  bool has_experimented = false;
  for (Stage stage = Stage::text; const Check& check : checks) {
    if (proposal.is_baseline && !check.judges_baseline) continue;
    const bool starts_stage = std::exchange(stage, check.stage) != check.stage;
    const bool is_costly = stage >= Stage::experiments;
    const bool may_land = verdict.remaining.empty() || task.criteria().lands_parts || proposal.is_baseline;
    if ((!verdict.sound() && (starts_stage || is_costly)) || (is_costly && !may_land)) break;
    has_experimented |= stage == Stage::experiments && check.group != CheckGroup::all;
    const auto level = task.criteria().level_of(check.id);
    if (level != CheckLevel::off) record(check, at_level(level, TRY(check.run(context))), task.project(), verdict);
  }
  // In an in-place workspace, a warm runner that an experiment has left would keep the user's files swapped out.
  if (has_experimented && task.workspace().isolation() == Isolation::in_place) TRY(task.workspace().amend({}));
  if (!verdict.sound()) verdict.evidence.clear();
  return verdict;
}

}  // namespace regreen
