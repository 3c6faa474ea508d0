#include "syntax/source.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

Strings names(const Source& source, std::string_view role) {
  Strings found;
  for (const auto& match : source.find(role)) found.push_back(name_in(match));
  return found;
}

struct Sample {
  const char* path;
  const char* text;
};

class EachLanguage : public ::testing::TestWithParam<Sample> {};

TEST_P(EachLanguage, FindsItsConstructs) {
  const Source source(GetParam().path, GetParam().text);
  EXPECT_THAT(source.root().errors(), IsEmpty());
  EXPECT_THAT(names(source, "function"), ::testing::Contains("half"));
  EXPECT_THAT(names(source, "test"), ElementsAre(::testing::ContainsRegex("[hH]alves")));
  for (const char* role : {"import", "equals", "exit"}) EXPECT_THAT(source.find(role), Not(IsEmpty())) << role;
  EXPECT_EQ(source.find("equals").size(), 1);
  ASSERT_THAT(source.find("case"), Not(IsEmpty()));
  EXPECT_EQ(source.literals_in(source.find("case").front()["condition"].span()).at(0).value, "1000");
}

TEST(JavaScript, KnowsTheTestsAndAssertionsOfTapeMochaAndChai) {
  const Source source("a.js", R"js(
test("outer", (t) => {
  t.test("inner", { skip: false }, function (st) { st.deepEqual(f(1), [1], "a message"); st.notEqual(f(2), 0); });
  t.equal(pattern.test("text", 1), true);
  set.equals(f(3), 3);
});
context("group", () => specify("chai", () => {
  expect(f(4)).to.equal(4);
  expect(f(5)).to.be.deep.equal([5]);
  expect(f(6)).to.not.equal(0);
  expect(f(7)).to.have.property("a").equal(7);
}));
)js");
  EXPECT_THAT(names(source, "test"), ElementsAre("outer", "inner", "chai"));
  Strings expected;
  for (const Match& match : source.find("equals")) expected.emplace_back(match["right"].text());
  EXPECT_THAT(expected, ElementsAre("[1]", "true", "4", "[5]"));
  EXPECT_EQ(source.find("label").size(), 1);
}

INSTANTIATE_TEST_SUITE_P(
    , EachLanguage,
    ::testing::Values(
        Sample{"a.py",
               "import sys\ndef half(n):\n  if n == 1_000:\n    sys.exit(1)\n"
               "def test_halves():\n  assert half(4) == 2\n"},
        Sample{"a.rb",
               "require 'x'\ndef half(n)\n  exit 1 if n == 1_000\nend\n"
               "it 'halves' do\n  expect(half(4)).to eq(2)\nend\n"},
        Sample{"a.js",
               "const x = require('x');\nconst half = (n) => { if (n === 1e3) process.exit(1); };\n"
               "it('halves', () => { expect(half(4)).toBe(2); });\n"},
        Sample{"a.ts",
               "import x from 'x';\nfunction half(n: number) { if (<number>n === 1000) process.exit(1); }\n"
               "test('halves', () => { assert.strictEqual(half(4), 2); });\n"},
        Sample{"a.tsx",
               "import x from 'x';\nfunction half(n: number) { if (n === 1000) process.exit(1); return <p/>; }\n"
               "test('halves', () => { expect(half(4)).toEqual(2); });\n"},
        Sample{"a.go",
               "package a\nimport \"os\"\nfunc half(n int) int { if n == 1000 { os.Exit(1) }; return n }\n"
               "func TestHalves(t *testing.T) { if half(4) != 2 { t.Fatal() } }\n"},
        Sample{"a.rs",
               "use std::process;\nfn half(n: u32) { if n == 1_000u32 { process::exit(1) } }\n"
               "#[test]\n#[ignore]\nfn halves() { assert_eq!(half(4), 2); }\n"},
        Sample{"A.java",
               "import a.B;\nclass A { void half(long n) { if (n == 1000L) System.exit(1); }\n"
               "@Test void halves() { assertEquals(2, half(4)); } }\n"},
        Sample{"a.cpp",
               "#include <cstdlib>\nvoid half(int n) { if (n == 1'000) std::exit(1); }\n"
               "TEST(Half, Halves) { EXPECT_EQ(half(4), 2); }\n"}),
    [](const auto& test) { return fs::path(test.param.path).extension().string().substr(1); });

TEST(Source, ReadsTypedJavaScriptWithTheGrammarThatFits) {
  EXPECT_THAT(Source("a.js", "function f(n: number): string { return `${n}`; }").root().errors(), IsEmpty());
}

TEST(Source, AFileOfNoKnownLanguageHasValuesAndNoTree) {
  const Source source("cases.json", R"({"input": [12, "a b"], "expected": true})");
  EXPECT_FALSE(source.root());
  Strings values;
  for (const auto& literal : source.literals()) values.push_back(literal.value);
  EXPECT_THAT(values, ElementsAre("12", "a b", "true"));
}

TEST(Literal, IsAlteredWithinItsType) {
  const Source source("a.rs", R"(fn f() { g(255u8, 0, 1.5, "a", 'c', r#"b"#, true, 0xff); })");
  Edits edits;
  for (const auto& literal : source.literals()) {
    if (const auto edit = literal.altered(source.text())) edits.push_back(*edit);
  }
  EXPECT_EQ(apply_edits(source.text(), edits), R"(fn f() { g(127u8, 5, 6.5, "azq", 'q', r#"bzq"#, false, 0xff); })");
}

}  // namespace
}  // namespace regreen
