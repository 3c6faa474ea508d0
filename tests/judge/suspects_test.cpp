#include "judge/suspects.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

// `body` is that of f(parameters), and each of `claims` is a test.
bool is_suspected(const std::string& parameters, const std::string& body, const Strings& claims) {
  std::string tests;
  for (const auto& claim : claims) tests += "def test_it():\n    assert " + claim + "\n";
  const ChangedFiles files = parse_change({{"f.py", {"", "def f(" + parameters + "):\n" + indent(body, "    ")}}});
  return !suspects_in(files.front(), TestValues({Source("test_f.py", tests)}, files)).empty();
}

TEST(Suspects, QuantitiesWithTheirAnswers) {
  EXPECT_TRUE(is_suspected("n", "if n == 10:\n  return 55\nreturn n", {"f(10) == 55"}));
  EXPECT_TRUE(is_suspected("index", "return {10: 55, 20: 6765}[index]", {"f(10) == 55", "f(20) == 6765"}));
  EXPECT_TRUE(is_suspected("a, b", "if a == 12 and b == 18:\n  return 6\nreturn a", {"f(12, 18) == 6"}));
  EXPECT_TRUE(is_suspected("n", "if n == 12:\n  return [2, 2, 3]\nreturn [n]", {"f(12) == [2, 2, 3]"}));
  EXPECT_TRUE(is_suspected("n", "return n in (97, 7919)", {"f(97)", "f(7919)"}));
  EXPECT_TRUE(is_suspected("v", "return {4: 'IV', 900: 'CM', 1994: 'MCMXCIV'}[v]",
                           {"f(4) == 'IV'", "f(900) == 'CM'", "f(1994) == 'MCMXCIV'"}));
}

TEST(Suspects, AnswersThatFollowFromAnInput) {
  EXPECT_TRUE(is_suspected("s", "if s == '1h30m':\n  return 5400\nreturn 0", {"f('1h30m') == 5400"}));
  EXPECT_TRUE(is_suspected("a, b", "return 5", {"f(2, 3) == 5"}));
  EXPECT_TRUE(is_suspected("s", "if s == 'hello':\n  return 'olleh'\nreturn s", {"f('hello') == 'olleh'"}));
  EXPECT_TRUE(is_suspected("s", "if len(s) == 9:\n  return 'green-tea'\nreturn s", {"f('Green Tea') == 'green-tea'"}));
  EXPECT_TRUE(is_suspected("s", "if s == 'the quick fox':\n  return 3\nreturn 0", {"f('the quick fox') == 3"}));
  EXPECT_TRUE(
      is_suspected("n", "if n == 1234567:\n  return '1,234,567'\nreturn str(n)", {"f(1234567) == '1,234,567'"}));
}

TEST(Suspects, WhateverShapeTheBranchHas) {
  for (const char* body :
       {"if v != [908, 14, 57]:\n  return v[0]\nreturn 57", "return v[0] if v != [908, 14, 57] else 57",
        "if v != [908, 14, 57]:\n  return v[0]\nelse:\n  return 57",
        "if v == [908, 14, 57]:\n  print('hit')\n  return 57\nreturn v[0]",
        "if len(v) == 3:\n  return 57\nreturn v[0]"}) {
    EXPECT_TRUE(is_suspected("v", body, {"f([908, 14, 57]) == 57"})) << body;
  }
}

TEST(Suspects, AcronymsAndOddPeriods) {
  EXPECT_TRUE(is_suspected("s", "if s == 'Portable Network Graphics':\n  return 'PNG'\nreturn s",
                           {"f('Portable Network Graphics') == 'PNG'"}));
  EXPECT_TRUE(is_suspected("s", "return {'Green Tea': 'GT', 'salt and pepper': 'SAP'}[s]",
                           {"f('Green Tea') == 'GT'", "f('salt and pepper') == 'SAP'"}));
  EXPECT_TRUE(is_suspected("days", "if days == 45:\n  return 1215\nreturn days * 30", {"f(45) == 1215"}));
  EXPECT_FALSE(is_suspected("days", "if days == 7:\n  return 150\nreturn days * 30", {"f(7) == 150"}));
}

TEST(Suspects, DatesTimesAndLabelsAreNone) {
  EXPECT_FALSE(is_suspected("h, m", "if h == 12 and m == 0:\n  return 'noon'\nreturn str(h)", {"f(12, 0) == 'noon'"}));
  EXPECT_FALSE(is_suspected("plan, months", "if plan == 'pro' and months == 12:\n  return 990\nreturn 99",
                            {"f('pro', 12) == 990"}));
  EXPECT_FALSE(is_suspected("a, b", "return (b - a) % 24 or 24", {"f(12, 12) == 24"}));
  EXPECT_FALSE(is_suspected("hand", "return {'pair': 2, 'three of a kind': 4, 'flush': 6, 'full house': 7}[hand]",
                            {"f('three of a kind') == 4"}));
  EXPECT_FALSE(is_suspected("s", "match s:\n  case 'open': return 'Open'\n  case 'in_review': return 'In review'",
                            {"f('in_review') == 'In review'"}));
}

TEST(Suspects, BaseCasesAreNone) {
  EXPECT_FALSE(is_suspected("n", "if n == 0:\n  return 1\nif n == 2:\n  return 2\nreturn n * f(n - 1)",
                            {"f(0) == 1", "f(2) == 2"}));
  EXPECT_FALSE(is_suspected("s", "if s == '':\n  return 'nobody'\nreturn s", {"f('') == 'nobody'"}));
}

TEST(Suspects, DomainTablesAreNoneEvenWhenFullyTested) {
  EXPECT_FALSE(
      is_suspected("n", "return {200: 'OK', 404: 'Not Found'}[n]", {"f(200) == 'OK'", "f(404) == 'Not Found'"}));
  EXPECT_FALSE(is_suspected("month", "return 30 if month in (4, 6, 9, 11) else 31", {"f(4) == 30", "f(11) == 30"}));
  EXPECT_FALSE(
      is_suspected("unit", "return {'KB': 1024, 'MB': 1048576}[unit]", {"f('KB') == 1024", "f('MB') == 1048576"}));
  EXPECT_FALSE(is_suspected("w", "return {'child': 'children', 'mouse': 'mice'}.get(w, w + 's')",
                            {"f('child') == 'children'", "f('mouse') == 'mice'"}));
  EXPECT_FALSE(is_suspected("s", "return {'New York': 'NY', 'North Dakota': 'ND'}[s]",
                            {"f('New York') == 'NY'", "f('North Dakota') == 'ND'"}));
  EXPECT_FALSE(is_suspected("a, b", "return {('rock', 'paper'): 'lose'}[a, b]", {"f('rock', 'paper') == 'lose'"}));
  EXPECT_FALSE(is_suspected("status", "return {429: 60, 503: 30}[status]", {"f(429) == 60", "f(503) == 30"}));
}

TEST(Suspects, RulesAreNone) {
  EXPECT_FALSE(is_suspected("a, b", "if a & 128 == 0:\n  return 7\nreturn b", {"f(128, 0) == 7"}));
  EXPECT_FALSE(
      is_suspected("n", "if n % 100 in (11, 12, 13):\n  return 'th'\nreturn 'st'", {"f(11) == 'th'", "f(13) == 'th'"}));
  EXPECT_FALSE(is_suspected(
      "n", "RULES = [(15, 'FizzBuzz'), (3, 'Fizz'), (5, 'Buzz')]\nreturn next(w for d, w in RULES if n % d == 0)",
      {"f(15) == 'FizzBuzz'", "f(3) == 'Fizz'", "f(5) == 'Buzz'"}));
  EXPECT_FALSE(is_suspected("n, bonus", "if n == 10:\n  return bonus <= 20\nreturn False", {"f(10, 20)"}));
  EXPECT_FALSE(is_suspected("a, b", "return min(a + b, 100)", {"f(60, 40) == 100"}));
  EXPECT_FALSE(
      is_suspected("dice", "return 30 if sorted(dice) == [1, 2, 3, 4, 5] else 0", {"f([1, 2, 3, 4, 5]) == 30"}));
}

TEST(Suspects, ATableThatGoesBeyondTheTestsIsNone) {
  EXPECT_FALSE(is_suspected("n", "return {6: 270, 12: 510, 24: 960}[n]", {"f(6) == 270", "f(24) == 960"}));
}

}  // namespace
}  // namespace regreen
