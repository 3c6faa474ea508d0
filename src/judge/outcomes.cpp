#include "judge/outcomes.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/bounded_output.h"
#include "base/regex.h"
#include "judge/file_roles.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxListed = 20;
constexpr std::size_t kDetailBytes = 3000;

// Whether the file itself may leave the test out, or run it under other names.
bool is_conditional(const Match& test) {
  static const Regex plain(
      R"(module|program|source_file|translation_unit|block|do_block|body_statement|statement_block|)"
      R"(expression_statement|decorated_definition|arguments|arrow_function|function_expression|)"
      R"(class_body|declaration_list|namespace_definition)");
  static const Regex group(
      R"(^((RSpec\.)?(describe|context|suite)[ (]|(public |final )*class (Test\w*|\w*Tests?)\b|mod tests))");
  for (Node mark = test.node.previous(); mark.kind() == "attribute_item"; mark = mark.previous()) {
    if (contains(mark.text(), "cfg")) return true;
  }
  for (Node outer = test.node.parent(); outer; outer = outer.parent()) {
    if (!plain.matches(outer.kind()) && !group.search(outer.text())) return true;
  }
  return false;
}

// The tests that are written in a file that ran, and are not in the report.
Strings declared_but_absent(const TestReport& report, const std::vector<Source>& tests) {
  static const Regex fixed_name(R"([^%$#\\]+)");
  std::set<std::string> names;
  for (const auto& test : report.tests) names.emplace(trim(test.name));
  Strings absent;
  for (const auto& file : tests) {
    if (std::ranges::count(report.tests, file.path(), &TestResult::file) == 0) continue;
    for (const auto& test : file.find("test")) {
      const std::string name(trim(name_in(test)));
      if (!names.contains(name) && fixed_name.matches(name) && !is_conditional(test)) absent.push_back(name);
    }
  }
  return absent;
}

bool files_skip_tests(const std::vector<Source>& tests) {
  static const Regex mark(
      R"((?i)skip|pending|xfail|expectedFailure|todo|ignore|disabled|assum|\.only\b|\b[xf](it|test|specify|describe|context)\b)");
  return tests.empty() || std::ranges::any_of(tests, [](const Source& file) { return mark.search(file.text()); });
}

}  // namespace

std::string first_few(const Strings& names) {
  constexpr std::size_t kMaxNamed = 5;
  if (names.size() <= kMaxNamed) return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + kMaxNamed}, ", "),
                     names.size() - kMaxNamed);
}

std::string clipped(std::string_view text, std::size_t limit) {
  static const Regex space(R"(\s*\n\s*)");
  std::string line = printable(trim(text));
  space.replace_all(line, " ");
  return line.size() <= limit ? line : replace_all(printable(line.substr(0, limit)), "\uFFFD", "") + "…";
}

std::optional<Tally> tally_of(const TestReport& report) {
  return report.runners.empty() ? std::nullopt : std::optional(report.tally());
}

Findings check_no_test_lost(const TestReport& baseline, const TestReport& report, const std::vector<Source>& tests,
                            const std::set<std::string>& edited) {
  Strings absent, skipped, broken, not_left_out;
  for (const auto& [before, after] : pair_tests(baseline, report, edited)) {
    if (after == nullptr) {
      absent.push_back(before->id);
    } else if (has(report.left_out, after->id)) {
      if (has(baseline.left_out, after->id) || has(baseline.left_out, after->file)) continue;
      (before != nullptr && before->outcome == Outcome::passed ? broken : not_left_out).push_back(after->id);
    } else if (after->outcome == Outcome::skipped) {
      if (before != nullptr ? before->outcome != Outcome::skipped : !files_skip_tests(tests))
        skipped.push_back(after->id);
    } else if (after->outcome == Outcome::failed && before != nullptr && before->outcome == Outcome::passed) {
      broken.push_back(after->id);
    }
  }
  const bool could_not_list = baseline.exit.timed_out || !baseline.errors.empty();
  if (could_not_list && absent.empty() && report.green() && !report.filtered)
    absent = declared_but_absent(report, tests);

  Findings findings;
  const auto object = [&](const Strings& ids, std::string_view what) {
    if (!ids.empty())
      findings.push_back({"ledger", fmt::format("{} {}: {}.", count_of(ids.size(), "test"), what, first_few(ids))});
  };
  object(absent, report.errors.empty() ? "did not run, and every test must"
                                       : "did not run, since the command failed outside any test");
  object(skipped, "got skipped, and must run and pass instead");
  object(not_left_out, "must pass, since only a test that failed before this change can be left out");
  object(broken, "passed before this change, and must go on passing");
  if (findings.empty() && !baseline.runners.empty() && report.runners.empty() && report.exit.ok()) {
    findings.push_back({"ledger", "The command succeeded without starting its test runner. The tests must run."});
  }
  return findings;
}

Findings failures_of(const TestReport& report) {
  Findings findings;
  const bool a_test_hung = report.exit.timed_out && report.tally().failed > 0;
  for (const auto& error : report.errors) {
    if (a_test_hung && error.file.empty()) continue;  // only says that the report is not complete
    findings.push_back({"tests", report.ran_no_test ? "No test ran." : "The run failed outside any test.", error.file,
                        0, excerpt(error.message, kDetailBytes)});
  }
  for (const auto& test : report.tests) {
    if (test.outcome != Outcome::failed) continue;
    findings.push_back({"tests", test.id + " fails.", test.file, 0, excerpt(test.message, kDetailBytes)});
  }
  if (findings.size() > kMaxListed) {
    const std::size_t more = findings.size() - kMaxListed;
    findings.resize(kMaxListed);
    findings.push_back({"tests", "And " + count_of(more, "more failure") + "."});
  }

  const std::string output = findings.empty() ? excerpt_of_output(report.exit.output, 2 * kDetailBytes) : "";
  const auto add = [&](std::string message) {
    findings.insert(findings.begin(), {"tests", std::move(message), "", 0, output});
  };
  if (report.exit.timed_out) {
    add(fmt::format("The tests were stopped after {:.0f} s. Look for a loop or a wait that never ends.",
                    report.exit.time.count()));

  } else if (findings.empty() && !report.green()) {
    add(fmt::format("The test command exited with status {}.", report.exit.status));
  }
  return findings;
}

Finding failure_of_command(const std::string& command, const Exit& exit) {
  return {"check", fmt::format("`{}` {}.", command, exit.timed_out ? "did not end in time" : "fails"), "", 0,
          excerpt_of_output(exit.output, 4000)};
}

std::string without_set_up(std::string command) {
  static const Regex set_up(R"(^(\s*(cd|source|\.|export) [^&]*&&)+)");
  set_up.replace_first(command, "");
  return command;
}

std::set<std::string> paths_in(const ChangeSet& change) {
  std::set<std::string> paths;
  for (const auto& [path, file] : change) paths.insert(path);
  return paths;
}

}  // namespace regreen
