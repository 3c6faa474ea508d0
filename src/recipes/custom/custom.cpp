#include "recipes/custom/custom.h"

#include <algorithm>
#include <limits>

#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "propose/saved_text.h"
#include "recipes/custom/job.h"
#include "recipes/targets.h"
#include "workspace/diff.h"

namespace regreen::custom {
namespace {

Result<Strings> files_for(const RunState& shared, const Project& project, const FileOverlay& overlay) {
  const Manifest& manifest = shared.manifest;
  Strings globs;
  for (const auto& glob : manifest.files) globs.push_back(project.from_root(glob));
  const auto fits_a_glob = [&](const std::string& path) {
    return std::ranges::any_of(globs, [&](const auto& glob) { return glob_matches(glob, path); });
  };
  const auto matches = [&](const std::string& /*path*/, const std::string& text) {
    return !manifest.match || manifest.match->search(as_shown(text));
  };
  return targets_in(project, shared.options, overlay, {fits_a_glob, matches});
}

Recipe recipe_of(const std::shared_ptr<RunState>& shared) {
  // All changes wait for the end, so that each one's checks are run on all the others.
  Recipe recipe{.name = shared->options.recipe,
                .has_rules = !shared->manifest.rewrite.empty(),
                .has_rules_only = shared->manifest.prompt.empty() && !shared->options.prompt,
                .batch_size = std::numeric_limits<std::size_t>::max()};
  recipe.confirm = [shared](const Workspaces& workspaces, const Changes& changes) {
    return shared->checks.confirm(workspaces, changes);
  };
  return recipe;
}

Task task_for(const Project& project, const std::shared_ptr<RunState>& shared, const std::string& path,
              const FileOverlay& base) {
  return {project.shown(path), [shared, path, base](Workspace& workspace, const Emit& emit) {
            return std::make_unique<MigrationJob>(path, base, *shared, workspace, emit);
          }};
}

}  // namespace

Result<Recipe> migration(const Project& project, const RecipeOptions& options) {
  const auto shared = std::make_shared<RunState>(TRY(read_manifest(project.folder / options.recipe)), options);
  Recipe recipe = recipe_of(shared);
  for (const auto& path : TRY(files_for(*shared, project, {}))) {
    recipe.tasks.push_back(task_for(project, shared, path, {}));
    recipe.landing_together.insert(path);
  }
  return recipe;
}

Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision) {
  const auto shared = std::make_shared<RunState>(TRY(read_manifest(project.folder / options.recipe)), options);
  const ChangeSet all = TRY(changes_since(project, revision, role_of_path));
  const Strings paths = TRY(files_for(*shared, project, before(all)));
  ChangeSet tampering = all;
  std::erase_if(tampering, [](const auto& file) {
    return !is_runner_setting(file.first) && !(file.second.before && is_test_file(file.first));
  });
  for (const auto& path : paths) {
    for (const auto& own : scope_of(path, *shared, project).targets) tampering.erase(own);
  }

  Recipe recipe = recipe_of(shared);
  recipe.confirm = {};  // each is judged with the others in place
  for (const auto& path : paths) {
    ChangeSet change = all.contains(path) ? tampering : ChangeSet();
    for (const auto& own : scope_of(path, *shared, project).targets) {
      if (all.contains(own) && all.contains(path)) change[own] = all.at(own);
    }
    recipe.tasks.push_back(task_for(project, shared, path, before(change)));
    recipe.tasks.back().given = change;
  }
  return recipe;
}

}  // namespace regreen::custom
