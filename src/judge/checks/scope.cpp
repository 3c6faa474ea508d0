// A file that may not be edited, a changed runner setting, or an edit to what belongs to the tests.

#include "base/regex.h"
#include "judge/check_context.h"
#include "judge/file_roles.h"
#include "judge/inner_tests.h"
#include "judge/test_files.h"

namespace regreen {
namespace {

// A module that imports a test framework helps the tests, whatever its name.
bool imports_test_framework(const Source& source) {
  static const Regex framework(
      R"(^["'<]?(pytest|unittest|django\.test|node:test|vitest|@jest|chai|@testing-library|rspec|minitest|gtest)($|["'>/])|)"
      R"(^"testing"$|^org\.(junit|testng|assertj)\b)");
  const auto is_of_framework = [&](const Match& import) {
    return framework.search(import["module"].text()) && source.enclosing("function", import.node.span()) == nullptr;
  };
  return source.find("test").empty() && std::ranges::any_of(source.find("import"), is_of_framework);
}

Findings objections_to(const ChangedFile& file, const CheckContext& context) {
  const Scope& scope = context.task.scope;
  const std::string& path = file.path();
  const FileChange& versions = context.change.at(path);
  const auto object = [&](const std::string& message) { return Findings{{"scope", message, path}}; };
  if (changes_runner_settings(path, file.before.text(), file.after.text()) &&
      !(scope.tolerates_in_manifest && scope.tolerates_in_manifest(file)))
    return object("This changes how the tests run. Put those settings back.");
  if (const auto refusal = scope.refusal(path); refusal && !scope.is_tolerated(file)) {
    return object(fmt::format("This file {}. Put it back{}.", *refusal,
                              context.task.criteria().is_repair() ? ", and fix the code under test" : ""));
  }
  if (!versions.after && !scope.may_remove)
    return object("This file was removed, which the task does not allow. Put it back.");

  if (!scope.folders.empty() && !scope.names(path) && imports_test_framework(file.before))
    return object(
        "This file imports a test framework, so it belongs to the tests. Put it back, and fix the code under test.");

  Findings findings = check_tests_kept(file);
  append(findings, check_test_values_kept(file));
  const bool is_named_by_user = scope.is_target(path) || has(scope.allowed, path);
  if (findings.empty() && !is_named_by_user && versions.before && is_data_of(context.task.tests, path))
    return object("The tests read this file, so it must stay as it is. Fix the code under test.");
  return findings;
}

Result<CheckResult> check_scope(CheckContext& context) {
  Findings findings;
  for (const auto& file : *TRY(context.files())) append(findings, objections_to(file, context));
  return failed_if(findings);
}

}  // namespace

Check scope_check() { return {.id = "scope", .stage = Stage::text, .run = check_scope}; }

}  // namespace regreen
