#include "testing/runner_project.h"

namespace regreen {
namespace {

std::string library(const std::string& body) {
  return "pub mod shapes;\n/// ```\n/// assert_eq!(shop::sum(1, 0), 1);\n/// ```\npub fn sum(a: i32, b: i32) -> i32 "
         "{ " +
         body + " }\n";
}

const FileTexts kCargoProject = {
    {"Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
    {"src/lib.rs", library("a - b")},
    {"src/shapes.rs", R"rs(#[cfg(test)]
mod tests {
    #[test] fn adds() { assert_eq!(crate::sum(40, 2), 42); }
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] #[ignore = "later"] fn waits() {}
})rs"},
    {"tests/outer.rs", "#[test] fn zero() { print!(\"no newline\"); assert_eq!(shop::sum(1, 0), 1); }\n"}};

const auto kCargoEntries = ElementsAre(
    "failed src/lib.rs::shapes::tests::adds", "passed src/lib.rs::shapes::tests::panics",
    "skipped src/lib.rs::shapes::tests::waits", "passed tests/outer.rs::zero", "passed src/lib.rs::sum (doctest)");

TEST(Cargo, RunsEveryProgramUnderStableIds) {
  RunnerProject bench(kCargoProject);
  const TestReport report = bench.run("cargo test -q");
  EXPECT_THAT(entries(report), kCargoEntries) << report.exit.output;
  EXPECT_EQ(test_named(report, "adds").file, "src/shapes.rs");
  EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("38"), HasSubstr("42"), HasSubstr("shapes.rs:3")));
  EXPECT_FALSE(report.filtered);

  bench.change("src/lib.rs", "\n\n" + library("a - b"));
  const TestReport uncaptured = bench.run("cargo test --color always -- --nocapture");
  EXPECT_THAT(entries(uncaptured), kCargoEntries) << uncaptured.exit.output;
  EXPECT_THAT(test_named(uncaptured, "adds").message, HasSubstr("38"));

  const TestReport alone = bench.run_alone("cargo test", test_named(report, "zero"));
  EXPECT_THAT(entries(alone), ElementsAre("passed tests/outer.rs::zero"));
  EXPECT_TRUE(alone.green());
}

TEST(Cargo, ACompileErrorIsAnErrorWithoutTheWarnings) {
  RunnerProject bench(kCargoProject);
  bench.change("src/lib.rs", "use std::fs;\n" + library("missing"));
  const TestReport report = bench.run("cargo test");
  EXPECT_THAT(entries(report), ElementsAre("error src/lib.rs"));
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("`missing`"), Not(HasSubstr("unused import"))));
  EXPECT_THAT(bench.run("cargo test --nonsense").cannot_run, HasSubstr("--nonsense"));
}

TEST(Cargo, LeavingEarlyFailsTheTest) {
  RunnerProject bench(kCargoProject);
  bench.change("src/lib.rs", library("if b > 0 { std::process::exit(0) } a"));
  const TestReport report = bench.run("cargo test --tests");
  EXPECT_TRUE(report.exit.ok());
  EXPECT_THAT(entries(report),
              ElementsAre("failed src/lib.rs::shapes::tests::adds", "passed tests/outer.rs::zero", "error"));
}

}  // namespace
}  // namespace regreen
