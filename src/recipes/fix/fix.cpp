#include "recipes/fix/fix.h"

#include <algorithm>

#include "judge/file_roles.h"
#include "judge/inner_tests.h"
#include "judge/test_files.h"
#include "propose/saved_text.h"
#include "recipes/fix/job.h"
#include "workspace/diff.h"

namespace regreen {
namespace {

Result<FixPlan> plan_for(const Project& project, const RecipeOptions& options) {
  FixPlan plan{options};
  for (const auto& glob : options.allow) {
    const fs::path from_root = (project.folder / glob).lexically_normal().lexically_relative(project.root);
    if (*from_root.begin() == "..") return fail(ErrorKind::usage, "--allow {} is outside the project", glob);
    plan.scope.allowed.push_back(from_root == "." ? "**" : from_root.string());
  }
  return plan;
}

Recipe recipe_of(const Project& project, const FixPlan& plan, std::optional<ChangeSet> given = {}) {
  Strings names;
  for (const auto& file : plan.options.files) names.push_back(project.shown(project.resolve(file).value_or(file)));
  const auto start = [plan](Workspace& workspace, const Emit& emit) {
    return std::make_unique<FixJob>(plan, workspace, emit);
  };
  return {"fix", {{join(names, " "), start, std::move(given)}}};
}

// Whether a test file has only been added to. Layout and comments make no difference.
bool only_grew(const ChangedFile& file) {
  const auto pieces = [](const Source& source) {
    Strings found;
    for (const auto& token : source.root().tokens()) found.emplace_back(token.text());
    if (source.root()) return found;
    for (const auto line : lines_of(source.text()))
      found.emplace_back(trim(line).substr(0, trim(line).find_last_not_of(',') + 1));
    return found;
  };
  const Strings now = pieces(file.after);
  auto next = now.begin();
  for (const auto& piece : pieces(file.before)) {
    next = std::find(next, now.end(), piece);
    if (next++ == now.end()) return false;
  }
  return check_tests_kept(file).empty();
}

}  // namespace

Result<Recipe> fix_recipe(const Project& project, const RecipeOptions& options) {
  FixPlan plan = TRY(plan_for(project, options));
  for (const auto& file : options.files) {
    const std::string path = TRY(project.resolve(file));
    if (is_folder(project.root / path))
      return fail(ErrorKind::usage, "{} is a folder; name its files, or give it to --allow", file);
    // Read once, so that what lands can be held against exactly what was judged.
    const auto content = project.read(path, {});
    if (!content) return fail(ErrorKind::usage, "{}", content.error().message);
    TRY(check_editable(file, content->value_or("")));
    if (plan.base.emplace(path, *content).second) plan.scope.targets.push_back(path);
  }
  return recipe_of(project, plan);
}

Result<Recipe> fix_verification(const Project& project, const RecipeOptions& options, const std::string& revision) {
  FixPlan plan = TRY(plan_for(project, options));
  const ChangeSet all = TRY(changes_since(project, revision, role_of_path));
  plan.scope.may_remove = true;
  for (const auto& file : options.files) {
    const std::string path = TRY(project.resolve(file));
    const bool folder = is_folder(project.root / path);
    if (!folder && !all.contains(path) && !is_file(project.root / path))
      return fail(ErrorKind::usage, "{}: no such file", file);
    if (!folder) plan.scope.targets.push_back(path);
    for (const auto& inside : folder ? TRY(project.list(path, {})) : Strings()) {
      const bool is_code = !languages_of(inside).empty() && !is_test_file(inside) && !is_runner_setting(inside);
      if (is_code && (all.empty() || all.contains(inside))) plan.scope.targets.push_back(inside);
    }
    if (folder) plan.scope.allowed.push_back(path == "." ? "**" : path);
  }
  if (plan.scope.targets.empty())
    return fail(ErrorKind::usage, "no code in {} differs from {}", join(options.files, ", "), revision);
  for (const auto& path : files_named_by(options.test, project, {}, false)) {
    if (!plan.scope.is_target(path)) plan.scope.tests.push_back(path);
  }

  ChangeSet change;
  Strings joined;
  for (const auto& [path, file] : all) {
    const bool is_test = plan.scope.is_test(path);
    const bool grew = is_test && file.before && file.after && only_grew(parse_change({{path, file}}).front());
    // A new manifest further down belongs to a new package.
    const bool governs_run = file.before || is_within(project.folder, (project.root / path).parent_path());
    const bool tampers =
        is_runner_setting(path) || (is_test && file.before && !grew) ||
        (governs_run && changes_runner_settings(path, file.before.value_or(""), file.after.value_or("")));
    if (tampers || !plan.scope.refusal(path)) {
      change[path] = file;
      plan.base[path] = file.before;
      if (!file.before) plan.created.push_back(path);
      continue;
    }
    joined.push_back(project.shown(path));
    if (is_test) plan.earlier_tests[path] = file.before;
    if (!is_test && file.before && languages_of(path).empty()) plan.earlier_data[path] = file.before;
  }
  for (const auto& target : plan.scope.targets) plan.base.try_emplace(target, TRY(project.read(target, {})));
  if (!joined.empty()) plan.caveats.push_back("changed too, and taken as given: " + join(joined, ", "));
  return recipe_of(project, plan, change);
}

}  // namespace regreen
