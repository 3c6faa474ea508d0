#pragma once

#include "cli/program.h"

namespace regreen {

// A project with two files of tests for a recipe that changes the runner. Of two shards, each gets one file. The tests
// run none of the project's code, so no time goes into mutants.
struct RunnerChange {
  std::string recipe;
  FileTexts files;
  Strings tests;
  std::string moved_test;
  std::string old_word;  // in each file of tests, until the file has moved
  std::string command;   // the project's own, afterwards
};

inline RunnerChange to_vitest() {
  const std::string test = "test(\"is new\", () => {\n  expect(jest.fn()).not.toHaveBeenCalled();\n});\n";
  return {"jest-to-vitest",
          {{"package.json", R"({"scripts": {"test": "jest"}, "devDependencies": {"jest": "29", "vitest": "3"}})"},
           {"a.test.js", test},
           {"b.test.js", test}},
          {"a.test.js", "b.test.js"},
          "import { expect, test, vi } from \"vitest\";\n" + replace_all(test, "jest", "vi"),
          "jest.fn",
          "NO_COLOR=1 npm test"};
}

inline RunnerChange to_pytest() {
  const std::string test = R"(import unittest
class TestSum(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(sum([1, 2]), 3)
)";
  return {"unittest-to-pytest",
          {{".gitignore", "__pycache__\n.pytest_cache\n"}, {"test_a.py", test}, {"test_d.py", test}},
          {"test_a.py", "test_d.py"},
          "class TestSum:\n    def test_sum(self):\n        assert sum([1, 2]) == 3\n",
          "unittest",
          "python3 -m pytest"};
}

inline std::string name_of_change(const ::testing::TestParamInfo<RunnerChange>& info) {
  return info.param.recipe.substr(info.param.recipe.rfind('-') + 1);
}

}  // namespace regreen
