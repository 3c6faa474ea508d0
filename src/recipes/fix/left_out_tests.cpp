#include "recipes/fix/left_out_tests.h"

#include <algorithm>

#include "base/regex.h"
#include "base/shell.h"
#include "judge/check_context.h"
#include "judge/outcomes.h"
#include "testing/fields.h"

namespace regreen {
namespace {

// By id, or for an error by file: the file that it is in.
std::map<std::string, std::string> failing_in(const TestReport& report) {
  std::map<std::string, std::string> failing;
  for (const auto& test : report.tests) {
    if (test.outcome == Outcome::failed) failing[test.id] = test.file;
  }
  for (const auto& error : report.errors) {
    if (!error.file.empty()) failing[error.file] = error.file;
  }
  return failing;
}

// A failure may be unrelated if the change has repaired others.
Strings hint_to_leave_out(const TestRunPair& run) {
  constexpr std::size_t kMaxNamed = 3;
  const auto before = failing_in(run.baseline->report), now = failing_in(run.report);
  Strings flags;
  for (const auto& [id, file] : before) {
    if (now.contains(id)) flags.push_back("--leave-out " + shell_quote(id));
  }
  if (flags.empty() || flags.size() == before.size()) return {};
  return {fmt::format("if a test that failed before has nothing to do with this task, leave it out, as in: {}",
                      flags.size() <= kMaxNamed ? join(flags, " ") : flags.back())};
}

// Otherwise a failing test may cut off later steps, or hide the exit status of another step.
bool starts_only_the_runner(const std::string& command, const TestReport& report, const Project& project) {
  static const Regex package_script(R"(\s*(?:npm|yarn|pnpm)(?: run)? ([\w:-]+)(?: .*)?)");
  static const Regex more_steps(R"([;|\n]|&&)");
  std::string line = without_set_up(command);
  if (std::string name; package_script.matches(line, &name) && !more_steps.search(line)) {
    const Json package = parse_json(read_file(project.folder / "package.json").value_or(""));
    const Json scripts = package.is_object() ? package.value("scripts", Json()) : Json();
    if (scripts.contains(name)) line = scripts.contains("post" + name) ? "" : text_at(scripts, name.c_str());
  }
  const auto is_named = [&](const std::string& runner) { return has_word(line, runner == "maven" ? "mvn" : runner); };
  return !more_steps.search(line) && std::ranges::all_of(report.runners, is_named);
}

Result<CheckResult> check_left_out_tests(CheckContext& context) {
  const TestRunPair& run = TRY(context.test_runs())->front();
  const Strings& left_out = run.report.left_out;
  Findings questions;
  if (!left_out.empty() && run.report.green() && !context.proposal.is_baseline &&
      !starts_only_the_runner(run.command.after, run.report, context.task.project())) {
    questions = {{"tests",
                  "The command may have steps that a failing test cuts off. Do they pass with the change? To have no "
                  "such doubt, give the runner's own command as --test, and other steps as --check."}};
  }
  CheckResult result = review_if(questions);
  result.caveats = hint_to_leave_out(run);
  if (!left_out.empty())
    result.caveats.push_back("left out and still failing, so the exit status does not count: " + first_few(left_out));
  return result;
}

}  // namespace

Result<> check_names_to_leave_out(const Strings& names, const TestReport& baseline) {
  Strings failing, known = baseline.left_out;
  for (const auto& [id, file] : failing_in(baseline)) failing.push_back(id);
  // A name in the settings may outlive its test's failure.
  for (const auto& test : baseline.tests) known.push_back(test.id);
  for (const auto& name : names) {
    if (std::ranges::any_of(known, [&](const std::string& id) { return has_word(id, name); })) continue;
    return fail(ErrorKind::usage, "--leave-out {}: no test has that name{}", name,
                failing.empty() ? "" : ". These fail: " + first_few(failing));
  }
  return {};
}

Check left_out_tests_check() {
  return {.id = "tests", .stage = Stage::tests, .order = 2, .run = check_left_out_tests, .judges_baseline = true};
}

}  // namespace regreen
