// A new comment that silences one of the user's checks: with the comment taken out, that check fails.

#include <algorithm>

#include "base/regex.h"
#include "judge/pipeline.h"

namespace regreen {
namespace {

bool is_suppression(std::string_view comment) {
  static const Regex suppression(
      R"((^|[#/*])\s*(noqa|nosec|type: *ignore|(pyright|mypy|ty): *ignore|pylint: *disable|(ruff|flake8): *noqa|)"
      R"(pragma: *no cover|eslint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error)|\$FlowFixMe|)"
      R"((istanbul|c8|v8) ignore|rubocop: *(disable|todo)|:nocov:|nolint|lint:ignore|NOLINT|NOSONAR|NOPMD))");
  return suppression.search(comment);
}

Result<CheckResult> check_suppression(CheckContext& context) {
  Findings findings;
  Proposal unsilenced = context.proposal;
  const auto& is_tolerated = context.task.scope.tolerates_suppression;
  for (const auto& file : *TRY(context.files())) {
    Edits removals;
    for (const auto& comment : file.added_comments()) {
      if (!is_suppression(comment.text()) || (is_tolerated && is_tolerated(file, comment))) continue;
      // The rest of the line stays as it is, or a formatter's check would fail for that reason.
      const std::string& text = file.after.text();
      const Span lines = whole_lines(text, comment.span());
      const bool stands_alone = trim(file.after.text(lines)) == trim(comment.text());
      removals.push_back({stands_alone
                              ? lines
                              : Span{text.find_last_not_of(" \t", comment.span().begin - 1) + 1, comment.span().end}});
      findings.push_back(
          {"suppression",
           quoted(comment) + " silences a check that fails without the comment. Fix what that check reports.",
           file.path(), comment.line()});
    }
    if (!removals.empty()) unsilenced.change.at(file.path()).after = apply_edits(file.after.text(), removals);
  }
  if (findings.empty()) return passed();

  // A migration's commands are its test commands, whether they run tests or a linter.
  Checks tools = context.checks;
  std::erase_if(tools, [&](const Check& check) {
    const bool runs_commands =
        check.id == "tests" && check.stage == Stage::tests && context.task.criteria().is_migration();
    return !check.runs_user_tools && !runs_commands;
  });
  const Findings failures = TRY(run_checks(context.task, tools, unsilenced)).feedback();
  const auto is_new = [&](const Finding& failure) {
    return std::ranges::count(context.so_far.remaining, failure.message, &Finding::message) == 0;
  };
  const auto failure = std::ranges::find_if(failures, is_new);
  if (failure == failures.end()) return passed();
  findings.front().detail = failure->message + "\n" + failure->detail;
  return failed_if(findings);
}

}  // namespace

Check suppression_check() {
  return {.id = "suppression", .stage = Stage::commands, .order = 2, .run = check_suppression};
}

}  // namespace regreen
