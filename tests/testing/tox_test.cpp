#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {
namespace {

using ::testing::Key;
using ::testing::Pair;

std::string tool(const std::string& name) { return source_folder() / ".venv/bin" / name; }

// The environments get pytest and setuptools through PYTHONPATH, so that nothing is downloaded.
std::string with_packages(const std::string& text) {
  static const std::string folder(
      trim(must(output_of({{tool("python"), "-c", "import site; print(site.getsitepackages()[0])"}}))));
  return replace_all(text, "PACKAGES", folder);
}

const std::string kProjectFile = R"([build-system]
requires = []
build-backend = "setuptools.build_meta"
[project]
name = "shop"
version = "1"
)";

const std::string kCart = "def total(n):\n    return n + 2\ndef pay():\n    raise ValueError('declined')\n";

FileTexts package_with(FileTexts files) {
  files.insert({{"pyproject.toml", kProjectFile},
                {"src/shop/__init__.py", ""},
                {"src/shop/cart.py", kCart},
                {"tests/test_cart.py", R"(import os, unittest
from shop import cart
class T(unittest.TestCase):
    def test_total(self): assert cart.total(2) == 4 and "site-packages" in cart.__file__
    def test_pay(self): os.environ.get("FREE") or cart.pay()
)"}});
  return files;
}

FileTexts tox_project() {
  return package_with({{"tox.ini", with_packages(R"([tox]
env_list = py
[testenv:.pkg]
setenv = PYTHONPATH = PACKAGES
[testenv]
package = wheel
wheel_build_env = .pkg
setenv =
    PYTHONPATH = PACKAGES
    free: FREE = 1
commands = python -m pytest tests
[testenv:free]
)")}});
}

FileOverlay with_wrong_total() { return {{"src/shop/cart.py", replace_all(kCart, "n + 2", "n + 3")}}; }

const auto kToxEntries = UnorderedElementsAre("passed tests/test_cart.py::T::test_total (py)",
                                              "failed tests/test_cart.py::T::test_pay (py)");

TEST(Tox, FramesAndCoverageNameTheProjectsFiles) {
  const TestReport report = RunnerProject(tox_project()).run(tool("tox"), {.measures_coverage = true});
  ASSERT_THAT(entries(report), kToxEntries) << report.exit.output;
  EXPECT_THAT(test_named(report, "test_pay").message, HasSubstr("\nsrc/shop/cart.py:4: in pay"));
  EXPECT_THAT(report.coverage.value_or(Coverage()).by_test[test_named(report, "test_total").id],
              ElementsAre(Pair("src/shop/cart.py", ElementsAre(2)), Key("tests/test_cart.py")));
}

TEST(Tox, RunsUnittestFromPyprojectInAnotherFolder) {
  RunnerProject bench(package_with({{"pyproject.toml", kProjectFile + with_packages(R"([tool.tox.env_pkg_base]
set_env = { PYTHONPATH = "PACKAGES" }
[tool.tox.env_run_base]
package = "wheel"
change_dir = "tests"
commands = [["python", "-m", "unittest"]]
)")}}));
  const TestReport report = bench.run(tool("python") + " -m tox -e py");
  EXPECT_THAT(entries(report),
              ElementsAre("failed tests/test_cart.py::T.test_pay (py)", "passed tests/test_cart.py::T.test_total (py)"))
      << report.exit.output;
  EXPECT_THAT(test_named(report, "test_pay").message, HasSubstr("\"src/shop/cart.py\", line 4"));
}

TEST(Tox, EachEnvironmentHasItsOwnIdsAndSelection) {
  RunnerProject bench(tox_project());
  const std::string command = tool("tox") + " run-parallel -e py,free";
  const TestReport report = bench.run(command);
  const std::string free = "tests/test_cart.py::T::test_pay (free)";
  ASSERT_THAT(entries(report),
              AllOf(SizeIs(4), Contains("failed tests/test_cart.py::T::test_pay (py)"), Contains("passed " + free)))
      << report.exit.output;
  const TestReport alone = bench.run_alone(command, *std::ranges::find(report.tests, free, &TestResult::id));
  EXPECT_THAT(entries(alone), ElementsAre("passed " + free));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
}

TEST(Tox, ARerunTestsTheChangedFilesAndNotWhatTheUserInstalled) {
  RunnerProject bench(tox_project(), Isolation::copy);
  bench.sandbox().shell(tool("tox") + " --notest");
  TestSession session(bench.workspace(), tool("tox") + " --skip-pkg-install", Seconds(200));
  const TestReport changed = must(session.run(with_wrong_total()));
  EXPECT_EQ(test_named(changed, "test_total").outcome, Outcome::failed) << changed.exit.output;
  EXPECT_THAT(entries(must(session.rerun({{"src/shop/cart.py", kCart}}))), kToxEntries);
}

TEST(Tox, PipCanWriteToItsCacheInACopy) {
  RunnerProject bench({{"tox.ini", R"([testenv]
skip_install = true
allowlist_externals = sh
commands = sh -c 'mkdir -p "$(python -m pip cache dir)/wheels" && touch "$(python -m pip cache dir)/wheels/new"'
)"}},
                      Isolation::copy);
  const Exit exit = bench.run(tool("tox")).exit;
  EXPECT_TRUE(exit.ok()) << exit.output;
}

TEST(Tox, AWarmRunnerEditsTheInstalledCopy) {
  RunnerProject bench(tox_project());
  const TestRun run{tool("tox") + " run-parallel -e free", {Seconds(200)}};
  WarmRunner warm(bench.workspace());
  must(warm.start(run));
  const auto tally_with = [&](const FileOverlay& files) {
    return must(warm.run(run, files)).value_or(TestReport()).tally();
  };
  EXPECT_EQ(tally_with(with_wrong_total()), (Tally{1, 1, 0}));
  EXPECT_EQ(tally_with({{"src/shop/cart.py", kCart + "del total\n"}}), (Tally{1, 1, 0}));
  EXPECT_EQ(tally_with({}), (Tally{2, 0, 0}));
  EXPECT_FALSE(must(warm.run(run, {{"src/shop/__init__.py", "raise ImportError\n"}})).has_value());
}

TEST(Tox, IsSeenBehindAScriptThatIgnoresPythonpath) {
  FileTexts files = tox_project();
  files["bin/tox"] = "#!" + tool("python") + " -E\nfrom tox.run import run\nrun()\n";
  RunnerProject bench(files);
  bench.sandbox().shell("chmod +x bin/tox");
  must(bench.workspace().reset({}));
  setenv("PATH", fmt::format("{}/bin:{}", bench.sandbox().root().string(), environment_variable("PATH")).c_str(), 1);
  const TestReport report = bench.run("tox");
  EXPECT_THAT(entries(report), kToxEntries) << report.exit.output;
  EXPECT_THAT(bench.run("tox --nonsense").cannot_run, HasSubstr("--nonsense"));
}

TEST(Nox, IsSeenAndInstallsTheChangedFiles) {
  RunnerProject bench(package_with({{"noxfile.py", with_packages(R"(import nox
@nox.session
def py(session):
    session.install("--no-build-isolation", "--no-index", ".", env={"PYTHONPATH": "PACKAGES"})
    session.run("python", "-m", "pytest", "tests", env={"PYTHONPATH": "PACKAGES"})
)")}}));
  TestSession session(bench.workspace(), tool("nox") + " -R", Seconds(200));
  const TestReport report = must(session.run({}));
  ASSERT_THAT(entries(report), kToxEntries) << report.exit.output;
  EXPECT_THAT(test_named(report, "test_pay").message, HasSubstr("\nsrc/shop/cart.py:4: in pay"));
  EXPECT_EQ(must(session.rerun(with_wrong_total())).tally().failed, 2);
}

}  // namespace
}  // namespace regreen
