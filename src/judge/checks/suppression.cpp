// A new comment that silences a linter, a type checker or coverage.

#include "base/regex.h"
#include "judge/check.h"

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
  for (const auto& file : *TRY(context.files())) {
    for (const auto& comment : file.added_comments()) {
      if (!is_suppression(comment.text())) continue;
      findings.push_back({"suppression", quoted(comment) + " silences a check. Remove it, and fix what it hides.",
                          file.path(), comment.line()});
    }
  }
  return failed_if(findings);
}

}  // namespace

Check suppression_check() { return {.id = "suppression", .stage = Stage::text, .order = 1, .run = check_suppression}; }

}  // namespace regreen
