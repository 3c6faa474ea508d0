// An edited file of tests with fewer assertions, or without a value that an equality compared.

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "judge/check.h"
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
               fmt::format("`{}` compared a value that is gone. Keep what each assertion expects.",
                           excerpt(equality.node.text(), 120)),
               file.path()}};
    }
  }
  return {};
}

Result<CheckResult> check_assertions(CheckContext& context) {
  Findings findings;
  for (const auto& file : *TRY(context.files())) {
    if (is_test_file(file.path())) append(findings, lost_assertions(file));
  }
  return failed_if(findings);
}

}  // namespace

Check assertions_check() {
  return {.id = "assertions", .stage = Stage::structure, .run = check_assertions, .group = CheckGroup::test_edits};
}

}  // namespace regreen
