#include "recipes/enzyme/first_message.h"

#include <algorithm>

#include "base/printable.h"
#include "propose/prompt.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMostComponents = 6;
constexpr std::size_t kLeastWorthShowing = 400;
constexpr std::size_t kLongestDom = 2500;

// In a long file, the cases that are done come down to their titles.
std::string shortened(const TestFile& now, std::size_t byte_budget) {
  Edits edits;
  for (const auto& test : now.text().size() > byte_budget ? now.cases() : std::vector<Case>()) {
    if (!now.uses_enzyme(test) && test.body()) edits.push_back({test.body().span(), "{ [... done, and not shown] }"});
  }
  return apply_edits(now.text(), edits);
}

// Those that the most of these cases run, and that the fewest other cases do, come first.
Strings components_of(const std::set<int>& cases, const Original& original, const MutantSchemata& schemata) {
  std::map<std::string, std::set<int>> runners;
  for (const auto& covered : original.survey.coverage) {
    if (cases.contains(covered.index)) runners[schemata.at(covered.site).path].insert(covered.index);
  }
  Strings paths;
  for (const auto& [path, indices] : runners) paths.push_back(path);
  const auto is_namesake = [&](const fs::path& path) {
    return fs::path(original.script.path()).filename().string().starts_with(path.stem().string() + ".");
  };
  std::ranges::stable_sort(paths, std::greater(),
                           [&](const std::string& path) { return std::pair(is_namesake(path), runners[path].size()); });
  paths.resize(std::min(paths.size(), kMostComponents));
  return paths;
}

std::string dom_of(const std::set<int>& cases, const Original& original, std::size_t byte_budget) {
  std::string text;
  std::map<int, std::size_t> numbers;
  for (const int index : cases) {
    std::vector<int> scenes;
    for (const auto& use : original.survey.uses) {
      if (use.index == index && use.problem.empty() && (scenes.empty() || scenes.back() != use.scene))
        scenes.push_back(use.scene);
    }
    if (scenes.empty() || text.size() > byte_budget) continue;
    if (scenes.size() > 2) scenes = {scenes.front(), scenes.back()};
    text += fmt::format("'{}'\n", original.script.cases()[index].title);
    for (const int scene : scenes) {
      const auto [known, is_new] = numbers.try_emplace(scene, numbers.size() + 1);
      const std::string html = excerpt(original.survey.scenes.at(scene).html,
                                       std::clamp(byte_budget / cases.size(), kLeastWorthShowing, kLongestDom));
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
  const std::string target = project.shown(original.script.path());
  const TestFile now(original.script.path(), TRY(draft.read(target)), original.script.reader());
  const std::vector<const Case*> next = successors(original.script, now);
  std::set<int> remaining;
  for (const auto& old : original.script.cases()) {
    if (next[old.index] != nullptr && now.uses_enzyme(*next[old.index])) remaining.insert(old.index);
  }

  const std::string tests = file_section(target + " (edit this)", shortened(now, byte_budget / 3), byte_budget / 2);
  const std::string work = findings_section(findings, project, byte_budget / 8);
  const std::string dom = dom_of(remaining, original, byte_budget / 6);
  std::size_t left = byte_budget - std::min(byte_budget, tests.size() + work.size() + dom.size());
  std::string components;
  for (const auto& path : components_of(remaining, original, schemata)) {
    const auto text = draft.read(project.shown(path));
    if (!text || left < kLeastWorthShowing) continue;
    const std::string section = file_section(project.shown(path), *text, left * 2 / 3);
    left -= std::min(left, section.size());
    components += section;
  }
  const auto& [react, jest, library, dom_library, jest_dom, prettier] = original.packages;
  return printable(fmt::format(
      "Move {} to React Testing Library. The project has React {}.{}, Jest {} and @testing-library/react {}.{}. {} "
      "{}\n\n"
      "{}{}## What was rendered, with the container as the first div\n{}\n## What remains\n{}",
      target, react.major, react.minor, jest.major, library.major, library.minor,
      original.survey.has_jest_dom ? "jest-dom's matchers are set up."
                                   : "Import @testing-library/jest-dom if you use its matchers.",
      draft.scope().allowed.empty() ? "Components may not be edited." : "Components may gain a data-testid.",
      components, tests, dom, work));
}

}  // namespace regreen::enzyme
