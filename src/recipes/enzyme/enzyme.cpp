#include "recipes/enzyme/enzyme.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/job.h"
#include "recipes/enzyme/removal_recipe.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/javascript/stored_snapshots.h"
#include "recipes/lazy_reader.h"
#include "recipes/targets.h"

namespace regreen::enzyme {
namespace {

// A larger batch would save little time, and an interrupt loses the changes that have not landed.
constexpr std::size_t kBatchSize = 25;

bool has_enzyme_tests(const Project& project, const std::string& path, const std::string& text,
                      const FileOverlay& overlay) {
  LazyReader files(project);
  const Reader read = [&](const std::string& file) { return files.read(file, overlay); };
  if (!Regex(R"(\b(it|test)[.(])").search(text)) return false;
  const TestFile script(path, decoded(text), read);
  const auto imports_enzyme = [](const Binding& binding) { return is_enzyme_package(binding.module()); };
  const auto case_uses_enzyme = [&](const Case& test) { return script.uses_enzyme(test); };
  // A helper that cannot be read may use Enzyme. The task then fails, and names the helper.
  return !script.cases().empty() && (std::ranges::any_of(script.bindings().all(), imports_enzyme) ||
                                     std::ranges::any_of(script.cases(), case_uses_enzyme) || !files.check());
}

Result<Strings> tests_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay) {
  const auto check = [](const std::string& name, const std::string& text) -> Result<> {
    if (is_script(name) && !TestFile(name, decoded(text)).cases().empty()) return {};
    return fail(ErrorKind::usage, "{} has no Jest tests", name);
  };
  const auto is_wanted = [&](const auto& path, const auto& text) {
    return has_enzyme_tests(project, path, text, overlay);
  };
  return targets_in(project, options, overlay, {is_script, is_wanted, check});
}

// A wide scope, which check_other_files narrows once the recording has shown which files the tests load.
Scope scope_of(const std::string& path) {
  const auto is_new_or_extended = [](const ChangedFile& file) {
    if (only_imports_jest_dom(file) || only_adds_setup_files(file)) return true;
    return !is_runner_setting(file.path()) &&
           (file.before.text().empty() || (file.before.root() && only_adds_statements(file)));
  };
  return {.targets = {path, snapshot_path_of(path)},
          .allowed = {"**"},
          .may_remove = true,
          .tolerates = is_new_or_extended,
          .tolerates_in_manifest = only_adds_setup_files,
          .tolerates_suppression = disables_rules_for_new_helper};
}

Result<std::vector<Task>> tasks_for(const Project& project, RunState& state, const FileOverlay& base) {
  std::vector<Task> tasks;
  for (const auto& path : TRY(tests_in(project, state.options, base))) {
    state.surveys[path] = TRY(survey_of(project, path, base));
    tasks.push_back({project.shown(path), {path}, scope_of(path)});
  }
  for (const auto& task : tasks) {
    const Packages packages = TRY(Packages::seen_from((project.root / task.files.front()).parent_path()));
    Result<> is_ready = check_packages(project, packages, state.options.test);
    if (!is_ready && is_ready.error().kind == ErrorKind::environment)
      is_ready.error().message += "\n" + description_of(tasks, state.surveys);
    TRY(is_ready);
  }
  return tasks;
}

}  // namespace

Result<Recipe> recipe(const Project& project, const RecipeOptions& options) {
  const auto state = std::make_shared<RunState>(options);
  if (trim(options.test).empty()) state->options.test = TRY(usual_jest_command(project));
  state->may_edit_settings =
      std::ranges::any_of(options.files, [&](const std::string& name) { return is_folder(project.folder / name); });
  Criteria criteria = criteria_of(options);
  criteria.levels = options.check_levels;
  criteria.command_for_files = [=](const Workspace& workspace, const Strings& paths) {
    std::vector<fs::path> files;
    for (const auto& path : paths) files.push_back(workspace.root() / path);
    return command_for_files(state->options.test, files);
  };
  return Recipe{
      .name = std::string(kRecipeName),
      .find_tasks = [=](const auto& base) { return tasks_for(project, *state, base.value_or(FileOverlay())); },
      .start = [=](TaskContext& task) { return std::make_unique<MigrationJob>(*state, task); },
      .criteria = criteria,
      .with_work_left = Status::partial,
      .batch_size = kBatchSize,
      .tasks_share_files = true,
      .describe = [=](const std::vector<Task>& tasks) { return description_of(tasks, state->surveys); },
      .follow_up =
          [=](const Notify& notify) {
            return removal_recipe(project, state->options, state->may_edit_settings, notify);
          }};
}

}  // namespace regreen::enzyme
