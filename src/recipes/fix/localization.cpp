#include "recipes/fix/localization.h"

#include "base/line_pairs.h"
#include "judge/failure_coverage.h"
#include "judge/test_files.h"
#include "recipes/fix/candidates.h"
#include "recipes/fix/failing_tests.h"
#include "workspace/diff.h"

namespace regreen {
namespace {

// What the user has changed since the last commit is a likely cause, and so is what the model has changed.
LinesByFile edited_lines(const Draft& draft) {
  const Project& project = draft.project();
  ChangeSet edits = changes_since(project, "HEAD", role_of_path).value_or(ChangeSet());
  for (const auto& [path, file] : draft.change()) edits.try_emplace(path, file).first->second.after = file.after;
  LinesByFile lines;
  for (const auto& [path, file] : edits) {
    if (file.after) lines[path] = changed_lines(file.before.value_or(""), *file.after);
  }
  return lines;
}

// The task's tests, and any other file of tests that fails on the draft.
std::vector<Source> visible_tests(const TaskContext& task, const Draft& draft, const Failures& failures) {
  constexpr std::size_t kMaxFiles = 30;
  Strings paths;
  for (const auto& failure : failures) {
    if (!failure.id.empty() && !has(paths, failure.file) && paths.size() < kMaxFiles) paths.push_back(failure.file);
  }
  for (const auto& test : task.tests) {
    if (!has(paths, test.path())) paths.push_back(test.path());
  }
  std::vector<Source> tests;
  for (const auto& path : paths) {
    const auto text = draft.peek(draft.project().shown(path));
    if (text && Source::is_small_enough(*text)) tests.emplace_back(path, *text);
  }
  return tests;
}

void add_words_of_tests(const std::vector<Source>& tests, Clues& clues) {
  constexpr std::size_t kBytesOfEachFile = 6000;
  for (const auto& file : tests) {
    const std::vector<std::string_view> lines = lines_of(file.text());
    for (const int line : lines_of_failing_tests(file, clues.failures, kBytesOfEachFile))
      clues.test_code += lines[line - 1];
    for (const auto& failure : clues.failures) {
      for (const auto& [path, line] : failure.places) {
        if (path == file.path() && line >= 1 && line <= std::ssize(lines)) clues.failing_lines += lines[line - 1];
      }
    }
    for (const auto& test : file.find("test")) clues.among_tests.add(terms_in(test.node.text()));
  }
}

}  // namespace

Result<Localization> localize_fault(TaskContext& task, const Draft& draft, const Findings& findings) {
  const Project& project = task.project();
  const FileOverlay overlay = with_change(task.base(), draft.change());
  const auto baseline = TRY(task.baseline(task.first_command()));
  const TestReport on_draft = draft.change().empty() ? TestReport() : TRY(measure_failures(task, overlay));
  // A draft may pass the tests and fail another check.
  const bool has_own_failures = !draft.change().empty() && !on_draft.green();

  const PlaceFinder finder(project, TRY(project.list(".", overlay)));
  Clues clues{.failures = located_failures(has_own_failures ? on_draft : baseline->report, findings, finder),
              .traced = draft.change().empty() ? TRY(baseline_coverage(task)) : &on_draft,
              .edited = edited_lines(draft)};
  std::vector<Source> tests = visible_tests(task, draft, clues.failures);
  add_words_of_tests(tests, clues);
  std::vector<RankedSection> ranked = rank_sections(TRY(candidate_files(draft, clues)), clues, draft.scope());
  return Localization{std::move(clues.failures), std::move(tests), std::move(ranked)};
}

}  // namespace regreen
