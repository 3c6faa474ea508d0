#include "recipes/pytest/pytest.h"

#include "base/regex.h"
#include "base/shell.h"
#include "recipes/custom/custom.h"
#include "recipes/custom/manifest.h"
#include "recipes/pytest/follow_up.h"
#include "recipes/pytest/job.h"
#include "recipes/pytest/tasks.h"
#include "testing/run_tests.h"

namespace regreen::pytest {
namespace {

constexpr std::size_t kBatchSize = 25;
constexpr int kFirstWithSubtests = 9;

// The project's own Python, even where it runs its tests in another way so far.
Result<std::string> usual_pytest_command(const Project& project) {
  static const Regex python(R"(^(.*python3?) (?:-m pytest|manage\.py test)$)");
  std::string program = is_file(project.folder / ".venv/bin/python") ? ".venv/bin/python" : "python3";
  python.search(TRY(usual_test_command(project.folder)).value_or(""), &program);
  return program + " -m pytest";
}

// 0 for a command of the user's that does not tell, such as a script.
Result<int> major_version(const Project& project, const std::string& test) {
  static const Regex runner(R"(^(.*\bpytest)(?: |$))"), version(R"(pytest (?:version )?(\d+)\.)");
  static const Regex missing(R"(No module named '?pytest|pytest: (command )?not found)");
  std::string program;
  if (!runner.search(test, &program)) return 0;
  Command command = Command::shell(program + " --version");
  command.folder = project.folder;
  command.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  const Exit exit = TRY(run(command));
  int major = 0;
  if (version.search(exit.output, &major) || !missing.search(exit.output)) return major;
  const std::string install = program.starts_with("uv ")       ? "uv add --dev pytest"
                              : program.starts_with("poetry ") ? "poetry add --group dev pytest"
                              : program.ends_with(" -m pytest")
                                  ? replace_all(program, "-m pytest", "-m pip install pytest")
                                  : "python3 -m pip install pytest";
  return fail(ErrorKind::environment, "pytest is not installed. Run `{}`, or give its command with --test", install);
}

}  // namespace

Result<Recipe> recipe(const Project& project, const RecipeOptions& options) {
  // A user's own recipe may have had this name first.
  if (is_file(project.folder / kRecipeName / custom::kManifestName)) return custom::recipe(project, options);
  const auto state = std::make_shared<RunState>(RunState{options});
  if (trim(options.test).empty()) state->options.test = TRY(usual_pytest_command(project));
  const std::string command = command_with(state->options.test, "{file}");
  Criteria criteria = criteria_of(options);
  // The old suite is what unittest runs, and pytest would add each mixin whose name starts with Test.
  criteria.tests = {{"export REGREEN_WITHOUT_MIXINS=1 && " + command, command}};
  criteria.may_rename_tests = true;
  const auto find_tasks = [=](const std::optional<FileOverlay>& base) -> Result<std::vector<Task>> {
    std::vector<Task> tasks = TRY(tasks_for(project, options, base.value_or(FileOverlay())));
    if (!tasks.empty())
      state->strategy.has_subtests_fixture = TRY(major_version(project, state->options.test)) >= kFirstWithSubtests;
    // `verify` has no follow-up, so its first task asks about the commands.
    if (base && !tasks.empty()) {
      Strings moved;
      for (const auto& task : tasks) append(moved, task.files);
      state->questions[tasks.front().target] = TRY(commands_to_change(project, moved));
    }
    return tasks;
  };
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = find_tasks,
                .start = [=](TaskContext& task) { return std::make_unique<MigrationJob>(*state, task); },
                .criteria = std::move(criteria),
                .batch_size = kBatchSize,
                .follow_up = [=](const Notify& notify) { return review_of_commands(project, options, notify); }};
}

}  // namespace regreen::pytest
