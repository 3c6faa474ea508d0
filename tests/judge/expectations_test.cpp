#include "judge/expectations.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

std::string falsified(const std::string& path, const std::string& text) {
  const Source test(path, text);
  Edits edits;
  for (const auto& expectation : expectations_in(test)) {
    if (const auto edit = falsify(test, expectation)) edits.push_back(*edit);
  }
  return apply_edits(text, edits);
}

TEST(Falsify, AltersTheExpectedSideWhicheverItIs) {
  EXPECT_EQ(falsified("a.py", "assert f(8) == [1, 20]\nassert 'a' == f(8)"),
            "assert f(8) == [1, 10]\nassert 'q' == f(8)");
  EXPECT_EQ(falsified("a.rs", "fn t() { assert_eq!(vec![20], f(8, 9), \"why\"); }"),
            "fn t() { assert_eq!(vec![10], f(8, 9), \"why\"); }");
}

TEST(Falsify, AltersTheNoughtOfAFraction) {
  EXPECT_THAT(falsified("A.java", "class A { void t() { assertThat(f(8)).isEqualTo(new Rational(0, 3)); } }"),
              ::testing::ContainsRegex("Rational.[1-9], 3"));
}

TEST(Falsify, FollowsANameThatIsOnlyExpected) {
  EXPECT_EQ(falsified("a.rs", "#[test]\nfn t() { let want = 20; assert_eq!(f(8), want); }"),
            "#[test]\nfn t() { let want = 10; assert_eq!(f(8), want); }");
}

TEST(Falsify, NeverAltersAnInputAMessageOrALooseComparison) {
  for (const auto& [path, text] :
       FileTexts{{"a.rs", "#[test]\nfn t() { let n = 20; assert_eq!(f(n), n); assert_eq!(f(8), g(8)); }"},
                 {"A.java", "class A { void t() { assertEquals(\"why\", x, f(8)); } }"},
                 {"a.py", "assert approx(f(8), abs=50) == 20"}}) {
    EXPECT_EQ(falsified(path, text), text);
  }
}

}  // namespace
}  // namespace regreen
