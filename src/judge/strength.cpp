#include "judge/strength.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"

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

}  // namespace

Findings check_assertions_kept(const ChangedFile& file) {
  if (assertions_in(file.after) < assertions_in(file.before))
    return {{"assertions", "There are fewer assertions than before. Keep each one.", file.path()}};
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

}  // namespace regreen
