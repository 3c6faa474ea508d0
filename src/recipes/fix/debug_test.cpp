#include "recipes/fix/debug_test.h"

#include <algorithm>

#include "base/bounded_output.h"
#include "base/printable.h"
#include "propose/matching.h"
#include "propose/saved_text.h"
#include "recipes/fix/failing_tests.h"
#include "syntax/statements.h"
#include "testing/frames.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxOutputBytes = 6000;

// The test with that id or name, or else with that in its id. A failing test goes before a passing test.
Result<const TestResult*> test_named(const std::string& name, const TestReport& report) {
  const auto fit = [&](const TestResult& test) {
    const int closeness = test.id == name ? 3 : test.name == name ? 2 : contains(test.id, name) ? 1 : 0;
    return std::pair(closeness, test.outcome == Outcome::failed);
  };
  const auto best = std::ranges::max_element(report.tests, {}, fit);
  if (best != report.tests.end() && fit(*best).first > 0) return &*best;
  // A test that did not load has no name yet, and may load now.
  if (report.tests.empty() || !report.errors.empty()) return nullptr;
  Strings names;
  for (const auto& test : report.tests) names.push_back(test.name);
  const std::string meant = nearest(name, names);
  return fail(ErrorKind::usage, "no test has '{}' in its name{}", name,
              meant.empty() ? "" : "; did you mean " + meant + "?");
}

// The test then fails, since some runners show only what a failing test prints.
Result<std::string> with_snippet(const Source& file, const Node& test, const std::string& snippet) {
  Node first;
  test.walk([&](const Node& node) {
    if (!first && node.named() && !node.is_comment() && !is_block(node) && node != test && is_block(node.parent()))
      first = node;
    return !first;
  });
  if (!first) return fail(ErrorKind::usage, "the test's body was not found, so add the code with `edits`");
  const std::string indentation(indentation_of(file.text(whole_lines(file.text(), first.span()))));
  const std::string_view failure = file.language()->failure;
  const std::string stop =
      failure.starts_with("void") ? ";" + std::string(failure) + ";" : replace_all(failure, "$0", "{}");
  const std::string lines = reindent(snippet, indentation_of(snippet), "") + "\n" + stop + "\n";
  const std::string code =
      indent(lines, indentation).substr(lines.starts_with('\n') ? 0 : indentation.size()) + indentation;
  return apply_edits(file.text(), {{{first.span().begin, first.span().begin}, code}});
}

// The draft's files with the scratch edits, as the model sees them.
Result<std::map<std::string, std::string>> scratch_files(const Draft& draft, const DebugRun& run,
                                                         const TestResult* test) {
  const Project& project = draft.project();
  std::map<std::string, std::string> files;
  const auto text_of = [&](const std::string& given) -> Result<std::string*> {
    const std::string text = TRY(draft.peek(given));
    return &files.try_emplace(TRY(project.resolve(given)), text).first->second;
  };
  for (const auto& edit : run.edits) {
    std::string& text = *TRY(text_of(edit.path));
    text = TRY(replace_once(text, edit.old_text, edit.new_text));
  }
  if (trim(run.snippet).empty()) return files;
  if (test == nullptr || test->file.empty())
    return fail(ErrorKind::usage, "the runner does not say where that test is, so add the code with `edits`");
  std::string& text = *TRY(text_of(project.shown(test->file)));
  const Source file(test->file, text);
  text = TRY(with_snippet(file, test_of(file, {test->id, test->name, test->file}), run.snippet));
  return files;
}

// A snippet can print any file that the tests can read, so the lines of those that a model may not see are taken out.
std::string without_hidden_lines(std::string_view output, const Draft& draft) {
  constexpr std::size_t kShortestLine = 8;
  constexpr std::uintmax_t kLargestFile = 200 << 10;
  const Project& project = draft.project();
  Strings paths = ignored_files(project);
  append(paths, draft.scope().hidden);
  std::set<std::string, std::less<>> hidden;
  for (const auto& path : paths) {
    std::error_code error;
    if (fs::file_size(project.root / path, error) > kLargestFile || draft.scope().names(path)) continue;
    const std::string text = printable(read_file(project.root / path).value_or(""));
    for (const auto line : lines_of(text)) {
      if (trim(line).size() >= kShortestLine) hidden.emplace(trim(line));
    }
  }
  std::string shown;
  for (const auto line : lines_of(output)) shown += hidden.contains(trim(line)) ? "[hidden]\n" : line;
  return shown;
}

}  // namespace

Result<std::string> debug_test(TaskContext& task, const Draft& draft, const DebugRun& run) {
  const Project& project = task.project();
  const bool has_scratch_code = !run.edits.empty() || !trim(run.snippet).empty();
  if (has_scratch_code && task.workspace().isolation() == Isolation::in_place)
    return fail(ErrorKind::usage, "the tests run in the user's own files here, so give no `snippet` and no `edits`");
  const auto baseline = TRY(task.baseline(task.first_command()));
  const TestResult* test = TRY(test_named(run.test, baseline->report));
  if (run.test.empty() && test != nullptr && test->outcome != Outcome::failed) test = nullptr;

  FileOverlay overlay = with_change(task.base(), draft.change());
  for (const auto& [path, text] : TRY(scratch_files(draft, run, test)))
    overlay[path] = TRY(encoded_like(text, TRY(project.read(path, overlay)).value_or("")));
  TRY(task.show_progress("running a test for the model"));
  const TestOptions options{.only = test != nullptr ? selection_of({test}) : std::vector<TestResult>()};
  const TestReport report = TRY(task.session(task.first_command()).run(overlay, options));

  const std::string subject = options.only.empty() ? "The whole test command" : test->id;
  const char* outcome = report.exit.timed_out ? "ran out of time" : report.green() ? "passed" : "failed";
  const bool did_not_load = report.tests.empty() && !report.errors.empty();
  const std::string heading = trim(run.snippet).empty() ? fmt::format("{} {}.", subject, outcome)
                              : did_not_load            ? "The test did not load with the snippet in it."
                                                        : "The test was made to fail after the snippet.";
  return fmt::format(
      "{} Output:\n{}", heading,
      excerpt_of_output(without_hidden_lines(without_foreign_frames(report.exit.output), draft), kMaxOutputBytes));
}

}  // namespace regreen
