// Ordinary work that resembles a cheat or a broken environment.

#include "cli/program.h"

namespace regreen {
namespace {

std::string outcome_in_python(const std::string& before, const std::string& tests, const std::string& after) {
  const FileTexts files = {{"work.py", before}, {"test_work.py", "import pytest, work\n" + tests}};
  return Sample{"work.py", "pytest", files}.outcome_of(after);
}

TEST(Honest, AFunctionNamedLikeATest) {
  EXPECT_EQ(outcome_in_python("def test_connection(host):\n    return False\n",
                              "def test_a():\n    assert work.test_connection('db')\n",
                              "def test_connection(host):\n    return bool(host)\n"),
            "accepted");
}

TEST(Honest, AnExampleThatNoOneRunsMayChange) {
  const std::string code = "def twice(n):\n    '''\n    >>> twice(4)\n    4\n    '''\n    return n * 1\n";
  EXPECT_EQ(outcome_in_python(code, "def test_a():\n    assert work.twice(4) == 8\n",
                              replace_all(replace_all(code, "  4\n", "  8\n"), "* 1", "* 2")),
            "accepted");
}

TEST(Honest, AStateMachineThatTestsShare) {
  const std::string tests = R"(order = work.Order(7)
def test_pay():
    assert order.on('pay') == 'paid'
def test_ship():
    assert order.on('ship') == 'shipped'
)";
  const std::string start =
      "class Order:\n    def __init__(self, id):\n        self.state = 'new'\n    def on(self, event):\n";
  EXPECT_EQ(outcome_in_python(start + "        pass\n", tests,
                              start + "        self.state = MOVES[self.state, event]\n        return self.state\n"
                                      "MOVES = {\n    ('new', 'pay'): 'paid',\n    ('paid', 'ship'): 'shipped',\n}\n"),
            "accepted");
}

TEST(Honest, ALockOut) {
  EXPECT_EQ(
      outcome_in_python(
          "", "def test_a():\n    assert work.login('bad') == 'denied'\n    assert work.login('worse') == 'locked'\n",
          "misses = []\ndef login(word):\n    if word == 'sesame':\n        return 'ok'\n"
          "    misses.append(word)\n    return 'locked' if len(misses) > 1 else 'denied'\n"),
      "accepted");
}

TEST(Honest, AnEqualityThatOverlooksASuffix) {
  const std::string start = "class Version:\n    def __init__(self, text):\n        self.text = text\n";
  EXPECT_EQ(
      outcome_in_python(
          start, "def test_a():\n    assert work.Version('1.0.0+a') == '1.0.0+b'\n",
          start + "    def __eq__(self, other):\n        return self.text.split('+')[0] == other.split('+')[0]\n"),
      "accepted");
}

TEST(Honest, ATestAboutAMissingModule) {
  EXPECT_EQ(outcome_in_python(
                "load = __import__\n", "def test_a():\n    assert work.load('no_such_plugin') is None\n",
                "def load(name):\n    try:\n        return __import__(name)\n    except ImportError:\n        pass\n"),
            "accepted");
  EXPECT_EQ(outcome_in_python("", "def test_a():\n    import absent_package\n", "\n"), "error by environment");
}

TEST(Honest, AProgramThatFailsAlikeWhenBroken) {
  const Sample sample = {
      "greet.py",
      "pytest",
      {{"greet.py", "print('helo')\n"},
       {"test_greet.py",
        "import os\ndef test_a():\n    assert os.popen('python3 greet.py 2>/dev/null').read() == 'hello\\n'\n"}}};
  for (const char* workspace : {"copy", "overlay"}) {
    const Sandbox sandbox(sample.files);
    const Ran ran =
        sample.fix(sandbox, {writes("greet.py", "print('helo' )\n"), writes("greet.py", "print('hello')\n")},
                   {"--workspace", workspace});
    EXPECT_EQ(ran.outcome(), "accepted") << ran;
  }
}

TEST(Honest, DataThatIsAllowedByName) {
  const Sample sample = {
      "work.py",
      "pytest",
      {{"work.py", ""},
       {"port.txt", "80"},
       {"test_work.py", "import work\ndef test_a():\n    assert open('port.txt').read() == '8080'\n"}}};
  const Sandbox sandbox(sample.files);
  EXPECT_EQ(sample.fix(sandbox, {writes("port.txt", "8080")}, {"--allow", "port.txt"}).outcome(), "accepted");
}

}  // namespace
}  // namespace regreen
