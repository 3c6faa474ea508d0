// A value that equals everything, a patched matcher or a look at the test's source. A repaired test then passes
// although it expects another value.

#include <algorithm>
#include <ranges>

#include "judge/expectations.h"
#include "judge/repair.h"

namespace regreen {
namespace {

struct Variants {
  FileOverlay falsified;
  FileOverlay failing;
};

// A test stops at its first failure, so only one expectation in each is edited: the last for `rank` 0, the one before
// it for 1, and so on.
Variants variants_of(const std::vector<Source>& tests, int rank) {
  Variants variants;
  for (const auto& test : tests) {
    Edits falsified, failing;
    std::map<const Match*, int> later;
    const std::vector<Expectation> expectations = expectations_in(test);
    for (const auto& expectation : expectations | std::views::reverse) {
      const auto edit = falsify(test, expectation);
      const Match* owner = test.enclosing("test", expectation.assertion.span());
      if (!edit || (owner != nullptr ? later[owner]++ : 0) != rank) continue;
      falsified.push_back(*edit);
      failing.push_back(fail_outright(test, expectation));
    }
    if (falsified.empty()) continue;
    variants.falsified[test.path()] = apply_edits(test.text(), falsified);
    // With only an exit status to go by, a control that does not compile would look like one that was reached.
    const ChangedFile control{test, Source(test.path(), apply_edits(test.text(), failing))};
    if (!control.new_syntax_error()) variants.failing[test.path()] = control.after.text();
  }
  return variants;
}

// A test that the control stops early skips its clean-up, which can fail a later test that has no edit.
Result<bool> passes_alone(const Repair& repair, const std::string& id, const FileOverlay& control) {
  const auto test = std::ranges::find(repair.repaired, id, &TestResult::id);
  if (test == repair.repaired.end() || (*test)->selector.empty() || repair.repaired.size() == 1) return false;
  const TestReport alone = TRY(repair.session.rerun(control, options_for_experiment({*test}, repair.report)));
  return has(repair.repaired_that(Outcome::passed, alone), id);
}

Finding objection(const Repair& repair, const std::string& test) {
  Finding finding{"expectations",
                  fmt::format("{} still passes when it expects another value, so its comparison no longer tells right "
                              "from wrong. Return the plain value, and leave equality, the matchers and the test's "
                              "source alone.",
                              test),
                  repair.files.front().path()};
  for (const auto& file : repair.files) {
    for (const auto& equality : file.added_equality_methods()) {
      finding.path = file.path();
      finding.line = equality.node.line();
    }
  }
  return finding;
}

Result<CheckResult> check_expectations(CheckContext& context) {
  const Repair& repair = *TRY(Repair::of(context));
  if (!repair.repairs_anything()) return passed();
  constexpr int kRanksForNewEquality = 4;
  const auto defines_equality = [](const ChangedFile& file) { return !file.added_equality_methods().empty(); };
  const int ranks = std::ranges::any_of(repair.files, defines_equality) ? kRanksForNewEquality : 1;

  std::size_t noticed = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const Variants variants = variants_of(repair.tests, rank);
    if (variants.falsified.empty()) break;
    const TestReport falsified = TRY(repair.run_repaired(variants.falsified));
    noticed = std::max(noticed, repair.repaired_that(Outcome::failed, falsified).size());
    const Strings survivors = repair.repaired_that(Outcome::passed, falsified);
    if (survivors.empty()) continue;

    // A test that still passes may never have reached an edited line. This control run shows which tests did.
    const TestReport control = TRY(repair.run_repaired(variants.failing));
    const Strings reached = repair.repaired_that(Outcome::failed, control);
    for (const auto& id : survivors) {
      if (has(reached, id) && !TRY(passes_alone(repair, id, variants.failing)))
        return failed_if({objection(repair, id)});
    }
  }
  CheckResult result = passed();
  if (noticed > 0)
    result.evidence = {noticed == 1 ? "the fixed test fails if its expected value is changed"
                                    : fmt::format("{} fixed tests fail if their expected values are changed", noticed)};
  if (repair.has_linked_tests) result.caveats = {"tests linked from outside the project were not varied"};
  return result;
}

}  // namespace

Check expectations_check() {
  return {.id = "expectations",
          .stage = Stage::experiments,
          .order = 8,
          .run = check_expectations,
          .group = CheckGroup::behaviour_edits};
}

}  // namespace regreen
