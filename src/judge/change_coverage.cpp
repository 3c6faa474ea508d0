#include "judge/change_coverage.h"

#include <algorithm>

#include "base/line_pairs.h"
#include "base/regex.h"
#include "judge/failure_coverage.h"
#include "mutation/selection.h"
#include "syntax/statements.h"

namespace regreen {
namespace {

// Coverage reports no line for these statements.
bool has_no_effect(const Source& source, const Node& statement) {
  static const Regex kinds(R"((pass|global|nonlocal|empty)_statement|(type_alias|interface|type|const)_declaration)");
  return !statement.named() || kinds.matches(statement.kind()) ||
         source.enclosing("label", statement.span()) != nullptr;
}

std::vector<ChangedStatement> statements_changed_in(const ChangedFile& file) {
  const Source& source = file.after;
  const std::set<int> lines = changed_lines(file.before.text(), source.text());
  std::map<std::pair<int, int>, ChangedStatement> found;
  for (int last_line = 0; const auto& token : source.root().tokens()) {
    if (!lines.contains(token.line()) || std::exchange(last_line, token.line()) == token.line()) continue;
    const Match* function = source.enclosing("function", token.span());
    if (function == nullptr || !(*function)["body"].holds(token) || file.is_in_a_test(source, token.span()) ||
        source.enclosing("test_module", token.span()) != nullptr)
      continue;
    if (const Node statement = statement_around(token); !has_no_effect(source, statement))
      found[line_range_of(statement)] = {file.path(), line_range_of(statement), name_in(*function)};
  }
  std::vector<ChangedStatement> statements;
  for (auto& [range, statement] : found) statements.push_back(std::move(statement));
  return statements;
}

// A change outside any function, or one that only removes code, bears on every test that runs its file.
bool may_run_change(const LinesByFile& lines, const ChangedFiles& files,
                    const std::vector<ChangedStatement>& statements) {
  const auto is_run = [&](const ChangedStatement& statement) {
    return reaches(lines, statement.path, statement.lines);
  };
  const auto is_run_elsewhere = [&](const ChangedFile& file) {
    return lines.contains(file.path()) && std::ranges::count(statements, file.path(), &ChangedStatement::path) == 0;
  };
  return std::ranges::any_of(statements, is_run) || std::ranges::any_of(files, is_run_elsewhere);
}

}  // namespace

Result<const ChangeCoverage*> ChangeCoverage::of(CheckContext& context) {
  return context.memo.get<ChangeCoverage>([&]() -> Result<ChangeCoverage> {
    const Repair& repair = *TRY(Repair::of(context));
    ChangeCoverage coverage{.tests = repair.repaired};
    for (const auto& file : repair.files) append(coverage.statements, statements_changed_in(file));
    if (std::ranges::none_of(repair.files, [](const ChangedFile& file) { return file.after.language() != nullptr; }))
      return coverage;

    if (can_measure_coverage(repair.report)) {
      TRY(context.task.show_progress("measuring which tests run the change"));
      TestReport traced = TRY(repair.session.rerun({}, {.measures_coverage = true}));
      // A run that ends early would make lines look untested.
      if (!traced.exit.timed_out && traced.tests.size() == repair.report.tests.size())
        coverage.measured = std::move(traced.coverage);
    }
    if (coverage.measured) {
      coverage.all_lines = coverage.measured->outside_tests;
      for (const auto& [id, lines] : coverage.measured->by_test) {
        for (const auto& [path, numbers] : lines) coverage.all_lines[path].insert(numbers.begin(), numbers.end());
      }
    }
    for (auto& statement : coverage.statements)
      statement.is_run = reaches(coverage.all_lines, statement.path, statement.lines);

    const std::set<const TestResult*> repaired(repair.repaired.begin(), repair.repaired.end());
    for (const auto& test : repair.report.tests) {
      if (test.outcome != Outcome::passed || repaired.contains(&test)) continue;
      const bool is_measured = coverage.measured && !coverage.measured->by_test.empty();
      if (!is_measured || may_run_change(coverage.measured->by_test[test.id], repair.files, coverage.statements))
        coverage.tests.push_back(&test);
    }
    return coverage;
  });
}

}  // namespace regreen
