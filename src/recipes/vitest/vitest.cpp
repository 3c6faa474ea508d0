#include "recipes/vitest/vitest.h"

#include "base/regex.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "recipes/javascript/stored_snapshots.h"
#include "recipes/targets.h"
#include "recipes/vitest/removal.h"

namespace regreen::vitest {
namespace {

// An interrupt loses the changes that have not landed.
constexpr std::size_t kFilesInBatch = 10;

// Only the recipe or a person edits the files beside the test, and the tests are compared with those edits in place.
Scope scope_of_test(const std::string& path, const Project& project, const FileOverlay& base) {
  const auto is_for_tests = [](const ChangedFile& file) {
    return is_runner_setting(file.path()) ||
           (is_test_file(file.path()) && !file.path().ends_with(".snap") && file.before.find("test").empty());
  };
  Strings allowed = {"**/package.json", "**/vite.config.*", "**/vitest.*", "**/*.vitest.*"};
  // For `verify`: the set-up files that went with Jest.
  for (const auto& [changed, text] : base) {
    if (is_file(project.root / copy_for_vitest(changed))) allowed.push_back(changed);
  }
  return {.targets = {path, snapshot_path_of(path)},
          .allowed = allowed,
          .may_remove = true,
          .tolerates = is_for_tests,
          .tolerates_in_manifest = [](const ChangedFile& /*file*/) { return true; }};
}

Result<std::vector<Task>> tasks_for_tests(const Project& project, const RecipeOptions& options,
                                          const FileOverlay& base) {
  static const Regex wants_jsdom(R"(@jest-environment jsdom|(testEnvironment["']?:\s*["']|--env[= ])[\w-]*jsdom)");
  const auto is_wanted = [](const auto& path, const auto& text) { return looks_like_jest_test(path, decoded(text)); };
  const auto check = [](const std::string& name, const std::string& /*text*/) -> Result<> {
    if (is_script_path(name)) return {};
    return fail(ErrorKind::usage, "{} has no Jest tests", name);
  };
  std::vector<Task> tasks;
  Strings names = {"package.json", config_named(project, "jest.config", base)};
  for (const auto& path : TRY(targets_in(project, options, base, {is_script_path, is_wanted, check}))) {
    tasks.push_back({project.shown(path), {path}, scope_of_test(path, project, base)});
    names.push_back(project.shown(path));
  }
  const bool needs_jsdom = std::ranges::any_of(names, [&](const std::string& name) {
    return wants_jsdom.search(read_shown(project, name, base).value_or(Content()).value_or(""));
  });
  if (!tasks.empty()) TRY(check_installed(project, needs_jsdom ? Strings{"vitest", "jsdom"} : Strings{"vitest"}));
  return tasks;
}

// For `verify`, the test script may no longer say how Jest was started.
Result<std::string> manifest_before(const Project& project, const RecipeOptions& options) {
  if (!options.base_name.empty()) {
    const auto old = project.git({"show", fmt::format("{}:{}", options.base_name, project.from_root("package.json"))});
    if (old) return *old;
  }
  return TRY(read_shown(project, "package.json", {})).value_or("");
}

}  // namespace

Result<Recipe> recipe(const Project& project, const RecipeOptions& options) {
  const auto state = std::make_shared<RunState>();
  state->options = options;
  state->commands = commands_for(project, TRY(manifest_before(project, options)), std::string(trim(options.test)));
  Criteria criteria = criteria_of(options);
  // A threshold for coverage would fail a run of one file.
  criteria.tests = {
      {state->commands.jest + " --coverage=false --runTestsByPath {file}", state->commands.vitest + " {file}"}};
  criteria.may_rename_tests = true;  // the job's own check allows that only for the rows of a table
  return Recipe{
      .name = std::string(kRecipeName),
      .find_tasks = [=](const auto& base) { return tasks_for_tests(project, options, base.value_or(FileOverlay())); },
      .start = [=](TaskContext& task) { return std::make_unique<MoveJob>(*state, task); },
      .criteria = std::move(criteria),
      .given = Recipe::Given::diff_if_any,
      .batch_size = kFilesInBatch,
      .tasks_share_files = true,
      .follow_up = [=](const Notify& notify) { return removal_recipe(project, *state, notify); }};
}

}  // namespace regreen::vitest
