#include "recipes/codemod/codemod.h"

#include <limits>

#include "judge/test_files.h"
#include "recipes/codemod/applying_job.h"
#include "recipes/codemod/footprint.h"
#include "recipes/codemod/writing_job.h"
#include "recipes/targets.h"
#include "workspace/diff.h"

namespace regreen::codemod {
namespace {

Result<Folder> read_with_codemod(const Project& project, const std::string& given) {
  Folder folder = TRY(read_folder(project, given));
  if (folder.codemod) return folder;
  return fail(ErrorKind::usage, "{} is not there; regreen codemod {} writes it", project.shown(folder.codemod_path),
              given);
}

Result<Recipe> recipe_for_folders(const Project& project, const RecipeOptions& options, bool verifies) {
  Recipe recipe{.name = std::string(kRecipeName)};
  for (const auto& given : options.files) {
    const Folder folder = TRY(verifies ? read_with_codemod(project, given) : read_folder(project, given));
    recipe.tasks.push_back({project.shown(folder.path), [=](Workspace& workspace, const Emit& emit) {
                              return std::make_unique<WritingJob>(folder, options, verifies, workspace, emit);
                            }});
    if (verifies) recipe.tasks.back().given = ChangeSet{{folder.codemod_path, {std::nullopt, folder.codemod}}};
  }
  return recipe;
}

Result<Recipe> recipe_for_files(const Project& project, const RecipeOptions& options,
                                const std::optional<ChangeSet>& changes) {
  const auto shared = std::make_shared<RunState>(TRY(read_with_codemod(project, options.recipe)), options);
  const FileOverlay base = before(changes.value_or(ChangeSet()));
  const Footprint footprint(shared->folder.example);
  const auto is_code = [&](const std::string& path) {
    return is_script(path) && !is_within(path, shared->folder.path);
  };
  const auto is_concerned = [&](const std::string& /*path*/, const std::string& text) {
    return footprint.words().empty() || footprint.shared_with(text) > 0;
  };
  const auto check = [](const std::string& name, const std::string& /*text*/) {
    return is_script(name) ? Result<>() : fail(ErrorKind::usage, "{} is no JavaScript or TypeScript", name);
  };

  Recipe recipe{.name = options.recipe, .batch_size = std::numeric_limits<std::size_t>::max()};
  if (!changes)
    recipe.confirm = [shared](const Workspaces& workspaces, const Changes& kept) {
      return shared->checks.confirm(workspaces, kept);
    };
  for (const auto& path : TRY(targets_in(project, options, base, {is_code, is_concerned, check}))) {
    const Content at_base = base.contains(path) ? base.at(path) : Content();
    recipe.tasks.push_back({project.shown(path), [=](Workspace& workspace, const Emit& /*emit*/) {
                              return std::make_unique<ApplyingJob>(path, at_base, *shared, workspace);
                            }});
    if (!changes) recipe.landing_together.insert(path);
    if (changes) recipe.tasks.back().given = at_base ? ChangeSet{*changes->find(path)} : ChangeSet();
  }
  return recipe;
}

}  // namespace

Result<Recipe> writing(const Project& project, const RecipeOptions& options) {
  return recipe_for_folders(project, options, false);
}

Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& /*revision*/) {
  return recipe_for_folders(project, options, true);
}

Result<Recipe> migration(const Project& project, const RecipeOptions& options) {
  return recipe_for_files(project, options, std::nullopt);
}

Result<Recipe> verification_of_migration(const Project& project, const RecipeOptions& options,
                                         const std::string& revision) {
  return recipe_for_files(project, options, TRY(changes_since(project, revision, role_of_path)));
}

}  // namespace regreen::codemod
