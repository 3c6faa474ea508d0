#include "recipes/custom/custom.h"

#include <algorithm>

#include "base/shell.h"
#include "propose/saved_text.h"
#include "recipes/custom/job.h"
#include "recipes/targets.h"

namespace regreen::custom {
namespace {

// The file, and what else the recipe and --allow let its task edit.
Scope scope_of(const std::string& path, const RunState& state, const Project& project) {
  Scope scope{.targets = {path}, .may_remove = state.manifest.may_remove};
  Strings globs = state.manifest.allow;
  append(globs, state.options.allow);
  for (const auto& glob : globs) {
    const std::string from_root = project.from_root(filled_in(glob, {project.shown(path)}, Quoting::none));
    // A path with no wildcard becomes a target, so that it can be edited even if it is a test.
    if (from_root != path)
      (contains(glob, "*") || glob.ends_with('/') ? scope.allowed : scope.targets).push_back(from_root);
  }
  return scope;
}

Result<std::vector<Task>> tasks_for(const RunState& state, const Project& project, const FileOverlay& base) {
  const Manifest& manifest = state.manifest;
  Strings globs;
  for (const auto& glob : manifest.files) globs.push_back(project.from_root(glob));
  const auto fits_a_glob = [&](const std::string& path) {
    return std::ranges::any_of(globs, [&](const auto& glob) { return glob_matches(glob, path); });
  };
  const auto matches = [&](const std::string& /*path*/, const std::string& text) {
    return !manifest.match || manifest.match->search(decoded(text));
  };
  std::vector<Task> tasks;
  for (const auto& path : TRY(targets_in(project, state.options, base, {fits_a_glob, matches})))
    tasks.push_back({project.shown(path), {path}, scope_of(path, state, project)});
  return tasks;
}

Result<Criteria> criteria_for(const Manifest& manifest, const RecipeOptions& options) {
  Criteria criteria = criteria_for_each_file(manifest.checks, options);
  criteria.may_rename_tests = manifest.may_rename_tests;
  if (trim(manifest.test_before).empty()) return criteria;
  if (criteria.tests.empty())
    return fail(ErrorKind::usage,
                "the recipe has test-before, so the first of its checks must run the tests afterwards");
  criteria.tests.front().before = manifest.test_before;
  return criteria;
}

}  // namespace

Result<Recipe> recipe(const Project& project, const RecipeOptions& options) {
  const auto state = std::make_shared<RunState>(RunState{TRY(read_manifest(project.folder / options.recipe)), options});
  const Manifest& manifest = state->manifest;
  if (!options.example && !manifest.example.empty()) state->options.example = manifest.example;
  Criteria criteria = TRY(criteria_for(manifest, options));
  return Recipe{
      .name = options.recipe,
      .find_tasks = [=](const auto& base) { return tasks_for(*state, project, base.value_or(FileOverlay())); },
      .start = [=](TaskContext& task) { return std::make_unique<MigrationJob>(*state, task); },
      .criteria = std::move(criteria),
      .has_rules = !manifest.rewrite.empty(),
      .has_rules_only = manifest.prompt.empty() && !options.prompt,
      .batch_size = Recipe::kAllChanges};
}

}  // namespace regreen::custom
