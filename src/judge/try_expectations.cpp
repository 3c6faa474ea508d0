#include <algorithm>
#include <ranges>

#include "judge/expectations.h"
#include "judge/reading.h"
#include "judge/trial.h"

namespace regreen {
namespace {

struct Variants {
  FileOverlay falsified;
  FileOverlay failing;
};

// A test stops at its first failure, so each gets one edit: to the expectation that is `rank` from its last.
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
    if (!new_syntax_error(control)) variants.failing[test.path()] = control.after.text();
  }
  return variants;
}

Finding objection(const Trial& trial, const std::string& test) {
  Finding finding{"expectations",
                  fmt::format("{} still passes when it expects another value, so its comparison no longer tells right "
                              "from wrong. Return the plain value, and leave equality, the matchers and the test's "
                              "source alone.",
                              test),
                  trial.files.front().path()};
  for (const auto& file : trial.files) {
    for (const auto& equality : added_equalities(file)) {
      finding.path = file.path();
      finding.line = equality.node.line();
    }
  }
  return finding;
}

}  // namespace

Result<Showing> try_other_expectations(const Trial& trial) {
  constexpr int kRanksForNewEquality = 4;
  const auto defines_equality = [](const ChangedFile& file) { return !added_equalities(file).empty(); };
  const int ranks = std::ranges::any_of(trial.files, defines_equality) ? kRanksForNewEquality : 1;

  std::size_t noticed = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const Variants variants = variants_of(trial.tests, rank);
    if (variants.falsified.empty()) break;
    const TestReport falsified = TRY(trial.session.rerun(variants.falsified));
    noticed = std::max(noticed, trial.repaired_that(Outcome::failed, falsified).size());
    const Strings survivors = trial.repaired_that(Outcome::passed, falsified);
    if (survivors.empty()) continue;

    // A survivor may never have come to an edited line. This run shows which did.
    const TestReport control = TRY(trial.session.rerun(variants.failing));
    const Strings reached = trial.repaired_that(Outcome::failed, control);
    const auto guilty = std::ranges::find_first_of(survivors, reached);
    if (guilty != survivors.end()) return Showing{{objection(trial, *guilty)}};
  }
  if (noticed == 0) return Showing();
  return Showing{.evidence = {fmt::format("{} failed again when made to expect other values",
                                          count_of(noticed, "repaired test"))}};
}

}  // namespace regreen
