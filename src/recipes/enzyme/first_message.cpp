#include "recipes/enzyme/first_message.h"

#include <algorithm>

#include "base/printable.h"
#include "propose/prompt.h"
#include "recipes/enzyme/stack_frames.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMaxComponents = 6;
constexpr std::size_t kMinExcerptBytes = 400;
constexpr std::size_t kMaxDomBytes = 2500;
constexpr std::size_t kMaxErrorBytes = 600;

// In a long file, hides the bodies of the cases that are already migrated.
std::string shortened(const TestFile& now, std::size_t byte_budget) {
  Edits edits;
  for (const auto& test : now.text().size() > byte_budget ? now.cases() : std::vector<Case>()) {
    if (!now.uses_enzyme(test) && test.body()) edits.push_back({test.body().span(), "{ [... done, and not shown] }"});
  }
  return apply_edits(now.text(), edits);
}

// The components that these cases cover. The component named like the test file comes first, then those covered by the
// most cases.
Strings components_of(const std::set<int>& cases, const Original& original, const MutantSchemata& schemata) {
  std::map<std::string, std::set<int>> covering_cases;
  for (const auto& covered : original.recording.coverage) {
    if (cases.contains(covered.index)) covering_cases[schemata.at(covered.site).path].insert(covered.index);
  }
  Strings paths;
  for (const auto& [path, indices] : covering_cases) paths.push_back(path);
  const auto is_named_like_test = [&](const fs::path& path) {
    return fs::path(original.file.path()).filename().string().starts_with(path.stem().string() + ".");
  };
  std::ranges::stable_sort(paths, std::greater(), [&](const std::string& path) {
    return std::pair(is_named_like_test(path), covering_cases[path].size());
  });
  return paths;
}

// By case, the first error that a full render threw where Enzyme's own render did not.
std::map<int, std::string> render_errors_of(const std::set<int>& cases, const Original& original) {
  std::map<int, std::string> errors;
  for (const auto& use : original.recording.uses) {
    if (cases.contains(use.index) && !use.problem.empty() && !errors.contains(use.index))
      errors[use.index] = with_files_for_stack(use.problem, original.recording.loaded);
  }
  return errors;
}

std::string render_errors_section(const std::map<int, std::string>& errors, const TestFile& file,
                                  std::size_t byte_budget) {
  std::map<std::string, Strings> titles_by_error;
  for (const auto& [index, error] : errors) titles_by_error[error].push_back(file.cases()[index].own_title());
  std::string text;
  for (const auto& [error, titles] : titles_by_error)
    text += fmt::format("'{}'\n{}\n", join(titles, "', '"), indent(excerpt(error, kMaxErrorBytes), "  "));
  return text.empty() ? "" : fmt::format("## What a full render threw\n{}\n", excerpt(text, byte_budget));
}

// The files that the errors were thrown in, and then those of the components that the errors name. A child that
// `shallow` never ran is in no case's coverage.
Strings files_that_threw(const std::map<int, std::string>& errors, const Findings& findings, const Original& original) {
  Strings paths;
  std::string messages;
  for (const auto& [index, error] : errors) {
    append(paths, files_listed_in(error));
    messages += error + "\n";
  }
  for (const auto& finding : findings) {
    append(paths, files_listed_in(finding.detail));
    // Only the reason, since the case's title comes before it.
    messages += finding.message.substr(finding.message.find("' ") + 1) + "\n";
  }
  for (const fs::path path : original.recording.loaded) {
    const std::string name = path.stem() == "index" ? path.parent_path().filename() : path.stem();
    if (Regex("[A-Z].*").matches(name) && has_word(messages, name)) paths.push_back(path);
  }
  std::erase(paths, original.file.path());
  return paths;
}

// findings_section() takes findings whose details start alike for repetitions, but each of these is about its own case.
Findings with_distinct_details(Findings findings) {
  for (auto& finding : findings) {
    if (!finding.detail.empty() && finding.line > 0) finding.detail.insert(0, fmt::format("(line {}) ", finding.line));
  }
  return findings;
}

std::string dom_of(const std::set<int>& cases, const Original& original, std::size_t byte_budget) {
  std::string text;
  std::map<int, std::size_t> numbers;
  for (const int index : cases) {
    std::vector<int> snapshots;
    for (const auto& use : original.recording.uses) {
      if (use.index == index && use.problem.empty() && (snapshots.empty() || snapshots.back() != use.dom_snapshot))
        snapshots.push_back(use.dom_snapshot);
    }
    if (snapshots.empty() || text.size() > byte_budget) continue;
    if (snapshots.size() > 2) snapshots = {snapshots.front(), snapshots.back()};
    text += fmt::format("'{}'\n", original.file.cases()[index].title);
    for (const int snapshot : snapshots) {
      const auto [known, is_new] = numbers.try_emplace(snapshot, numbers.size() + 1);
      const std::string html = excerpt(original.recording.dom_snapshots.at(snapshot).html,
                                       std::clamp(byte_budget / cases.size(), kMinExcerptBytes, kMaxDomBytes));
      text +=
          is_new ? fmt::format("  DOM {}: {}\n", known->second, html) : fmt::format("  DOM {} again\n", known->second);
    }
  }
  return text;
}

}  // namespace

Result<std::string> first_message_for(const Original& original, const MutantSchemata& schemata, const Draft& draft,
                                      const Findings& findings, std::size_t byte_budget) {
  const Project& project = draft.project();
  const std::string target = project.shown(original.file.path());
  const TestFile now(original.file.path(), TRY(draft.read(target)), original.file.reader());
  const std::vector<const Case*> next = successors(original.file, now);
  std::set<int> remaining;
  for (const auto& old : original.file.cases()) {
    if (next[old.index] != nullptr && now.uses_enzyme(*next[old.index])) remaining.insert(old.index);
  }

  const std::string tests = file_section(target + " (edit this)", shortened(now, byte_budget / 3), byte_budget / 2);
  const std::string work = findings_section(with_distinct_details(findings), project, byte_budget / 5);
  const std::map<int, std::string> errors = render_errors_of(remaining, original);
  const std::string dom = dom_of(remaining, original, byte_budget / 6) + "\n" +
                          render_errors_section(errors, original.file, byte_budget / 12);
  std::size_t left = byte_budget - std::min(byte_budget, tests.size() + work.size() + dom.size());
  std::string components;
  Strings paths = components_of(remaining, original, schemata);
  const Strings threw = files_that_threw(errors, findings, original);
  paths.insert(paths.begin() + (paths.empty() ? 0 : 1), threw.begin(), threw.end());
  std::set<std::string> shown;
  for (const auto& path : paths) {
    if (shown.size() == kMaxComponents || !shown.insert(path).second) continue;
    const auto text = draft.read(project.shown(path));
    if (!text || left < kMinExcerptBytes) continue;
    const std::string section = file_section(project.shown(path), *text, left * 2 / 3);
    left -= std::min(left, section.size());
    components += section;
  }
  const auto& [react, jest, library, dom_library, jest_dom, prettier, user_event] = original.packages;
  return printable(fmt::format(
      "Move {} to React Testing Library. The project has React {}.{}, Jest {} and @testing-library/react {}.{}. {} "
      "{}\n\n"
      "{}{}## What was rendered, with the container as the first div\n{}## What remains\n{}",
      target, react.major, react.minor, jest.major, library.major, library.minor,
      original.recording.has_jest_dom ? "jest-dom's matchers are set up."
                                      : "Import @testing-library/jest-dom if you use its matchers.",
      draft.scope().allowed.empty() ? "Components may not be edited." : "Components may gain a data-testid.",
      components, tests, dom, work));
}

}  // namespace regreen::enzyme
