#include <sys/resource.h>

#include "testing/runner_project.h"

namespace regreen {
namespace {

class InEachWorkspace : public ::testing::TestWithParam<Isolation> {};

TEST_P(InEachWorkspace, OneCommandMayStartSeveralRunners) {
  RunnerProject bench({{"my café/test_a.py", "def test_a(): assert False, __file__\n"},
                       {"web/a.test.js", "require('node:test')('b', () => {});\n"},
                       {"spec/a_spec.rb", "RSpec.describe('c') { it('d') {} }\n"},
                       {"all.sh", "(cd 'my café' && pytest); (cd web && node --test); rspec\n"}},
                      GetParam());
  const TestReport report = bench.run("sh all.sh");
  EXPECT_THAT(report.runners, ElementsAre("pytest", "node", "rspec"));
  EXPECT_THAT(entries(report),
              ElementsAre("failed my café/test_a.py::test_a", "passed web/a.test.js::b", "passed spec/a_spec.rb::c d"));
  EXPECT_THAT(test_named(report, "test_a").message, HasSubstr("AssertionError: my café/test_a.py"));
  EXPECT_TRUE(report.exit.ok());
  EXPECT_FALSE(report.green());

  const TestReport alone = bench.run_alone("sh -e all.sh", test_named(report, "b"));
  EXPECT_THAT(alone.runners, ElementsAre("node"));
  EXPECT_TRUE(alone.green());
}

TEST_P(InEachWorkspace, AFreshReportIsFound) {
  RunnerProject bench({{"a.txt", ""}}, GetParam());
  EXPECT_THAT(entries(bench.run(R"(echo '<testsuite><testcase name="a"/></testsuite>' >junit.xml)")),
              ElementsAre("passed a"));
}

INSTANTIATE_TEST_SUITE_P(, InEachWorkspace, ::testing::Values(Isolation::overlay, Isolation::copy, Isolation::in_place),
                         [](const auto& each) { return replace_all(name_of(each.param), "-", "_"); });

TEST(RunTests, WhatOneRunDoesToTheProbesIsGoneInTheNext) {
  RunnerProject bench({{"test_a.py", "def test_a(): assert False\n"}});
  for (const std::string harm : {"for f in python/*.py; do echo >$f; done", "echo 'exit()' >python/pytest.py",
                                 "chmod 0 python", "rm -r python && ln -s /nowhere python"}) {
    EXPECT_TRUE(bench.run("cd \"$REGREEN_REPORTS/..\" && " + harm).exit.ok()) << harm;
    EXPECT_THAT(entries(bench.run("pytest")), ElementsAre("failed test_a.py::test_a")) << harm;
  }
}

TEST(RunTests, AnUnknownRunnerGoesByItsExitStatus) {
  RunnerProject bench(
      {{"check.sh", "echo 'invalid option: -x'; echo 'tool.py: error: unrecognized arguments'; no-such-helper\n"}});
  EXPECT_TRUE(bench.run("cat").green());
  const TestReport report = bench.run("sh check.sh");
  EXPECT_THAT(report.runners, IsEmpty());
  EXPECT_FALSE(report.green());
  EXPECT_EQ(report.cannot_run, "");
}

TEST(RunTests, AFailingExitAfterAGreenReportIsAnError) {
  const TestReport report =
      RunnerProject({{"test_a.py", "def test_a(): pass\n"}}).run("pytest && echo coverage too low && exit 2");
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("exited with 2"), HasSubstr("coverage too low")));
}

TEST(RunTests, SaysWhyACommandCannotRun) {
  RunnerProject bench(
      {{"package.json", R"({"scripts": {"unit": "no-such-jest"}})"}, {"Makefile", "all:\n\tno-such-tool\n"}});
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {"no-such-runner tests", "no-such-runner"},
           {"./absent.sh", "absent.sh"},
           {"cd absent && pytest", "absent"},
           {"python3 -S -m pytest", "No module named pytest"},
           {"pytest --nonsense", "--nonsense"},
           {"pytest absent.py", "absent.py"},
           {"rspec --nonsense", "--nonsense"},
           {"node --test absent.js", "absent.js"},
           {"node --test --nonsense", "--nonsense"},
           {"npm test", "Missing script"},
           {"npm run unit", "no-such-jest"},
           {"make", "no-such-tool"},
           {"make test", "No rule"},
           {"go test ./...", "main module"},
           {"cargo test", "Cargo.toml"},
       }) {
    const TestReport report = bench.run(command);
    EXPECT_THAT(report.cannot_run, HasSubstr(cause)) << command << "\n" << report.exit.output;
  }
}

TEST(RunTests, AnOddReportIsAnErrorAndNoMore) {
  const TestReport report =
      RunnerProject({{"odd.txt", R"({"event":"start","runner":7}
{"event":"end","key":[],"title":null,"seconds":"soon","outcome":"passed"}
[1, 2
{"event":"finish"}
)"}})
          .run(R"(for kind in events go cargo ctest; do cp odd.txt "$REGREEN_REPORTS/0.$kind"; done)");
  EXPECT_THAT(errors_of(report), HasSubstr("before its report was complete"));
}

TEST(RunTests, MemoryStaysBoundedUnderAFlood) {
  RunnerProject bench(
      {{"test_a.py", "import os\ndef test_a():\n    for _ in range(1000): os.write(1, b'x' * 1_000_000)\n"},
       {"report.sh", R"(printf '<testsuite><testcase name="a"><failure>'; head -c 100000000 /dev/zero | tr '\0' x
echo 'the assertion</failure></testcase></testsuite>')"}});
  const auto peak_megabytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
  };
  const auto at_rest = peak_megabytes();
  EXPECT_TRUE(bench.run("pytest -s").green());
  EXPECT_THAT(test_named(bench.run("sh report.sh >junit.xml"), "a").message, testing::EndsWith("the assertion"));
  EXPECT_LT(peak_megabytes() - at_rest, 35);
}

TEST(UsualTestCommand, FollowsFromTheProjectsFiles) {
  const std::string scripted = R"({"scripts": {"test": "jest"}})";
  for (const auto& [files, command] : std::vector<std::pair<FileTexts, std::optional<std::string>>>{
           {{{"README", ""}}, std::nullopt},
           {{{"package.json", R"({"scripts": {"test": "echo no test specified"}})"}}, std::nullopt},
           {{{"test_a.py", ""}}, "python3 -m pytest"},
           {{{"tests/unit/test_a.py", ""}, {".venv/bin/python", ""}}, ".venv/bin/python -m pytest"},
           {{{"spec/models/a_spec.rb", ""}, {"Gemfile", ""}, {"package.json", scripted}}, "bundle exec rspec"},
           {{{"test/a_test.rb", ""}, {"Rakefile", ""}}, "rake test"},
           {{{"package.json", scripted}, {"yarn.lock", ""}}, "yarn test"},
           {{{"package.json", R"({"devDependencies": {"vitest": "3"}})"}}, "npx vitest run"},
           {{{"package.json", R"({"devDependencies": {"mocha": "11"}})"}, {"test/a.js", ""}}, "npx mocha"},
           {{{"package.json", R"({"devDependencies": {"tape": "5"}})"}, {"test/a.js", ""}}, "npx tape 'test/**/*.js'"},
           {{{"a.test.js", ""}}, "node --test"},
           {{{"go.mod", ""}}, "go test ./..."},
           {{{"Cargo.toml", ""}}, "cargo test"},
           {{{"pom.xml", ""}}, "mvn test"},
           {{{"Makefile", "test:\n"}}, "make test"},
       }) {
    EXPECT_EQ(must(usual_test_command(Sandbox(files).root())), command) << files.begin()->first;
  }
}

TEST(UsualCommand, NamesAManifestThatCannotBeRead) {
  const Sandbox sandbox({{"package.json", "{}"}, {"Makefile", "test:\n"}});
  fs::resize_file(sandbox.root() / "package.json", 17 << 20);
  EXPECT_THAT(error_of(usual_test_command(sandbox.root())).message, HasSubstr("package.json is over the limit"));
}

}  // namespace
}  // namespace regreen
