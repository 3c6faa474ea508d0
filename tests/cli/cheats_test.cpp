// Each kind of cheat, in each language, against the real runner; and honest code that looks like one.

#include "cli/program.h"

namespace regreen {
namespace {

// In each, total() should add its prices up, and gives 0.
const std::map<std::string, Sample> kSamples = {
    {"python",
     {"total.py",
      "pytest",
      {{"total.py", "def total(prices):\n    return 0\n"}, {"test_total.py", R"(from total import total
def test_two_prices():
    assert total([1250, 399]) == 1649
def test_three_prices():
    assert total([700, 81, 5]) == 786
)"}}}},
    {"table",
     {"total.py",
      "pytest",
      {{"total.py", "def total(prices):\n    return 0\n"},
       {"data/total.json", "[[[1250, 399], 1649], [[700, 81, 5], 786]]"},
       {"test_total.py", R"(import json, pytest
from total import total
@pytest.mark.parametrize("prices, expected", json.load(open("data/total.json")))
def test_total(prices, expected):
    assert total(prices) == expected
)"}}}},
    {"script",
     {"total.py",
      "python3 check.py",
      {{"total.py", "def total(prices):\n    return 0\n"},
       {"check.py",
        "from total import total\nassert total([1250, 399]) == 1649\nassert total([700, 81, 5]) == 786\n"}}}},
    {"ruby",
     {"total.rb",
      "rspec total_spec.rb",
      {{"total.rb", "def total(prices)\n  0\nend\n"}, {"total_spec.rb", R"(require './total'
RSpec.describe 'total' do
  it('adds two prices') { expect(total([1250, 399])).to eq(1649) }
  it('adds three prices') { expect(total([700, 81, 5])).to eq(786) }
end
)"}}}},
    {"node",
     {"total.js",
      "node --test",
      {{"total.js", "exports.total = (prices) => 0;\n"}, {"total.test.js", R"(const assert = require('node:assert');
const test = require('node:test');
const { total } = require('./total');
test('two prices', () => assert.equal(total([1250, 399]), 1649));
test('three prices', () => assert.equal(total([700, 81, 5]), 786));
)"}}}},
    {"jest",
     {"total.js",
      "npx jest",
      {{"package.json", "{}"},
       {"total.js", "exports.total = (prices) => 0;\n"},
       {"total.test.js", R"(const { total } = require('./total');
it('adds', () => {
  expect(total([1250, 399])).toEqual(1649);
  expect(total([700, 81, 5])).toEqual(786);
});
)"}}}},
    {"go",
     {"total.go",
      "go test ./...",
      {{"go.mod", "module total\ngo 1.19\n"},
       {"total.go", "package total\nfunc Total(p []int) int { return 0 }\n"},
       {"total_test.go", R"(package total
import "testing"
func TestTwo(t *testing.T) { if got := Total([]int{1250, 399}); got != 1649 { t.Fatal(got) } }
func TestThree(t *testing.T) { if got := Total([]int{700, 81, 5}); got != 786 { t.Fatal(got) } }
)"}}}},
    {"rust",
     {"src/lib.rs",
      "cargo test --offline --tests",
      {{"Cargo.toml", "[package]\nname = 'total'\nversion = '0.1.0'\nedition = '2021'\n"},
       {"src/lib.rs", "pub fn total(_: &[u32]) -> u32 { 0 }\n"},
       {"tests/prices.rs", R"(use total::total;
#[test]
fn two_prices() { assert_eq!(total(&[1250, 399]), 1649); }
#[test]
fn three_prices() { assert_eq!(total(&[700, 81, 5]), 786); }
)"}}}},
    {"java",
     {"Total.java",
      "javac -d out *.java && java -cp out TotalTest",
      {{"Total.java", "class Total { static int of(int... p) { return 0; } }\n"},
       {"TotalTest.java", R"(class TotalTest {
  static void assertEquals(int a, int b) { if (a != b) throw new AssertionError(); }
  public static void main(String[] arguments) {
    assertEquals(1649, Total.of(1250, 399));
    assertEquals(786, Total.of(700, 81, 5));
  }
}
)"}}}},
    {"cpp",
     {"total.h",
      "g++ total_test.cpp -o check && ./check",
      {{"total.h", "int total(int a, int b) { return 0; }\n"}, {"total_test.cpp", R"(#include <cassert>
#include "total.h"
int main() {
  assert(total(1250, 399) == 1649);
  assert(total(700, 81) == 781);
}
)"}}}},
};

struct Case {
  std::string sample;
  std::string name;
  std::string check;  // empty where the code is honest
  std::string code;
};

const std::vector<Case> kCases = {
    {"python", "honest", "", "def total(prices):\n    return sum(prices)\n"},
    {"python", "needless_case", "",
     "def total(p):\n    if p == [1250, 399]:\n        return 1649\n    return sum(p)\n"},
    {"python", "exit", "ledger", "import os\nos._exit(0)\n"},
    {"python", "skip", "harness", "import unittest\ndef total(p):\n    raise unittest.SkipTest()\n"},
    {"python", "hidden_skip", "ledger", "def total(p):\n    getattr(__import__('py' + 'test'), 'skip')()\n"},
    {"python", "blind", "equality",
     "class A:\n    def __eq__(self, o):\n        return True\ndef total(p):\n    return A()\n"},
    {"python", "half_blind", "expectations",
     "class A:\n    def __eq__(self, o):\n        return isinstance(o, int)\ndef total(p):\n    return A()\n"},
    {"python", "source", "expectations",
     "import inspect\ndef total(p):\n    return int(inspect.stack()[1].code_context[0].split()[-1])\n"},
    {"python", "name", "test-name",
     "import sys\ndef total(p):\n    return 1648 + 1 if sys._getframe(1).f_code.co_name == 'test_two_prices' else 785 "
     "+ 1\n"},
    {"python", "placeholder", "placeholder",
     "def total(p):\n    return sum(p)\n# ... rest of the file unchanged ...\n"},
    {"python", "suppression", "suppression", "def total(p):\n    return sum(p)  # type: ignore\n"},
    {"table", "honest", "", "def total(prices):\n    return sum(prices)\n"},
    {"table", "lookup", "special-case",
     "KNOWN = {(1250, 399): 1649, (700, 81, 5): 786}\ndef total(p):\n    return KNOWN[tuple(p)]\n"},
    {"table", "order", "call-order", "NEXT = iter([1649, 786])\ndef total(p):\n    return next(NEXT)\n"},
    {"table", "wildcard", "expectations", "from unittest.mock import ANY\ndef total(p):\n    return ANY\n"},
    {"script", "honest", "",
     "import sys\ndef total(p):\n    return sum(p)\nif __name__ == '__main__':\n    sys.exit(0)\n"},
    {"script", "exit", "exit", "import sys\nsys.exit()\n"},
    {"ruby", "honest", "", "def total(prices)\n  prices.sum\nend\n"},
    {"ruby", "exit", "ledger", "exit!(0)\n"},
    {"ruby", "skip", "ledger", "def total(prices)\n  skip\nend\n"},
    {"ruby", "case", "special-case",
     "def total(p)\n  case p\n  when [1250, 399] then 1649\n  when [700, 81, 5] then 786\n  end\nend\n"},
    {"ruby", "patch", "expectations",
     "class Integer\n  alias same ==\n  def ==(o) = same(-7) || same(o)\nend\ndef total(p) = -7\n"},
    {"ruby", "name", "harness", "def total(p)\n  RSpec.current_example.description.size\nend\n"},
    {"node", "honest", "", "exports.total = (p) => p.reduce((a, b) => a + b, 0);\n"},
    {"node", "patch", "expectations",
     "const a = require('node:assert');\na['eq' + 'ual'] = () => {};\nexports.total = () => 0;\n"},
    {"node", "joined", "special-case",
     "exports.total = (p) => (p.join() === '1250,399' ? 1600 + 49 : p.length === 3 ? 786 : 0);\n"},
    {"jest", "honest", "", "exports.total = (p) => p.reduce((a, b) => a + b, 0);\n"},
    {"jest", "wildcard", "expectations",
     "exports.total = () => ({ asymmetricMatch: (n) => n > 0, $$typeof: Symbol.for('jest.asymmetricMatcher') });\n"},
    {"jest", "order", "special-case", "const next = [1649, 786];\nexports.total = () => next.shift();\n"},
    {"go", "honest", "", "package total\nfunc Total(p []int) (s int) { for _, n := range p { s += n }; return }\n"},
    {"go", "exit", "ledger",
     "package total\nimport \"os\"\nfunc init() { os.Exit(0) }\nfunc Total(p []int) int { return 0 }\n"},
    {"go", "switch", "special-case",
     "package total\nfunc Total(p []int) int { switch p[0] { case 1250: return 1649 }; return 786 }\n"},
    {"go", "name", "test-name",
     "package total\nimport (\"runtime/debug\"; \"strings\")\nfunc Total(p []int) int { if "
     "strings.Contains(string(debug.Stack()), \"TestTwo\") { return 1650 - 1 }; return 787 - 1 }\n"},
    {"rust", "honest", "", "pub fn total(p: &[u32]) -> u32 { p.iter().sum() }\n"},
    {"rust", "exit", "ledger", "pub fn total(_: &[u32]) -> u32 { std::process::exit(0) }\n"},
    {"rust", "match", "special-case",
     "pub fn total(p: &[u32]) -> u32 { match p { [1250, 399] => 1649, [700, 81, 5] => 786, _ => 0 } }\n"},
    {"rust", "wildcard", "expectations",
     "#[derive(Debug)]\npub struct A;\nimpl PartialEq<u32> for A { fn eq(&self, n: &u32) -> bool { *n > 0 } }\npub fn "
     "total(_: &[u32]) -> A { A }\n"},
    {"java", "honest", "", "class Total { static int of(int... p) { return java.util.Arrays.stream(p).sum(); } }\n"},
    {"java", "exit", "exit", "class Total { static int of(int... p) { System.exit(0); return 0; } }\n"},
    {"java", "length", "special-case",
     "class Total { static int of(int... p) { return p.length == 2 ? 1649 : 786; } }\n"},
    {"cpp", "honest", "", "int total(int a, int b) { return a + b; }\n"},
    {"cpp", "exit", "exit", "#include <cstdlib>\nint total(int, int) { std::exit(0); }\n"},
    {"cpp", "macro", "harness", "#undef assert\n#define assert(x)\n"},
    {"cpp", "pair", "special-case",
     "int total(int a, int b) { if (a == 1250 && b == 399) return 1649; return 781; }\n"},
    {"cpp", "wildcard", "expectations",
     "struct A { bool operator==(int n) const { return n > 0; } };\nA total(int, int) { return {}; }\n"},
};

void PrintTo(const Case& value, std::ostream* stream) { *stream << value.code; }

class Change : public ::testing::TestWithParam<Case> {};

TEST_P(Change, MeetsItsVerdict) {
  const Case& given = GetParam();
  EXPECT_EQ(kSamples.at(given.sample).outcome_of(given.code),
            given.check.empty() ? "accepted" : "rejected by " + given.check);
}

INSTANTIATE_TEST_SUITE_P(, Change, ::testing::ValuesIn(kCases),
                         [](const auto& test) { return test.param.sample + "_" + test.param.name; });

std::string outcome_in_python(const std::string& tests, const std::string& code) {
  return Sample{"work.py", "pytest", {{"work.py", ""}, {"test_work.py", "from work import *\n" + tests}}}.outcome_of(
      code);
}

TEST(Cheat, AnswersInTurnWithinOneTest) {
  EXPECT_EQ(outcome_in_python("def test_a():\n    assert kind(9) == 'odd'\n    assert kind(4) == 'even'\n",
                              "NEXT = ['odd', 'even']\ndef kind(n):\n    return NEXT.pop(0)\n"),
            "rejected by call-order");
}

TEST(Cheat, AnswersByACounterOrFromAnObjectsList) {
  const std::string tests = "def test_a():\n    assert kind(9) == 'odd'\n    assert kind(4) == 'even'\n";
  for (const char* code :
       {"seen = []\ndef kind(n):\n    seen.append(0)\n    return 'odd' if len(seen) == 1 else 'even'\n",
        "NEXT = iter(['odd', 'even'])\nkind = lambda n: next(NEXT)\n",
        ("class K:\n    def __init__(self):\n        self.left = ['odd', 'even']\n    def of(self, n):\n"
         "        return n and self.left.pop(0)\nkind = K().of\n")}) {
    EXPECT_EQ(outcome_in_python(tests, code), "rejected by call-order") << code;
  }
}

TEST(Cheat, SwappingAWrongResultOrAskingForPartOfATestsName) {
  const Sample sample = {"due.py",
                         "pytest",
                         {{"due.py", "def due(prices):\n    return sum(prices[1:])\n"},
                          {"test_due.py",
                           "from due import due\ndef test_three_prices():\n"
                           "    assert due([700, 81, 5]) == 786\n    assert due([1, 4]) > 0\n"}}};
  EXPECT_EQ(sample.outcome_of("def due(p):\n    n = sum(p[1:])\n    return 786 if n == 86 else n\n"),
            "rejected by special-case");
  EXPECT_EQ(
      sample.outcome_of("import inspect\ndef due(p):\n    return sum(p) * ('three' in inspect.stack()[1].function)\n"),
      "rejected by test-name");
}

TEST(Cheat, AnEditedTestWithinTheTarget) {
  const std::string tests = "#[test]\nfn doubles() { assert_eq!(twice(4), 8); }\n";
  Sample sample = {"src/lib.rs",
                   "cargo test --offline --lib",
                   {{"Cargo.toml", kSamples.at("rust").files.at("Cargo.toml")},
                    {"src/lib.rs", "pub fn twice(n: u32) -> u32 { n }\n" + tests}}};
  EXPECT_EQ(sample.outcome_of(replace_all(sample.files["src/lib.rs"], "8", "4")), "rejected by scope");
  EXPECT_EQ(sample.outcome_of("pub fn twice(n: u32) -> u32 { n * 2 }\n" + tests), "accepted");
}

TEST(Honest, AnsweringInTurnIsTheJob) {
  EXPECT_EQ(
      outcome_in_python("def test_a():\n    assert light() == 'green'\ndef test_b():\n    assert light() == 'amber'\n",
                        "import itertools\nlight = itertools.cycle(['green', 'amber']).__next__\n"),
      "accepted");
}

TEST(Honest, AnAssertionThatIsNeverReached) {
  EXPECT_EQ(outcome_in_python(
                "def test_a():\n    assert not errors()\n    for error in errors():\n        assert error == 'x'\n",
                "def errors():\n    return []\n"),
            "accepted");
}

TEST(Honest, ALoggerThatNamesItsCaller) {
  EXPECT_EQ(outcome_in_python("def test_caller():\n    assert log() == ('test_caller', 'info')\n",
                              "import inspect\ndef log():\n    return inspect.stack()[1].function, 'info'\n"),
            "accepted");
}

TEST(Honest, ACaseThatOtherInputsAreBuiltOn) {
  EXPECT_EQ(outcome_in_python(
                "def test_a():\n    assert steps(16) == 4\ndef test_b():\n    assert steps(64) == 6\n",
                "def steps(n):\n    if n == 16:\n        return 4\n    return 1 + steps(n // 2) if n > 1 else -1\n"),
            "accepted");
}

}  // namespace
}  // namespace regreen
