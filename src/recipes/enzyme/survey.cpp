#include "recipes/enzyme/survey.h"

#include <algorithm>

#include "propose/saved_text.h"
#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/test_file.h"
#include "recipes/lazy_reader.h"

namespace regreen::enzyme {
namespace {

// A helper from another module counts by its name, as `mountWithIntl` does.
bool uses_renderer(const TestFile& file, const Case& test, std::string_view renderer) {
  const auto is_renderer = [&](const Call& call) {
    const Binding* binding = file.binding_of(call.callee);
    const std::string name = std::string(call.name) + " " + (binding != nullptr ? binding->imported_name() : "");
    return contains(lowercase(name), renderer) && file.comes_from_enzyme(call.callee);
  };
  return std::ranges::any_of(file.code_of(test),
                             [&](const Node& part) { return std::ranges::any_of(js::calls_in(part), is_renderer); });
}

}  // namespace

Result<Survey> survey_of(const Project& project, const std::string& path, const FileOverlay& overlay) {
  // A helper that cannot be read only makes the counts too low. The file's task reports that helper.
  LazyReader files(project);
  const Reader read = [&](const std::string& file) { return files.read(file, overlay); };
  const TestFile file(path, decoded(read(path).value_or("")), read);
  Survey survey;
  for (const auto& test : file.cases()) {
    if (!file.uses_enzyme(test)) continue;
    ++survey.cases;
    survey.shallow += uses_renderer(file, test, "shallow") ? 1 : 0;
    survey.mount += uses_renderer(file, test, "mount") ? 1 : 0;
  }
  for (const std::string name : {"react", "enzyme", "jest", "@testing-library/react", "@testing-library/dom",
                                 "@testing-library/jest-dom", "@testing-library/user-event"}) {
    const PackageVersion version = TRY(version_of(name, (project.root / path).parent_path()));
    if (version != PackageVersion())
      survey.packages.push_back(fmt::format("{} {}.{}", name, version.major, version.minor));
  }
  return survey;
}

std::string description_of(const std::vector<Task>& tasks, const Surveys& surveys) {
  Survey all;
  for (const auto& task : tasks) {
    const Survey& survey = surveys.at(task.files.front());
    all.cases += survey.cases;
    all.shallow += survey.shallow;
    all.mount += survey.mount;
    std::ranges::copy_if(survey.packages, std::back_inserter(all.packages),
                         [&](const std::string& package) { return !has(all.packages, package); });
  }
  return fmt::format("Found {} on Enzyme in {}: {} with shallow, {} with mount.{}", count_of(all.cases, "case"),
                     count_of(tasks.size(), "file"), all.shallow, all.mount,
                     all.packages.empty() ? "" : " Installed: " + join(all.packages, ", ") + ".");
}

}  // namespace regreen::enzyme
