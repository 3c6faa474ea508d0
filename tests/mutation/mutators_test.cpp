#include "mutation/mutant.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

using ::testing::IsSupersetOf;

// Each mutant's line, as it then reads.
Strings mutated_lines(const std::string& path, const std::string& text) {
  Strings lines;
  for (const auto& mutant : mutants_in(Source(path, text))) {
    const std::string mutated = apply_edits(text, {mutant.edit});
    EXPECT_THAT(Source(path, mutated).root().errors(), IsEmpty()) << mutated;
    lines.emplace_back(trim(lines_of(mutated).at(mutant.line - 1)));
  }
  return lines;
}

struct Sample {
  std::string path, text;
  Strings expected;  // a condition, an operator, a literal, a return, a dropped call and a dropped raise
};

class Mutators : public ::testing::TestWithParam<Sample> {};

TEST_P(Mutators, GiveEachKindAndAlwaysParse) {
  const auto& [path, text, expected] = GetParam();
  EXPECT_THAT(mutated_lines(path, text), IsSupersetOf(expected));
  std::set<MutantKind> kinds;
  for (const auto& mutant : mutants_in(Source(path, text))) kinds.insert(mutant.kind);
  EXPECT_EQ(kinds.size(), 6);
}

const std::string kScript =
    "function half(n) {\n  if (n < 0)\n    throw new Error('no');\n  log(n);\n  return n / 2;\n}\n";
const Strings kScriptMutants = {"if (false)",        "if (n <= 0)", "return n / (2 + 1);",
                                "return undefined;", "void 0;",     "{}"};

INSTANTIATE_TEST_SUITE_P(
    Languages, Mutators,
    ::testing::Values(
        Sample{"a.py",
               "def half(n):\n    if n < 0 or n not in KNOWN:\n        raise ValueError('no')\n    log(n)\n    return "
               "n // 2\n",
               {"if False:", "if n < 0 or n in KNOWN:", "return n // (2 + 1)", "return None", "pass"}},
        Sample{"a.js", kScript, kScriptMutants}, Sample{"a.ts", kScript, kScriptMutants},
        Sample{"a.tsx", kScript, kScriptMutants},
        Sample{"a.rb",
               "def half(n)\n  raise 'no' if n < 0\n  log(n)\n  n / 2\nend\n",
               {"raise 'no' if false", "n * 2", "n / 2.+(1)", "nil", "nil if n < 0"}},
        Sample{
            "a.go",
            "package a\n\nfunc half(n int) int {\n\tif n < 0 {\n\t\tpanic(\"no\")\n\t}\n\tlog(n)\n\treturn n / 2\n}\n",
            {"if false && (n < 0) {", "return n * 2", "return n / (2 + 1)", "return (n / 2) + 1", "if false { log(n) }",
             "if false { panic(\"no\") }"}},
        Sample{"a.rs",
               "fn half(n: i32) -> i32 {\n    if n < 0 {\n        panic!(\"no\");\n    }\n    log(n);\n    n / 2\n}\n",
               {"if false && (n < 0) {", "n * 2", "n / (2 + 1)", "Default::default()", "if false { log(n); }",
                "if false { panic!(\"no\"); }"}},
        Sample{"A.java",
               "class A {\n  int half(int n) {\n    if (n < 0)\n      throw new Error();\n    log(n);\n    return n / "
               "2;\n  }\n}\n",
               {"if (false)", "return n * 2;", "return n / (2 + 1);", "return 0;", "{}",
                "{ if (false) throw new Error(); }"}},
        Sample{"a.cpp",
               "int half(int n) {\n  if (n < 0)\n    throw n;\n  log(n);\n  return n / 2;\n}\n",
               {"if (0 && (n < 0))", "return n * 2;", "return n / (2 + 1);", "return !(n / 2);", "{ if (0) log(n); }",
                "{ if (0) throw n; }"}}),
    [](const auto& sample) { return fs::path(sample.param.path).extension().string().substr(1); });

TEST(Mutants, LeaveImportsTestsDocumentationAndTypesAlone) {
  EXPECT_THAT(
      mutated_lines(
          "a.py", "import os\n\n\ndef f(a: 'Later'):\n    'What it does.'\n\n\ndef test_f():\n    assert f(1) == 2\n"),
      IsEmpty());
  EXPECT_THAT(mutated_lines("a.ts", "import a from 'a';\nconst b = require('b');\ntype Size = 'small' | 1;\n"),
              IsEmpty());
  EXPECT_THAT(mutated_lines("a.rs", "#[cfg(test)]\nmod tests {\n    const N: i32 = 1;\n}\n"), IsEmpty());
  EXPECT_THAT(mutated_lines("notes.txt", "1 + 2"), IsEmpty());
}

TEST(Mutants, KnowTheLinesOfTheirStatement) {
  const Mutants mutants = mutants_in(Source("a.py", "def f(a):\n    x = g(\n        a,\n        7,\n    )\n"));
  ASSERT_EQ(mutants.size(), 1);
  EXPECT_EQ(mutants[0].line, 4);
  EXPECT_EQ(mutants[0].statement_lines, std::pair(2, 5));
}

TEST(Mutants, AreShownAsASmallDiff) {
  const std::string text = "def f(a):\n    x = a + a\n";
  EXPECT_EQ(diff_of(mutants_in(Source("a.py", text)).at(0), text), "@@ a.py:2 in f()\n- x = a + a\n+ x = a - a");
}

TEST(Mutants, CarryOverToALaterVersionWhereTheirLinesAreUnchanged) {
  const std::string before = "a = 1\nb = 2\n", after = "import os\nalpha = 1\nb = 2\n";
  const auto edits = carry_over(mutants_in(Source("a.py", before)), before, after);
  ASSERT_EQ(edits.size(), 2);
  EXPECT_FALSE(edits[0]);
  EXPECT_EQ(apply_edits(after, {edits[1].value_or(Edit())}), "import os\nalpha = 1\nb = (2 + 1)\n");
}

}  // namespace
}  // namespace regreen
