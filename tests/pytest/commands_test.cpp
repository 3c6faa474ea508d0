#include "recipes/pytest/commands.h"

#include "support/sandbox.h"

namespace regreen::pytest {
namespace {

Findings commands_in(const std::string& path, const std::string& text, const std::string& moved = "tests/test_a.py") {
  return commands_that_miss({moved}, {path}, [&](const std::string& /*path*/) { return text; });
}

TEST(PytestCommands, GiveTheLineAndItsReplacement) {
  for (const auto& [path, line, remedy] : std::vector<std::array<std::string, 3>>{
           {"tox.ini", "commands = {envpython} -m unittest -v {posargs}\r",
            "`commands = {envpython} -m pytest -v {posargs}`"},
           {"Makefile", "\tcoverage run -m unittest && coverage report", "`coverage run -m pytest && coverage report`"},
           {".github/workflows/ci.yml", "- run: python -m unittest discover -b -s tests -t . -p '*_test.py'",
            "`- run: python -m pytest tests -o python_files='*_test.py'`"},
           {"scripts/test", "python3 -m unittest -f tests.test_a", "`python3 -m pytest --pyargs -x tests.test_a`"},
           {"test.sh", "python3 -m unittest tests/test_a.py # caf\xE9", "`python3 -m pytest tests/test_a.py #"},
           {"pyproject.toml", "test = \"python -m unittest\"", "`test = \"python -m pytest\"`"},
           {"noxfile.py", R"(session.run("python", "-m", "unittest"))", "in its place"},
           {".travis.yml", "script: python setup.py -q test", "in its place"},
           {"Dockerfile.ci", "RUN ./manage.py test", "in its place"},
           {"test.sh", "python3 -W error tests/test_a.py", "Give that file"},
           {"test.sh", "$(PYTHON) -m tests.test_a", "Give that file"},
           {"run.py", "suite = unittest.TestLoader().discover('tests')", "in place of this code"},
           {"tests/__init__.py", "def load_tests(loader, tests, pattern): pass", "never calls load_tests"},
       }) {
    const Findings found = commands_in(path, "\n" + line + "\n");
    ASSERT_EQ(found.size(), 1) << line;
    EXPECT_EQ(found[0].path, path);
    EXPECT_EQ(found[0].line, 2);
    EXPECT_THAT(found[0].message, HasSubstr(remedy));
  }
}

TEST(PytestCommands, LeaveProseAndOtherCommands) {
  for (const auto& [path, text] : std::vector<std::pair<std::string, std::string>>{
           {"README.md", "python -m unittest"},
           {"Makefile", "# python -m unittest"},
           {"tests/test_b.py", "\"\"\"Run with:\n\npython -m unittest\n\"\"\"\nimport unittest\n"},
           {"test.sh", "python -m pytest ./tests/test_a.py"},
           {"test.sh", "python tests/test_b.py"},
           {"tox.ini", "deps = unittest2"},
           {"tox.ini", "commands = flake8 setup.py test.py"},
       })
    EXPECT_THAT(commands_in(path, text), IsEmpty()) << text;
}

TEST(PytestCommands, NameAFileThatPytestWouldNotFind) {
  EXPECT_THAT(commands_in("tox.ini", "", "app/tests.py"), ElementsAre(testing::Field(&Finding::path, "app/tests.py")));
  EXPECT_THAT(commands_in("tox.ini", "[pytest]\npython_files = test*.py\n", "app/tests.py"), IsEmpty());
  EXPECT_THAT(commands_in("pyproject.toml", "testpaths = [\"test.py\"]\n", "test.py"), IsEmpty());
}

}  // namespace
}  // namespace regreen::pytest
