#include "recipes/pytest/follow_up.h"

#include "judge/outcomes.h"
#include "recipes/pytest/commands.h"
#include "recipes/pytest/pytest.h"
#include "recipes/pytest/tasks.h"

namespace regreen::pytest {
namespace {

class CommandsJob final : public Job {
 public:
  CommandsJob(TaskContext& task, Findings commands) : task_(task), commands_(std::move(commands)) {}

  Result<Verdict> prepare() override { return Verdict{.remaining = commands_}; }
  Checks checks() override { return {}; }
  PromptSpec prompt_spec() override { return {Draft(task_.project(), task_.base(), task_.scope)}; }
  bool has_prompt() const override { return false; }

 private:
  TaskContext& task_;
  Findings commands_;
};

}  // namespace

Result<Findings> commands_to_change(const Project& project, const Strings& moved) {
  // What is too large or closed to the user is no script of the project.
  const ReadModule read = [&](const std::string& path) { return project.read(path, {}).value_or(Content()); };
  return commands_that_miss(moved, TRY(project.list(".", {})), read);
}

Result<std::optional<Recipe>> review_of_commands(const Project& project, const RecipeOptions& options,
                                                 const Notify& notify) {
  const Strings moved = TRY(files_for_pytest_only(project, options));
  const Findings commands = TRY(commands_to_change(project, moved));
  if (commands.empty()) return std::nullopt;
  if (moved.empty()) {
    Strings places;
    for (const auto& found : commands) places.push_back(fmt::format("{}:{}", project.shown(found.path), found.line));
    notify("Before any test moves, make these commands run pytest, or they will miss it: " + first_few(places));
    return std::nullopt;
  }
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = [](const auto& /*base*/) { return std::vector{Task{"the commands that run the tests"}}; },
                .start = [=](TaskContext& task) { return std::make_unique<CommandsJob>(task, commands); },
                .without_gain = Status::review};
}

}  // namespace regreen::pytest
