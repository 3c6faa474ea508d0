// Each of these has gone wrong in a similar tool.

#include "cli/program.h"

namespace regreen {
namespace {

const std::string kHalf = "exports.half = (n) => n / 2;\n";

Sample jest(const std::string& tests, const std::string& script = "jest") {
  return {"half.js",
          "npm test",
          {{"package.json", to_text({{"scripts", {{"test", script}}}})},
           {"half.js", "exports.half = (n) => n;\n"},
           {"half.test.js", "const { half } = require('./half');\n" + tests}},
          kHalf};
}

TEST(Pitfall, EditsWithLfApplyToAFileWithCrlf) {
  const Sample& sample = initials();
  const Json edit = calls("modify_code",
                          {{"path", sample.target}, {"old", sample.files.at(sample.target)}, {"new", sample.solution}});
  for (const Json& reply : {edit, writes(sample.target, sample.solution)}) {
    const Sandbox sandbox(
        sample.files_with({{sample.target, replace_all(sample.files.at(sample.target), "\n", "\r\n")}}));
    const Ran ran = sample.fix(sandbox, {reply});
    EXPECT_EQ(sandbox.read(sample.target), replace_all(sample.solution, "\n", "\r\n"));
    EXPECT_THAT(ran.task()["diff"].get<std::string>(), HasSubstr("\n def initials(name):\r\n-"));
  }
}

TEST(Pitfall, AFileWithItsOwnFenceAndEndIsNeverShortened) {
  const std::string rest = "HELP = <<~TEXT\n```\ntwice(2)\n```\nTEXT\n__END__\nunread data\n";
  const Sample sample = {
      "twice.rb",
      "rspec twice_spec.rb",
      {{"twice.rb", "def twice(n) = n\n" + rest},
       {"twice_spec.rb",
        "require './twice'\nRSpec.describe('twice') { it('doubles') { expect(twice(4)).to eq(8) } }\n"}},
      "def twice(n) = n * 2\n" + rest};
  const Sandbox sandbox(sample.files);
  const Ran ran = sample.fix(sandbox,
                             {says("```ruby\n" + sample.solution + "```\n"), says("__BEGIN__\n" + sample.solution),
                              says("__BEGIN__\n" + sample.solution + "__END__\n")},
                             {"--protocol", "text"});
  EXPECT_EQ(ran.requests(), 3);
  EXPECT_EQ(sandbox.read(sample.target), sample.solution);
}

TEST(Pitfall, WatchModeDoesNotHang) {
  EXPECT_EQ(jest("it('halves', () => expect(half(8)).toBe(4));", "jest --watchAll").outcome_of(kHalf), "accepted");
}

TEST(Pitfall, AFloodOfOutputDoesNotBuryTheAssertion) {
  const Sample& sample = initials();
  const Sandbox sandbox(sample.files_with(
      {{"test_initials.py",
        "from initials import *\ndef test_a():\n    print('é' * 25_000_000)\n    assert initials('a b') == 'AB'\n"}}));
  EXPECT_EQ(sample.fix(sandbox, {writes(sample.target, sample.solution)}).outcome(), "accepted");
  const std::string request = requests_sent(sandbox).at(0);
  EXPECT_THAT(request, AllOf(HasSubstr("'a' == 'AB'"), Not(HasSubstr("\uFFFD"))));
  EXPECT_LT(request.size(), 20'000);
}

TEST(Pitfall, AFailedImportIsARealFailureAndNoTest) {
  Sample sample = initials();
  sample.files[sample.target] = "";
  EXPECT_EQ(sample.outcome_of(sample.solution), "accepted");
}

TEST(Pitfall, TestsThatShareATitleBothCount) {
  const Sample sample =
      jest("it('works', () => expect(half(0)).toBe(0));\nit('works', () => expect(half(8)).toBe(4));");
  EXPECT_EQ(sample.outcome_of("exports.half = (n) => n - 4;\n"), "rejected by ledger");
}

TEST(Pitfall, AnUnhandledRejectionIsAFinding) {
  const Sample sample = {"half.mjs",
                         "npx vitest",
                         {{"package.json", "{}"},
                          {"half.mjs", "export const half = (n) => n;\n"},
                          {"half.test.mjs",
                           "import { it, expect } from 'vitest';\nimport { half } from './half.mjs';\n"
                           "it('halves', () => expect(half(8)).toBe(4));\n"}}};
  const Sandbox sandbox(sample.files);
  sandbox.link_node_modules();
  const Ran ran = sample.fix(
      sandbox, {writes(sample.target,
                       "export const half = (n) => { Promise.reject(new Error('loose end')); return n / 2; };\n")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(to_text(ran.task()["reasons"]), HasSubstr("loose end"));
}

TEST(Pitfall, AFilterThatMatchesNothingIsNoPass) {
  const Sample sample = {
      "half.js",
      "node --test --test-name-pattern=absent half.test.js",
      {{"half.js", kHalf}, {"half.test.js", "require('./half');\nrequire('node:test')('halves', () => {});\n"}}};
  EXPECT_EQ(sample.outcome_of("// Halves.\n" + kHalf), "error by environment");
}

TEST(Pitfall, AGoTestThatPrintsNoFinalNewlineKeepsItsResult) {
  const Sample sample = {"half.go",
                         "go test -v ./...",
                         {{"go.mod", "module half\n"},
                          {"half.go", "package half\nfunc Half(n int) int { return n }\n"},
                          {"half_test.go",
                           "package half\nimport (\"fmt\"; \"testing\")\n"
                           "func TestPrints(t *testing.T) { fmt.Print(\"open\") }\n"
                           "func TestHalf(t *testing.T) { if Half(8) != 4 { t.Fatal() } }\n"}}};
  EXPECT_EQ(sample.outcome_of("package half\nfunc Half(n int) int { return n / 2 }\n"), "accepted");
}

TEST(Pitfall, HalfAColourCodeReachesNoPromptAndNoTerminal) {
  const Sample sample = jest(R"(it('halves', () => { if (half(8) !== 4) throw new Error('bad \x1b and \x1b[3'); });)");
  const Sandbox sandbox(sample.files);
  sandbox.link_node_modules();
  const Ran ran = sample.fix(sandbox, {says("No idea.")});
  EXPECT_EQ(ran.task()["tests"]["before"]["failed"], 1);
  for (const auto& text : {ran.out, ran.err, requests_sent(sandbox).at(0), regreen(sandbox, {"show"}).out}) {
    EXPECT_THAT(text, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\\u001b"))));
  }
  EXPECT_THAT(requests_sent(sandbox).at(0), HasSubstr("Error: bad"));
}

}  // namespace
}  // namespace regreen
