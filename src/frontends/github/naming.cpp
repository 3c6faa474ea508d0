#include "frontends/github/naming.h"

#include "app/recipes.h"
#include "base/printable.h"
#include "base/regex.h"

namespace regreen::github {

std::string test_prof_recipe() {
  const auto recipes = app::built_in_recipes();
  return std::string((*std::ranges::find_if(recipes, &app::RecipeTraits::uses_test_prof_names))->name);
}

std::string recipe_of_label(const std::string& label) {
  constexpr std::string_view kPrefix = "regreen:";
  if (label == "test-prof") return test_prof_recipe();
  return label.starts_with(kPrefix) ? std::string(trim(label.substr(kPrefix.size()))) : "";
}

std::string branch_name(const std::string& recipe, std::int64_t issue, std::string path) {
  Regex("[^A-Za-z0-9_/]+").replace_all(path, "-");
  Regex("^/+|/+$|(/)/+").replace_all(path, R"(\1)");
  const char* prefix = app::traits_of(recipe).uses_test_prof_names ? "test-prof/" : "regreen/";
  return prefix + (issue != 0 ? fmt::format("issue-{}", issue) : path);
}

Strings branches_of_issue(std::int64_t issue) {
  return {branch_name(test_prof_recipe(), issue, ""), branch_name(app::default_recipe(), issue, "")};
}

std::int64_t issue_of_branch(const std::string& branch) {
  std::int64_t issue = 0;
  return Regex(R"((?:test-prof|regreen)/issue-(\d+))").matches(branch, &issue) ? issue : 0;
}

std::string pull_request_title(const std::string& recipe, const Strings& paths) {
  const std::string what =
      paths.size() > 1 ? fmt::format("{} and {} more", paths.front(), paths.size() - 1) : join(paths, "");
  return excerpt(app::traits_of(recipe).uses_test_prof_names ? "[TestProf] Optimize: " + what
                                                             : fmt::format("[regreen] {}: {}", recipe, what),
                 200);
}

std::string commit_subject(const std::string& recipe, const std::string& target) {
  return app::traits_of(recipe).uses_test_prof_names ? "test-prof: optimize " + target
                                                     : fmt::format("regreen {}: {}", recipe, target);
}

}  // namespace regreen::github
