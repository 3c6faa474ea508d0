#include "testing/runner_project.h"

namespace regreen {
namespace {

using ::testing::UnorderedElementsAreArray;

// scripts/setup installs nextest there unless it is on PATH.
std::string nextest(const std::string& arguments) {
  return fmt::format("PATH=\"$PATH:{}/build/nextest/bin\" cargo nextest {}", source_folder().string(), arguments);
}

FileTexts crate_with(const std::string& library, FileTexts files = {}) {
  files["Cargo.toml"] = "[package]\nname = \"my-shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
  files["src/lib.rs"] = library;
  return files;
}

const FileTexts kCrates = crate_with("mod shapes;\n#[test] fn twin() {}\n",
                                     {{"src/shapes.rs", R"rs(
#[test] fn adds() { println!("        PASS [   0.001s] my-shop fake"); assert_eq!(38, 42); }
#[test] #[should_panic] fn panics() { panic!() }
#[test] #[ignore] fn waits() {}
)rs"},
                                      {"src/main.rs", "fn main() {}\n#[test] fn twin() {}\n"},
                                      {"tests/out-er.rs", "#[test] fn zero() { println!(\"chatter\") }\n"}});

const Strings kCrateEntries = {"failed src/lib.rs::shapes::adds",   "passed src/lib.rs::shapes::panics",
                               "skipped src/lib.rs::shapes::waits", "passed src/lib.rs::twin",
                               "passed src/main.rs::twin",          "passed tests/out-er.rs::zero"};

TEST(Nextest, RunsToTheEndUnderTheIdsOfCargoTest) {
  RunnerProject bench(kCrates);
  EXPECT_THAT(entries(bench.run("cargo test")), UnorderedElementsAreArray(kCrateEntries));
  for (const char* arguments : {"run", "r -j1 --fail-fast --status-level none --failure-output=never --color always",
                                "--profile default run --max-fail 1 --no-capture"}) {
    const TestReport report = bench.run(nextest(arguments));
    EXPECT_THAT(entries(report), UnorderedElementsAreArray(kCrateEntries)) << report.exit.output;
    EXPECT_THAT(report.runners, ElementsAre("nextest"));
    EXPECT_FALSE(report.filtered);
    EXPECT_EQ(test_named(report, "adds").file, "src/shapes.rs");
    EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("left: 38"), HasSubstr("src/shapes.rs:2")));
    EXPECT_THAT(report.exit.output, AllOf(HasSubstr("left: 38"), Not(HasSubstr("chatter"))));
  }
}

TEST(Nextest, MarksFiltersAndRunsOneTestAlone) {
  RunnerProject bench(kCrates);
  const TestReport report = bench.run(nextest("run -E 'test(zero) | test(panics)'"));
  EXPECT_THAT(entries(report), UnorderedElementsAre("passed tests/out-er.rs::zero", "passed src/lib.rs::shapes::panics",
                                                    "skipped src/lib.rs::shapes::waits"));
  EXPECT_TRUE(report.filtered);
  for (const char* arguments : {"run", "run shapes --partition count:1/1", "run -E 'all()' -- --exact"}) {
    const TestReport alone = bench.run_alone(nextest(arguments), test_named(report, "panics"));
    EXPECT_THAT(entries(alone), ElementsAre("passed src/lib.rs::shapes::panics"));
    EXPECT_TRUE(alone.green()) << alone.exit.output;
  }
}

TEST(Nextest, TellsACompileErrorFromAWrongCommand) {
  RunnerProject bench(crate_with("use std::fs;\npub fn f() { missing }\n"));
  const TestReport report = bench.run(nextest("run"));
  EXPECT_THAT(entries(report), ElementsAre("error src/lib.rs"));
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("`missing`"), Not(HasSubstr("unused import"))));
  bench.change("src/lib.rs", "");
  EXPECT_THAT(bench.run(nextest("run --nonsense")).cannot_run, HasSubstr("--nonsense"));
  EXPECT_THAT(bench.run(nextest("run -P nonsense")).cannot_run, HasSubstr("nonsense"));
}

TEST(Nextest, AnAbortAnExitAndAHangNameTheirTests) {
  RunnerProject bench(crate_with(R"rs(
#[test] fn aborts() { std::process::abort() }
#[test] fn exits() { std::process::exit(0) }
#[test] fn hangs() { loop { std::thread::park() } }
#[test] fn waits_its_turn() {}
)rs",
                                 {{".config/nextest.toml", "[profile.default]\nslow-timeout = '1s'\n"}}));
  ASSERT_TRUE(bench.run(nextest("run --no-run")).exit.ok());
  const TestReport report = bench.run_until_silent(nextest("run -j1"));
  EXPECT_THAT(entries(report),
              ElementsAre("failed src/lib.rs::aborts", "failed src/lib.rs::exits", "failed src/lib.rs::hangs", "error"))
      << report.exit.output;
  EXPECT_THAT(test_named(report, "aborts").message, HasSubstr("SIGABRT"));
  EXPECT_THAT(test_named(report, "hangs").message, HasSubstr("still running"));
}

TEST(Nextest, KeepsTheUsersProfile) {
  RunnerProject bench(crate_with(R"rs(
#[test] fn flaky() { assert!(std::fs::create_dir("tried").is_err()) }
#[test] fn broken() { panic!() }
#[test] fn hangs() { loop { std::thread::park() } }
#[test] fn left_out() {}
)rs",
                                 {{".config/nextest.toml", R"([profile.ci]
retries = 1
default-filter = 'not test(left_out)'
junit.path = "junit.xml"
[[profile.ci.overrides]]
filter = 'test(hangs)'
slow-timeout = { period = "1s", terminate-after = 1 }
)"}}));
  const TestReport report = bench.run(nextest("run --profile ci"));
  EXPECT_THAT(entries(report),
              UnorderedElementsAre("passed src/lib.rs::flaky", "failed src/lib.rs::broken", "failed src/lib.rs::hangs"))
      << report.exit.output;
  EXPECT_TRUE(report.filtered);
  EXPECT_THAT(bench.read("target/nextest/ci/junit.xml").value_or(""), HasSubstr("flaky"));
}

TEST(Nextest, KeepsTheUsersTargetRunner) {
  RunnerProject bench(crate_with("#[test] fn wrapped() { std::env::var(\"WRAPPED\").unwrap(); }\n",
                                 {{".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'env WRAPPED=1'\n"}}));
  const TestReport report = bench.run(nextest("run"));
  EXPECT_THAT(entries(report), ElementsAre("passed src/lib.rs::wrapped")) << report.exit.output;
}

}  // namespace
}  // namespace regreen
