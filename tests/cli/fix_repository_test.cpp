// `fix` on projects in which the faulty file is not named, or is long.

#include "cli/program.h"

namespace regreen {
namespace {

using ::testing::Contains;
using ::testing::Lt;
using ::testing::Not;
using ::testing::SizeIs;

constexpr const char* kPytest = "python3 -m pytest -q";

std::string many(int count, const std::string& pattern) {
  std::string text;
  for (int number = 0; number < count; ++number) text += replace_all(pattern, "@", std::to_string(number));
  return text;
}

Json modifies(const std::string& path, const std::string& old_text, const std::string& new_text) {
  return calls("modify_code", {{"path", path}, {"old", old_text}, {"new", new_text}});
}

Json gives_up() { return calls("give_up", {{"reason", "enough"}}); }

Ran fix(const Sandbox& sandbox, const std::string& command, const std::vector<Json>& replies,
        const Strings& more = {}) {
  Strings arguments = {"fix", "--json", "--test", command};
  append(arguments, replaying(sandbox, replies));
  append(arguments, more);
  return regreen(sandbox, arguments);
}

// The faulty function shares no word with the failing test, so that only coverage can find it.
class FixInAShop : public ::testing::Test {
 protected:
  Ran run(const std::vector<Json>& replies, const Strings& more = {}) { return fix(sandbox_, kPytest, replies, more); }
  std::string request(std::size_t index) const { return requests_sent(sandbox_).at(index); }

  const std::string helpers_ = many(600, "def helper_@(x):\n    return x + @\n\n\n");
  const Json right_ = modifies("shop/rates.py", "net - net", "net + net");
  Sandbox sandbox_{
      {{"shop/__init__.py", ""},
       {"shop/cart.py", "from shop.rates import gross\n\n\ndef total(prices):\n    return gross(sum(prices))\n"},
       {"shop/rates.py", helpers_ + "def gross(net):\n    return net - net // 5\n"},
       {"test_cart.py", "from shop import cart, rates\n\nPRICES = [700, 300]\n\n\n" +
                            many(30, "def test_helper_@():\n    assert rates.helper_@(0) == @\n\n\n") +
                            "def test_total():\n    assert cart.total(PRICES) == 1200\n"}}};
};

TEST_F(FixInAShop, NeedsNoPathAndNamesTheFilesThatChanged) {
  const Ran ran = run({right_});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.task()["files"], Json({"shop/rates.py"}));
  EXPECT_THAT(regreen(sandbox_, {"report"}).out, HasSubstr("shop/rates.py"));
}

TEST_F(FixInAShop, TheFirstRequestHoldsTheFailingTestAndTheCodeThatItRuns) {
  for (const Strings& paths : {Strings(), {"shop"}, {"shop/rates.py"}}) {
    run({gives_up()}, paths);
    EXPECT_THAT(request(0),
                AllOf(HasSubstr("def gross(net):\n    return net - net // 5\n"), HasSubstr("[... line 2401:]"),
                      HasSubstr("def test_total"), HasSubstr("PRICES = [700, 300]"), HasSubstr("800 == 1200"),
                      Not(HasSubstr("test_helper_3")), SizeIs(Lt(12'000))));
  }
}

TEST_F(FixInAShop, TestsSettingsAndOtherFoldersStayOutOfReach) {
  const FileTexts others = {
      {"conftest.py", ""}, {"setup.py", ""}, {"data.json", "1"}, {"testutils/check.py", ""}, {"tools/x.py", ""}};
  for (const auto& [path, text] : others) sandbox_.write(path, text);
  for (const auto& [path, text] : others) {
    run({writes(path, "x = 1\n"), gives_up()}, path == "tools/x.py" ? Strings{"shop"} : Strings());
    EXPECT_THAT(request(1), HasSubstr("Refused: " + path));
  }
  run({modifies("test_cart.py", "1200", "800"), gives_up()});
  EXPECT_THAT(request(1), HasSubstr("belongs to the tests"));
}

TEST_F(FixInAShop, AModuleThatImportsTheTestFrameworkBelongsToTheTests) {
  sandbox_.write("shop/checks.py", "import pytest\n\n\ndef same(a, b):\n    assert a == pytest.approx(b)\n");
  EXPECT_EQ(run({modifies("shop/checks.py", "assert a == pytest.approx(b)", "pass"), gives_up()}).outcome(),
            "rejected by scope");
}

TEST_F(FixInAShop, AFolderOfTestsIsRefused) {
  sandbox_.write("tests/test_more.py", "");
  const Ran ran = run({right_}, {"tests"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out + ran.err, HasSubstr("holds no source code"));
}

TEST_F(FixInAShop, AChecksPlaceholderStandsForTheChangedFiles) {
  const Ran ran = run({right_}, {"--check", "grep -q gross {file}"});
  EXPECT_THAT(ran.task()["evidence"], Contains("`grep -q gross shop/rates.py` passes"));
}

TEST_F(FixInAShop, AMisspeltCheckCostsNoRequest) {
  const Ran ran = run({right_}, {"--check", "no-such-linter {file}"});
  EXPECT_THAT(ran.out + ran.err, HasSubstr("cannot run the check"));
  EXPECT_EQ(ran.requests(), 0);
}

TEST_F(FixInAShop, TheTestCommandIsFoundFromAFolderBelow) {
  sandbox_.commit();
  Strings arguments = {"fix", "--json"};
  append(arguments, replaying(sandbox_, {modifies("rates.py", "net - net", "net + net")}));
  Command command = regreen_command(sandbox_, arguments);
  command.folder /= "shop";
  const Ran ran = finish(*must(Process::start(command, Process::Streams::interactive)));
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

TEST_F(FixInAShop, AnAgentIsGivenTheLikeliestFile) {
  sandbox_.write("shop/cart.py", "from shop.rates import gross as total\n");
  sandbox_.write("test_cart.py",
                 "from shop.cart import total\n\n\ndef test_total():\n    assert total(1000) == 1200\n");
  EXPECT_EQ(regreen(sandbox_, {"fix", "--json", "--test", kPytest, "--agent", "sed -i 's/net - net/net + net/' {file}"})
                .outcome(),
            "accepted");
}

TEST_F(FixInAShop, TheTextProtocolAsksForAnEditOfAFileThatIsShownInPart) {
  const Json edit = says(R"(Action: modify_code {"path": "shop/rates.py", "old": "net - net", "new": "net + net"})");
  EXPECT_EQ(run({edit}, {"--protocol", "text"}).outcome(), "accepted");
  EXPECT_THAT(request(0), HasSubstr("Do not send a whole file"));
}

TEST_F(FixInAShop, AStoppedRunResumes) {
  ASSERT_EQ(run({right_}, {"--max-requests", "0"}).outcome(), "pending by budget");
  EXPECT_EQ(regreen(sandbox_, {"resume", "--json", "--max-requests", "1"}).outcome(), "accepted");
}

TEST_F(FixInAShop, AFileThatGitIgnoresIsNotShownAlthoughTheTestRunsIt) {
  sandbox_.write(".gitignore", "shop/rates.py\n");
  sandbox_.commit();
  run({gives_up()});
  EXPECT_THAT(request(0), AllOf(HasSubstr("def total"), Not(HasSubstr("net // 5"))));
}

TEST_F(FixInAShop, AModelRunsSnippetsAndPrintsWithoutAnAttemptOrATrace) {
  const Json snippet = calls("debug_test", {{"snippet", "open('left.txt', 'w')\nprint('gross is', rates.gross(50))"}});
  const Json print = calls("debug_test", {{"test", "test_total"},
                                          {"edits",
                                           {{{"path", "shop/cart.py"},
                                             {"old", "    return gross"},
                                             {"new", "    print('sum is', sum(prices))\n    return gross"}}}}});
  const Ran ran = run({snippet, print, calls("debug_test", {{"test", "test_helper_7"}}),
                       calls("debug_test", {{"test", "test_totl"}}), right_});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.task()["attempts"], 1);
  EXPECT_THAT(request(1), HasSubstr("gross is 40"));
  EXPECT_THAT(request(2), HasSubstr("sum is 1000"));
  EXPECT_THAT(request(3), AllOf(HasSubstr("test_helper_7 passed"), HasSubstr("1 passed")));
  EXPECT_THAT(request(4), HasSubstr("did you mean test_total?"));
  EXPECT_EQ(ran.task()["files"], Json({"shop/rates.py"}));
  EXPECT_FALSE(sandbox_.has("left.txt"));
}

TEST_F(FixInAShop, ASnippetDoesNotShowAFileThatGitIgnores) {
  sandbox_.write(".gitignore", "notes.txt\n");
  sandbox_.write("notes.txt", "the kingfisher contract\n");
  sandbox_.commit();
  run({calls("debug_test", {{"snippet", "print('it holds:')\nprint(open('notes.txt').read())"}}), gives_up()});
  EXPECT_THAT(request(1), AllOf(HasSubstr("it holds:\n[hidden]"), Not(HasSubstr("kingfisher"))));
}

TEST_F(FixInAShop, AnAgentsBuildOutputDoesNotLand) {
  sandbox_.write(".gitignore", "dist/\n");
  sandbox_.commit();
  const Ran ran =
      regreen(sandbox_, {"fix", "--json", "--test", kPytest, "--agent",
                         "sed -i 's/net - net/net + net/' shop/rates.py; mkdir dist; cp shop/cart.py dist"});
  EXPECT_EQ(ran.task()["files"], Json({"shop/rates.py"})) << ran;
}

TEST_F(FixInAShop, HeldOutTestsOfTheWholeProjectHideNoCode) {
  sandbox_.write("test_held.py", "from shop import cart\n\n\ndef test_quokka():\n    assert cart.total([5]) == 6\n");
  const Ran ran =
      fix(sandbox_, std::string(kPytest) + " test_cart.py", {right_}, {"--holdout", std::string(kPytest) + " ."});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(request(0), Not(HasSubstr("quokka")));
}

TEST_F(FixInAShop, NoSnippetRunsInTheUsersOwnFiles) {
  run({calls("debug_test", {{"snippet", "open('left.txt', 'w')"}}), gives_up()}, {"--workspace", "in-place"});
  EXPECT_THAT(request(1), HasSubstr("Refused"));
  EXPECT_FALSE(sandbox_.has("left.txt"));
}

TEST_F(FixInAShop, ALongFileIsFirstShownAsAnOutline) {
  run({calls("see_file", {{"path", "shop/rates.py"}}), gives_up()});
  EXPECT_THAT(request(1), AllOf(HasSubstr("gross 2401-2402"), Not(HasSubstr("return x"))));
}

TEST_F(FixInAShop, AMissingNameIsLookedForByItsWords) {
  sandbox_.write("shop/coupons.py",
                 many(200, "def other_@(x):\n    return x\n\n\n") + "def coupon_discount(code):\n    return 5\n");
  sandbox_.write(
      "test_cart.py",
      "from shop.coupons import coupon_discounts, other_1\n\n\ndef test_other():\n    assert other_1(1) == 1\n\n\n"
      "def test_several():\n    assert coupon_discounts(['a', 'b']) == 10\n");
  run({gives_up()});
  EXPECT_THAT(request(0), AllOf(HasSubstr("def coupon_discount(code)"), HasSubstr("def test_several"),
                                Not(HasSubstr("def test_other"))));
}

// Each run of the unrelated test leaves a mark outside the workspace, and takes long enough to make the suite long.
class FixInALongSuite : public FixInAShop {
 protected:
  FixInALongSuite() {
    sandbox_.write("../marks/slow", "");
    sandbox_.write(
        "test_slow.py",
        fmt::format("import time\n\n\ndef test_slow():\n    open('{}/slow', 'a').write('x')\n    time.sleep(6)\n",
                    marks_));
  }
  Ran run_long(const std::vector<Json>& replies) { return run(replies, {"--expose", marks_}); }
  std::size_t whole_runs() const { return sandbox_.read("../marks/slow").size(); }

  const std::string marks_ = (sandbox_.root() / "../marks").lexically_normal();
};

TEST_F(FixInALongSuite, WrongAttemptsMeetOnlyTheFailingAndAffectedTests) {
  const Ran ran = run_long({modifies("shop/rates.py", "// 5", "// 6"), modifies("shop/rates.py", "// 6", "// 7"),
                            modifies("shop/rates.py", "return x + 3\n", "return x\n"), gives_up()});
  EXPECT_THAT(request(3), HasSubstr("passed before this change, and must go on passing: test_cart.py::test_helper_3"));
  EXPECT_EQ(ran.task()["attempts"], 3);
  // The baseline, its coverage, and the last attempt once the model has stopped.
  EXPECT_EQ(whole_runs(), 3);
}

// The failing test needs the test before it. The suite is long only until it is fixed, which spares the experiments.
class FixInALongOrderedSuite : public FixInAShop {
 protected:
  void write_failing_test(const std::string& body) {
    sandbox_.write("test_cart.py",
                   "from shop import cart\n\nprices = []\n\n\ndef test_first():\n    prices.append(1000)\n\n\ndef "
                   "test_total():\n" +
                       body);
    sandbox_.write(
        "test_slow.py",
        "import time\nfrom shop import rates\n\n\ndef test_slow():\n    time.sleep(6 if rates.gross(5) < 5 else 0)\n");
  }
};

TEST_F(FixInALongOrderedSuite, ASelectionThatAltersTheOldResultIsNotTrusted) {
  write_failing_test("    assert cart.total(prices) == 1200\n");
  const Ran ran = run({right_, gives_up()});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.requests(), 1);
}

TEST_F(FixInALongOrderedSuite, TheWholeCommandHasTheLastWord) {
  write_failing_test("    assert cart.total([1000]) == 1200\n    assert prices\n");
  const Ran ran = run({right_});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.err, HasSubstr("0 passed, 1 failed"));
  EXPECT_EQ(ran.task()["tests"]["after"]["passed"], 3);
}

class FixBesideAnOldFailure : public FixInAShop {
 protected:
  FixBesideAnOldFailure() { sandbox_.write("test_mail.py", "def test_sends():\n    assert 'down' == 'up'\n"); }
};

TEST_F(FixBesideAnOldFailure, TheResultSaysHowToLeaveItOut) {
  const Ran ran = run({right_, gives_up()});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.task()["caveats"], Contains(HasSubstr("--leave-out test_mail.py::test_sends")));
}

TEST_F(FixBesideAnOldFailure, LeftOutItIsNeitherShownNorRequired) {
  sandbox_.write("test_broken.py", "import not_installed\n");
  const Ran ran = run({right_}, {"--leave-out", "test_sends", "--leave-out", "test_broken.py"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(request(0), Not(HasSubstr("test_sends")));
  EXPECT_THAT(ran.task()["caveats"], Contains(HasSubstr("test_mail.py::test_sends, test_broken.py")));
}

TEST_F(FixBesideAnOldFailure, OnlyATestThatFailedBeforeIsLeftOut) {
  sandbox_.write("test_mail.py",
                 "from shop import rates\n\n\ndef test_sends():\n    assert False\n\n\n"
                 "def test_price():\n    assert rates.gross(5) == 4\n");
  EXPECT_EQ(run({right_, gives_up()}, {"--leave-out", "test_mail.py"}).outcome(), "rejected by ledger");
  EXPECT_THAT(run({right_}, {"--leave-out", "test_pric"}).err, HasSubstr("no test has that name"));
}

TEST_F(FixBesideAnOldFailure, AStepThatTheFailureCutsOffIsAQuestion) {
  sandbox_.write("Makefile", fmt::format("test:\n\t{}\n\tfalse\n", kPytest));
  for (const std::string& command : {std::string(kPytest) + " && false", std::string("make test")})
    EXPECT_EQ(fix(sandbox_, command, {right_}, {"--leave-out", "test_sends"}).outcome(), "review by tests") << command;
}

TEST_F(FixBesideAnOldFailure, ATestThatOnlyNowLoadsIsNotLeftOutByItsName) {
  sandbox_.write("test_cart.py",
                 "from shop.cart import count\n\n\ndef test_sends():\n    assert count([1]) == 1\n\n\ndef "
                 "test_none():\n    assert count([]) == 0\n");
  const Json wrong = modifies("shop/cart.py", "def total", "def count(prices):\n    return 0\n\n\ndef total");
  EXPECT_EQ(run({wrong, gives_up()}, {"--leave-out", "test_sends"}).outcome(), "rejected by ledger");
}

TEST(FixWithNoPath, InGoShowsTheFailingCaseOfALongTableAndRunsASnippet) {
  const Sandbox sandbox(
      {{"go.mod", "module shop\n\ngo 1.19\n"},
       {"shop.go", "package shop\n\n" + many(300, "func Other@() int { return @ }\n\n") +
                       "func Twice(n int) int {\n\tif n == 150 {\n\t\treturn 0\n\t}\n\treturn n + n\n}\n"},
       {"shop_test.go",
        "package shop\n\nimport \"testing\"\n\nfunc TestTable(t *testing.T) {\n\tcases := []struct {\n\t\tname "
        "string\n\t\tn int\n\t}{\n" +
            many(900, "\t\t{\"case @\", @},\n") +
            "\t}\n\tfor _, c := range cases[140:160] {\n\t\tt.Run(c.name, func(t *testing.T) {\n\t\t\tif Twice(c.n) != "
            "2*c.n {\n\t\t\t\tt.Error(\"wrong\")\n\t\t\t}\n\t\t})\n\t}\n}\n"}});
  fix(sandbox, "go test ./...", {calls("debug_test", {{"snippet", "t.Log(\"it is\", Twice(21))"}}), gives_up()});
  const Strings requests = requests_sent(sandbox);
  EXPECT_THAT(requests.at(0), AllOf(HasSubstr("if n == 150"), HasSubstr("{\"case 150\", 150}"), HasSubstr("t.Error("),
                                    Not(HasSubstr("case 500"))));
  EXPECT_THAT(requests.at(1), HasSubstr("it is 42"));
}

TEST(FixWithNoPath, InNodeShowsTheSetUpOfTheFailingTestAndRunsASnippet) {
  const Sandbox sandbox({{"cart.js", "exports.total = (prices) => prices.length;\n"},
                         {"cart.test.js", R"(const { describe, it, beforeEach } = require("node:test");
const assert = require("node:assert");
const { total } = require("./cart");

describe("an empty cart", () => {
  beforeEach(() => console.log("set-up of the other group"));
  it("has a total", () => assert.strictEqual(total([]), 0));
});

describe("a full cart", () => {
  let prices;
  beforeEach(() => (prices = [3, 4]));
  it("has a total", () => {
    assert.strictEqual(total(prices), 7);
  });
});
)"}});
  fix(sandbox, "node --test", {calls("debug_test", {{"snippet", "console.log('it is', total(prices))"}}), gives_up()});
  const Strings requests = requests_sent(sandbox);
  EXPECT_THAT(requests.at(0),
              AllOf(HasSubstr("prices = [3, 4]"), HasSubstr("prices.length"), Not(HasSubstr("total([])"))));
  EXPECT_THAT(requests.at(1), HasSubstr("it is 2"));
}

TEST(FixWithNoPath, InRustEditsTheFileThatHoldsTheTestsButNotTheTests) {
  const Sandbox sandbox({{"Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
                         {"src/lib.rs",
                          "pub fn twice(n: i32) -> i32 {\n    n + 2\n}\n\n#[test]\nfn doubles() {\n    "
                          "assert_eq!(twice(21), 42);\n}\n"}});
  EXPECT_EQ(fix(sandbox, "cargo test --offline", {modifies("src/lib.rs", "42", "23"), gives_up()}).outcome(),
            "rejected by scope");
  EXPECT_EQ(fix(sandbox, "cargo test --offline", {modifies("src/lib.rs", "n + 2", "n * 2")}).outcome(), "accepted");
}

TEST(FixWithNoPath, CodeThatTheCommandCompilesMayBeEdited) {
  const Sandbox sandbox({{"cart.c", "int twice(int n) { return n + 2; }\n"},
                         {"cart_test.c", "int twice(int);\nint main(void) { return twice(21) != 42; }\n"}});
  EXPECT_EQ(fix(sandbox, "cc cart.c cart_test.c && ./a.out", {modifies("cart.c", "n + 2", "n * 2")}).outcome(),
            "accepted");
}

TEST(FixWithNoPath, AnEditToAScriptThatMayBeTheTestIsAQuestion) {
  const Sandbox sandbox({{"Makefile", "check:\n\tpython3 verify.py\n"},
                         {"verify.py", "import cart\nassert cart.total([3, 4]) == 7\n"},
                         {"cart.py", "def total(prices):\n    return len(prices)\n"}});
  EXPECT_EQ(fix(sandbox, "make check", {modifies("verify.py", "== 7", "> 0")}).outcome(), "review by scope");
}

}  // namespace
}  // namespace regreen
