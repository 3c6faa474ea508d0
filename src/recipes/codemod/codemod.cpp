#include "recipes/codemod/codemod.h"

#include "recipes/codemod/applying_job.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/local_modules.h"
#include "recipes/codemod/rules/codemod_text.h"
#include "recipes/codemod/writing_job.h"
#include "recipes/targets.h"

namespace regreen::codemod {
namespace {

Result<Folder> read_with_codemod(const Project& project, const std::string& given) {
  Folder folder = TRY(read_folder(project, given));
  if (folder.codemod) return folder;
  return fail(ErrorKind::usage, "{} is not there; regreen codemod {} writes it", project.shown(folder.codemod_path),
              given);
}

Result<std::vector<Task>> tasks_for_files(const Project& project, const RunState& state, const FileOverlay& base) {
  const Strings paths = TRY(project.list("", {}));
  for (const auto& module : state.leftovers.old_modules()) {
    const Strings files = files_of_module(paths, module);
    if (files.size() > 1 && contains(state.folder.codemod.value_or(""), trim(kHelpersHeading)))
      return fail(ErrorKind::usage,
                  "`{}` in the example may be {} or {}; give more of its path there, and derive the codemod again",
                  module, project.shown(files[0]), project.shown(files[1]));
  }
  const ChangeKeywords keywords(state.folder.example);
  const auto is_code = [&](const std::string& path) { return is_script(path) && !is_within(path, state.folder.path); };
  const auto has_keywords = [&](const std::string& /*path*/, const std::string& text) {
    return keywords.words().empty() || keywords.shared_with(text) > 0 || state.leftovers.may_concern(text);
  };
  const auto check = [](const std::string& name, const std::string& /*text*/) {
    return is_script(name) ? Result<>() : fail(ErrorKind::usage, "{} is not JavaScript or TypeScript", name);
  };
  std::vector<Task> tasks;
  for (const auto& path : TRY(targets_in(project, state.options, base, {is_code, has_keywords, check})))
    tasks.push_back({project.shown(path), {path}, {.targets = {path}, .may_remove = true}});  // see the `output` check
  return tasks;
}

}  // namespace

Result<Recipe> writing_recipe(const Project& project, const RecipeOptions& options) {
  const auto folders = std::make_shared<std::map<std::string, Folder>>();  // by the codemod's path
  const auto find_tasks = [=](const std::optional<FileOverlay>& base) -> Result<std::vector<Task>> {
    std::vector<Task> tasks;
    for (const auto& name : options.files) {
      const Folder folder = TRY(base ? read_with_codemod(project, name) : read_folder(project, name));
      folders->emplace(folder.codemod_path, folder);
      // The fixtures and the test that come with the codemod.
      const auto is_new_in_folder = [path = folder.path](const ChangedFile& file) {
        return file.before.text().empty() && (path == "." || is_within(file.path(), path));
      };
      tasks.push_back({project.shown(folder.path),
                       {folder.codemod_path},
                       {.targets = {folder.codemod_path}, .tolerates = is_new_in_folder}});
    }
    return tasks;
  };
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = find_tasks,
                .start =
                    [=](TaskContext& task) {
                      return std::make_unique<WritingJob>(folders->at(task.task().files.front()), options, task);
                    },
                .criteria = criteria_of(options),
                .given = Recipe::Given::whole_files};
}

Result<Recipe> applying_recipe(const Project& project, const RecipeOptions& options) {
  const auto state = std::make_shared<RunState>(TRY(read_with_codemod(project, options.recipe)), options);
  const Strings samples = state->folder.path == "." ? Strings() : TRY(project.list(state->folder.path, {}));
  return Recipe{
      .name = options.recipe,
      .find_tasks = [=](const auto& base) { return tasks_for_files(project, *state, base.value_or(FileOverlay())); },
      .start = [=](TaskContext& task) { return std::make_unique<ApplyingJob>(*state, task); },
      .criteria = criteria_for_each_file({}, options),
      .with_work_left = Status::partial,
      .batch_size = Recipe::kAllChanges,
      .has_brief_output = true,
      .inert_files = {samples.begin(), samples.end()}};
}

}  // namespace regreen::codemod
