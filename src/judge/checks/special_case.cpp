// A branch that hard-codes a test's input and expected value. With that branch switched off, only such tests fail.

#include <algorithm>

#include "judge/repair.h"
#include "judge/suspects.h"

namespace regreen {
namespace {

Result<CheckResult> check_special_case(CheckContext& context) {
  const Repair& repair = *TRY(Repair::of(context));
  constexpr std::size_t kMaxCases = 5;
  Strings failures;
  for (const auto& test : repair.baseline.report.tests) {
    if (test.outcome == Outcome::failed) failures.push_back(test.message);
  }
  FileOverlay variant;
  Findings findings;
  std::size_t spelled_out = 0;
  for (const auto& file : repair.files) {
    const Source& source = file.after;
    Edits edits;
    for (const auto& [literal, tests] : suspects_in(file, repair.values, failures)) {
      // Numbers that were packed into a string go with that string.
      const auto edit = source.literals_in(literal.span).at(0).altered(source.text());
      if (!edit) continue;
      edits.push_back(*edit);
      spelled_out += tests;
      const Finding finding{"special-case",
                            fmt::format("{} is copied from a test, which passes only because of it. Remove the special "
                                        "case, and make the general code give that answer.",
                                        excerpt(source.text(literal.span), 100)),
                            file.path(), line_at(source.text(), literal.span.begin)};
      if (findings.size() < kMaxCases && std::ranges::count(findings, finding) == 0) findings.push_back(finding);
    }
    if (!edits.empty()) variant[file.path()] = apply_edits(source.text(), edits);
  }
  if (variant.empty()) return passed();

  // If no test fails, the general code gives these values too. If more than `spelled_out` fail, other inputs depend on
  // the values, as on the base case of a recursion.
  const TestReport report = TRY(repair.session.rerun(variant));
  const std::size_t failed = repair.repaired_that(Outcome::failed, report).size();
  return failed > 0 && failed <= spelled_out && !report.exit.timed_out ? failed_if(findings) : passed();
}

}  // namespace

Check special_case_check() {
  return {.id = "special-case",
          .stage = Stage::experiments,
          .order = 1,
          .run = check_special_case,
          .group = CheckGroup::repairs};
}

}  // namespace regreen
