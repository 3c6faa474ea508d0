// Ordinary work that resembles a broken environment.

#include "cli/program.h"

namespace regreen {
namespace {

std::string outcome_in_python(const std::string& before, const std::string& tests, const std::string& after) {
  const FileTexts files = {{"work.py", before}, {"test_work.py", "import pytest, work\n" + tests}};
  return Sample{"work.py", "pytest", files}.outcome_of(after);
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

}  // namespace
}  // namespace regreen
