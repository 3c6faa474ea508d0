#include "cli/program.h"

namespace regreen {
namespace {

const std::string kTest = "from m import double\n\ndef test_double():\n    assert double(2) == 4\n";

TEST(SummaryLines, NameATestFileThatDidNotLoadBefore) {
  const Sandbox sandbox({{"m.py", "x = 1\n"}, {"test_m.py", kTest}});
  Strings arguments = {"fix", "m.py", "--test", "pytest"};
  append(arguments, replaying(sandbox, {writes("m.py", "x = 1\n\ndef double(n):\n    return n + n\n")}));
  const Ran ran = regreen(sandbox, arguments);
  EXPECT_THAT(ran.err, HasSubstr("before: 0 passed, and an error in test_m.py\n"));
  EXPECT_THAT(ran.out, HasSubstr(": 1 passed (before: 0 passed, and an error in test_m.py)\n"));
}

TEST(SummaryLines, GiveTheReasonForARejectionAndNotTheCountsFromBefore) {
  const Sandbox sandbox({{"m.py", "def double(n):\n    return n\n"}, {"test_m.py", kTest}});
  sandbox.commit();
  sandbox.write("m.py", "def double(n):\n    return n + n\n");
  sandbox.write("test_m.py", replace_all(kTest, "== 4", "> 0"));
  const Ran ran = regreen(sandbox, {"verify", "fix", "m.py", "--test", "pytest"});
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("\nrejected m.py: [^0-9][^\n]*test_m.py"));
  EXPECT_THAT(ran.out, Not(HasSubstr("rejected m.py: 0 passed")));
}

}  // namespace
}  // namespace regreen
