// An edited test file that has fewer assertions, or has lost a literal from an equality assertion.

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "judge/check.h"
#include "judge/expectations.h"
#include "judge/file_roles.h"

namespace regreen {
namespace {

std::ptrdiff_t assertions_in(const Source& source) {
  static const Regex asserts(
      R"((assert|refute|expect|ASSERT_|EXPECT_|must_|wont_)\w*!?|should(_not)?|is_expected|raises|warns)");
  const auto tokens = source.root().tokens();
  return std::ranges::count_if(tokens, [&](const Node& token) {
    return asserts.matches(token.text()) && !token.text().starts_with("expected") &&
           source.enclosing("import", token.span()) == nullptr;
  });
}

Findings lost_assertions(const ChangedFile& file) {
  if (assertions_in(file.after) < assertions_in(file.before))
    return {{"assertions", "There are fewer assertions than before. Keep each assertion.", file.path()}};
  for (const auto& equality : file.before.find("equals")) {
    for (const auto& literal : file.before.literals_in(equality.node.span())) {
      if (std::ranges::count(file.after.literals(), literal.value, &Literal::value) > 0) continue;
      return {{"assertions",
               fmt::format("`{}` had the value {}, which is gone. Keep what each assertion passes in and expects.",
                           excerpt(equality.node.text(), 120), excerpt(file.before.text(literal.span), 60)),
               file.path()}};
    }
  }
  return {};
}

// Jest's left side is the whole of `expect(x)`.
std::vector<Node> comparisons_with_itself(const Source& source) {
  std::vector<Node> found;
  for (const auto& expectation : expectations_in(source)) {
    const std::string expected(source.text(expectation.expected));
    const std::string_view actual = source.text(expectation.actual);
    if (actual == expected || actual == "expect(" + expected + ")") found.push_back(expectation.assertion);
  }
  return found;
}

// Parity can miss a comparison of a value with itself, if another assertion kills the same mutants. A test of an
// equality method may need such a comparison, so these findings only ask for a review.
Findings new_comparisons_with_itself(const ChangedFile& file) {
  const std::vector<Node> now = comparisons_with_itself(file.after);
  Findings questions;
  for (const auto& assertion : now.size() > comparisons_with_itself(file.before).size() ? now : std::vector<Node>())
    questions.push_back({"assertions",
                         quoted(assertion) + " compares a value with itself. Is that what the old test did?",
                         file.path(), assertion.line()});
  return questions;
}

Result<CheckResult> check_assertions(CheckContext& context) {
  Findings findings, questions;
  for (const auto& file : *TRY(context.files())) {
    if (!is_test_file(file.path())) continue;
    append(findings, lost_assertions(file));
    append(questions, new_comparisons_with_itself(file));
  }
  return findings.empty() && !questions.empty() ? CheckResult{CheckOutcome::review, questions} : failed_if(findings);
}

}  // namespace

Check assertions_check() {
  return {.id = "assertions", .stage = Stage::structure, .run = check_assertions, .group = CheckGroup::test_edits};
}

}  // namespace regreen
