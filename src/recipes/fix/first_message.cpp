#include "recipes/fix/first_message.h"

#include <algorithm>

#include "base/printable.h"
#include "mutation/imported_files.h"
#include "propose/prompt.h"
#include "recipes/fix/failing_tests.h"
#include "recipes/fix/shown_code.h"

namespace regreen {
namespace {

constexpr std::size_t kMinWorthShowing = 400;

std::string test_sections(const Draft& draft, const Localization& fault, std::size_t byte_budget) {
  std::string text;
  for (const auto& file : fault.tests) {
    const std::size_t left = byte_budget - std::min(byte_budget, text.size());
    if (left < kMinWorthShowing) break;
    const std::string heading = draft.project().shown(file.path()) + " (tests)";
    const std::set<int> lines =
        lines_of_failing_tests(file, fault.failures, fault.tests.size() > 1 ? left * 3 / 4 : left);
    if (!lines.empty()) {
      text += parts_section(heading, file.text(), lines);
    } else if (file.language() == nullptr ||
               (text.empty() && file.find("test").empty())) {  // data, or a script: a sample shows its form
      text += file_section(heading, file.text(), left / 3);
    }
  }
  return text;
}

// The short files that may be edited too, or that the targets and tests import. Code that is yet to be written runs
// none of them, so that no ranking finds them.
Result<std::string> related_sections(const Draft& draft, const Localization& fault, std::string_view shown,
                                     std::size_t byte_budget) {
  const Project& project = draft.project();
  std::vector<Source> importers = fault.tests;
  for (const auto& path : draft.scope().targets)
    importers.emplace_back(path, draft.peek(project.shown(path)).value_or(""));
  std::ranges::reverse(importers);
  Strings paths = draft.scope().allowed;  // a glob cannot be read as a file, so the loop skips it
  append(paths, files_imported_by(importers, project, {}));
  std::string text;
  for (const auto& path : paths) {
    const std::string heading = "## " + project.shown(path);
    const auto content = draft.peek(project.shown(path));
    if (content && text.size() + content->size() <= byte_budget && !contains(shown, heading) &&
        !contains(text, heading))
      text += file_section(project.shown(path), TRY(draft.read(project.shown(path))), byte_budget);
  }
  return text;
}

}  // namespace

Result<std::string> first_message_of_fix(const Draft& draft, const std::string& command, const Localization& fault,
                                         const Findings& findings, std::size_t byte_budget) {
  const std::size_t usual_bytes = std::max(byte_budget / 4, std::min<std::size_t>(byte_budget / 2, 10'000));
  const std::string failures = findings_section(findings, draft.project(), usual_bytes / (findings.size() > 2 ? 6 : 4));
  const std::string code = TRY(code_sections(draft, fault.ranked, usual_bytes / 2));
  const auto left_after = [&](std::size_t more) {
    return usual_bytes - std::min(usual_bytes, failures.size() + code.size() + more);
  };
  const std::string tests = test_sections(draft, fault, std::max(usual_bytes / 5, left_after(0)));
  const std::string related = draft.scope().targets.empty()
                                  ? ""
                                  : TRY(related_sections(draft, fault, tests + code, left_after(tests.size()) / 2));
  return printable(fmt::format("Make `{}` pass. You may edit: {}\n\n{}{}{}## What fails\n{}", command,
                               draft.editable_list(), tests, related, code, failures));
}

}  // namespace regreen
