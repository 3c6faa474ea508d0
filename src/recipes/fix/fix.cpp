#include "recipes/fix/fix.h"

#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "propose/saved_text.h"
#include "recipes/fix/job.h"

namespace regreen {
namespace {

// For `verify`, a folder stands for the code in it that has changed.
Result<> add_changed_code(const std::string& folder, const Project& project, const FileOverlay& base, Scope& scope) {
  for (const auto& path : TRY(project.list(folder, {}))) {
    const bool is_code = !languages_of(path).empty() && !is_test_file(path) && !is_runner_setting(path);
    if (is_code && (base.empty() || base.contains(path))) scope.targets.push_back(path);
  }
  scope.allowed.push_back(folder == "." ? "**" : folder);
  return {};
}

Result<> add_folder(const std::string& folder, const Project& project, Scope& scope) {
  if (folder != "." && std::ranges::none_of(TRY(project.list(folder, {})), is_product_code)) {
    return fail(ErrorKind::usage,
                "{} holds no source code but tests and settings. Name the code to fix, or no path at all",
                project.shown(folder));
  }
  scope.folders.push_back(folder);
  return {};
}

Result<> add_file(const std::string& name, const Project& project, const std::optional<FileOverlay>& base,
                  Scope& scope) {
  const std::string path = TRY(project.resolve(name));
  if (is_folder(project.root / path))
    return base ? add_changed_code(path, project, *base, scope) : add_folder(path, project, scope);
  if (base && !base->contains(path) && !is_file(project.root / path))
    return fail(ErrorKind::usage, "{}: no such file", name);
  if (!base) {
    const auto content = project.read(path, {});
    if (!content) return fail(ErrorKind::usage, "{}", content.error().message);
    TRY(check_editable(name, content->value_or("")));
  }
  if (!scope.is_target(path)) scope.targets.push_back(path);
  return {};
}

Result<std::vector<Task>> find_task(const Project& project, const RecipeOptions& options,
                                    const std::optional<FileOverlay>& base) {
  Scope scope{.may_remove = base.has_value(), .tests_may_grow = true};
  for (const auto& glob : options.allow) {
    const fs::path from_root = (project.folder / glob).lexically_normal().lexically_relative(project.root);
    if (*from_root.begin() == "..") return fail(ErrorKind::usage, "--allow {} is outside the project", glob);
    scope.allowed.push_back(from_root == "." ? "**" : from_root.string());
  }
  Strings names;
  for (const auto& name : options.files) {
    TRY(add_file(name, project, base, scope));
    names.push_back(project.shown(TRY(project.resolve(name))));
  }
  if (options.files.empty()) scope.folders = {"."};
  if (base && scope.targets.empty())
    return fail(ErrorKind::usage, "no code in {} differs from the base commit", join(options.files, ", "));
  if (scope.targets.empty() && mentions_file(options.test))
    return fail(ErrorKind::usage, "the test command has a placeholder such as {{file}}, so name the file to fix");
  for (const auto& path : base ? files_named_by(options.test, project, {}, false) : Strings()) {
    if (!scope.is_target(path)) scope.tests.push_back(path);
  }
  return std::vector<Task>{{names.empty() ? "the code under test" : join(names, " "), scope.targets, scope}};
}

}  // namespace

Result<Recipe> fix_recipe(const Project& project, const RecipeOptions& options) {
  Recipe recipe{.name = "fix",
                .find_tasks = [=](const auto& base) { return find_task(project, options, base); },
                .start = [=](TaskContext& task) { return std::make_unique<FixJob>(options, task); },
                .criteria = criteria_of(options)};
  recipe.criteria.tests = {{options.test, options.test}};
  recipe.criteria.to_leave_out = options.leave_out;
  recipe.criteria.purpose = Purpose::repair;
  return recipe;
}

}  // namespace regreen
