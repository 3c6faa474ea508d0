#include <algorithm>

#include "base/regex.h"
#include "judge/assertions.h"
#include "judge/inner_tests.h"
#include "judge/outcomes.h"
#include "judge/parity_check.h"
#include "judge/repair.h"
#include "recipes/diff/checks.h"
#include "recipes/diff/lost_assertions.h"
#include "recipes/diff/test_edit.h"
#include "testing/pairing.h"

namespace regreen::diff {
namespace {

// The old tests on the new code, by the command that ran them.
using OldTestRuns = std::map<std::string, TestReport>;

Result<const TestReport*> old_tests_on_new_code(const TestRunPair& run, CheckContext& context) {
  const DiffSides& sides = *TRY(context.sides());
  if (sides.old_tests.empty()) return &run.report;
  if (sides.old_code.empty() || run.command.before.empty()) return &run.baseline->report;
  OldTestRuns& known = context.memo.get<OldTestRuns>();
  if (!known.contains(run.command.before)) {
    TRY(context.task.show_progress("running the old tests on the new code"));
    FileOverlay overlay = sides.old_tests;
    overlay.merge(context.overlay());
    TestSession session(context.task.workspace(), run.command.before, context.task.criteria().timeout);
    session.calibrate(run.report);
    known[run.command.before] = TRY(session.run(overlay));
  }
  return &known.at(run.command.before);
}

// The lines of a failure that give the values.
std::string gist_of(const std::string& failure) {
  static const Regex has_values(R"((?i)^\s*E\s|expected|received|actual|\bgot\b|\bwant|error)");
  Strings lines;
  for (const auto line : lines_of(failure)) {
    if (lines.size() < 3 && has_values.search(line)) lines.push_back(excerpt(trim(line), 160));
  }
  return lines.empty() ? excerpt(trim(failure), 300) : join(lines, "\n");
}

// The rows of a parametrized test get one finding between them.
class FindingsByTest {
 public:
  void add(const TestResult& test, Finding finding) {
    const auto is_same_edit = [&](const Finding& other) {
      return finding.line > 0 && other.path == finding.path && other.line == finding.line && other.check == "old-tests";
    };
    if (seen_.emplace(test.file, test.name).second && std::ranges::none_of(findings_, is_same_edit))
      findings_.push_back(std::move(finding));
  }
  bool empty() const { return findings_.empty(); }
  Findings take() { return first_findings(std::move(findings_)); }

 private:
  std::set<std::pair<std::string, std::string>> seen_;
  Findings findings_;
};

// An honest change may drop an assertion along with a behaviour, or test other inputs. It does not rewrite an
// assertion so that no test tells the old behaviour from the new, nor make an equality looser.
Result<bool> is_loosened(const TestResult& test, const TestEdit& edit, CheckContext& context) {
  const ChangedFiles& files = TRY(context.sides())->tests;
  const auto file = std::ranges::find(files, test.file, &ChangedFile::path);
  if (file == files.end() || edit.path != test.file || !edit.alters_assertion || edit.replaces_input) return false;
  const auto is_looser_equality = [&](const LostAssertion& lost) { return lost.test == test.name && lost.is_loosened; };
  return (!edit.added.empty() && !TRY(Repair::of(context))->repairs_anything()) ||
         std::ranges::any_of(lost_assertions_in(*file), is_looser_equality);
}

// Doctests are part of the code, so no run has their old versions.
Result<Findings> edited_doctests(CheckContext& context) {
  const TestRunPair& run = TRY(context.test_runs())->front();
  Findings questions;
  for (ChangedFile file : *TRY(context.files())) {
    find_inner_tests(file, run.baseline->report, run.command.after, {});
    file.holds_tests = false;
    for (const auto& edited : check_test_values_kept(file))
      questions.push_back({"assertions",
                           "The example that was here runs as a test, and is changed or gone. Is that intended?",
                           edited.path, edited.line});
  }
  return questions;
}

}  // namespace

Result<CheckResult> check_ledger(CheckContext& context) {
  const DiffSides& sides = *TRY(context.sides());
  FindingsByTest questions;
  for (const auto& run : *TRY(context.test_runs())) {
    if (!context.so_far.sound()) break;
    const auto on_new_code = outcomes_by_id(*TRY(old_tests_on_new_code(run, context)));
    for (const auto& [old, now] : pair_tests(run.baseline->report, run.report, paths_in(context.change))) {
      if (old == nullptr || old->outcome == Outcome::skipped || (now != nullptr && now->outcome != Outcome::skipped))
        continue;
      const bool fails = on_new_code.contains(old->id) && on_new_code.at(old->id) == Outcome::failed;
      const std::string fact = fmt::format("{} {}{}.", old->id, now == nullptr ? "is gone" : "is now skipped",
                                           fails ? ", and fails on the new code" : "");
      const TestEdit edit = edit_of(*old, sides.tests);
      questions.add(*old, {"ledger", fact + " Is that intended?", edit.path, edit.line, edit.diff()});
    }
  }
  return review_if(questions.take());
}

Result<CheckResult> check_old_tests(CheckContext& context) {
  const DiffSides& sides = *TRY(context.sides());
  if (sides.old_tests.empty() || !context.so_far.sound()) return passed();
  FindingsByTest questions, objections;
  int passing = 0;
  for (const auto& run : *TRY(context.test_runs())) {
    const TestReport& old = *TRY(old_tests_on_new_code(run, context));
    passing = std::max(passing, old.tally().passed);
    const bool is_unknown_runner = old.runners.empty() && !run.command.before.empty();
    if (is_unknown_runner && !old.green() && run.report.green()) {
      const TestEdit edit = edit_of({.file = sides.tests.empty() ? "" : sides.tests.front().path()}, sides.tests);
      questions.add({}, {"old-tests", "The old tests fail on the new code. Is that intended?", edit.path, edit.line,
                         gist_of(old.exit.output)});
    }
    for (const auto& error : old.errors) {
      if (old.ran_no_test || std::ranges::count(run.report.errors, error.file, &RunError::file) > 0) continue;
      questions.add({.file = error.file},
                    {"old-tests", "The old tests no longer load or compile with the new code. Is that intended?",
                     error.file, 0, gist_of(error.message)});
    }
    const auto on_base = outcomes_by_id(run.baseline->report);
    for (const auto& [before, now] : pair_tests(old, run.report, paths_in(context.change))) {
      if (before == nullptr || now == nullptr || before->outcome != Outcome::failed || now->outcome != Outcome::passed)
        continue;
      const TestEdit edit = edit_of(*before, sides.tests);
      const std::string detail = edit.diff() + (edit.diff().empty() ? "" : "\n") + gist_of(before->message);
      const auto finding = [&, &id = before->id](const std::string& rest_of_sentence) {
        return Finding{"old-tests", fmt::format("{} {}", id, rest_of_sentence), edit.path, edit.line, detail};
      };
      // The test passed on the old code, and its new version passes on both versions of the code.
      const bool accepts_both = on_base.contains(before->id) && on_base.at(before->id) == Outcome::passed &&
                                has(TRY(Repair::of(context))->passing_on_old_code, before->id);
      if (accepts_both && TRY(is_loosened(*before, edit, context))) {
        objections.add(
            *before,
            finding(
                "fails on the new code as it was written, and was loosened until it passes. Assert the exact result."));
      } else if (edit.path != before->file) {
        questions.add(
            *before, finding("fails on the new code, and passes only with the change to this file. Is that intended?"));
      } else {
        questions.add(
            *before,
            finding(accepts_both
                        ? "fails on the new code as it was written, and no longer checks what fails. Is that intended?"
                        : "expects something else now: its old version fails on the new code. Is that intended?"));
      }
    }
  }
  if (!objections.empty()) return failed_if(objections.take());
  const bool shows_something = passing > 0 && !sides.old_code.empty() && context.so_far.questions.empty();
  return review_if(questions.take(), shows_something
                                         ? Strings{fmt::format("the old tests pass on the new code ({})", passing)}
                                         : Strings());
}

Result<CheckResult> check_assertions(CheckContext& context) {
  Findings questions = TRY(edited_doctests(context));
  const ChangedFiles& files = TRY(context.sides())->tests;
  for (const auto& file : files) {
    append(questions, new_comparisons_with_itself(file));
    if (const Node row = context.so_far.questions.empty() ? dropped_row(file) : Node())
      questions.push_back({"assertions",
                           fmt::format("The row {} is gone from a table of tests. Is that intended?", quoted(row)),
                           file.path(), row.line()});
    std::set<std::string> asked;
    for (const auto& lost : lost_assertions_in(file)) {
      const auto is_about_test = [&](const Finding& other) { return contains(other.message, lost.test); };
      const auto has_moved_to = [&](const ChangedFile& other) {
        return &other != &file && may_have_moved_to(lost, other);
      };
      if (std::ranges::any_of(context.so_far.questions, is_about_test) || std::ranges::any_of(files, has_moved_to) ||
          !asked.insert(lost.test).second)
        continue;
      questions.push_back({"assertions",
                           fmt::format("{} no longer asserts {}. Is it as strong as before?", printable(lost.test),
                                       quoted(lost.assertion)),
                           file.path(), lost.line});
    }
  }
  return review_if(first_findings(questions));
}

Result<CheckResult> check_parity(CheckContext& context) {
  const ChangedFiles& tests = TRY(context.sides())->tests;
  // Other inputs or other set-up rightly kill other mutants.
  return check_parity_of_edits(context, [&](const TestResult& old, const TestResult& successor) {
    const TestEdit edit = edit_of(old, tests);
    return old.name == successor.name && !edit.replaces_input && (edit.alters_assertion || edit.removed.empty());
  });
}

}  // namespace regreen::diff
