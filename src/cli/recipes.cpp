#include "cli/recipes.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "base/shell.h"
#include "cli/wiring.h"
#include "recipes/codemod/codemod.h"
#include "recipes/codemod/folder.h"
#include "recipes/custom/custom.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/fix/fix.h"
#include "recipes/speedup/speedup.h"
#include "recipes/toml_file.h"

namespace regreen {
namespace {

struct Entrance {
  Result<Recipe> (*declare)(const Project&, const RecipeOptions&);
  bool is_a_command = false;  // or else it is run by `migrate`
};

const std::map<std::string_view, Entrance> kBuiltIn = {
    {"fix", {fix_recipe, true}},
    {speedup::kRecipeName, {speedup::recipe, true}},
    {enzyme::kRecipeName, {enzyme::recipe}},
    {codemod::kRecipeName, {codemod::writing_recipe, true}},
};

Result<Entrance> entrance_of(const Invocation& invocation) {
  const std::string& name = invocation.recipe;
  const bool migrates = invocation.command == "migrate";
  if (kBuiltIn.contains(name) && !(migrates && kBuiltIn.at(name).is_a_command)) return kBuiltIn.at(name);
  const fs::path folder = invocation.project.folder / name;
  if (is_file(folder / "recipe.toml")) return Entrance{custom::recipe};
  if (codemod::is_codemod_folder(folder)) return Entrance{codemod::applying_recipe};
  if (kBuiltIn.contains(name)) return fail(ErrorKind::usage, "{0} is a command of its own: regreen {0}", name);
  Strings names;
  for (const auto& [known, entrance] : kBuiltIn) {
    if (!migrates || !entrance.is_a_command) names.emplace_back(known);
  }
  return fail(ErrorKind::usage, "the recipe '{}' is neither {} nor a folder with a recipe.toml or a codemod{}", name,
              join(names, ", "), suggestion(name, names));
}

// The outer repository's git neither lists nor compares such files, so there would seem to be nothing to do.
Result<> check_not_in_submodule(const Project& project, const std::string& given) {
  const fs::path place = project.folder / given;
  const auto owner = Project::find(is_folder(place) ? place : place.parent_path());
  if (!owner || owner->root == project.root || !is_within(owner->root, project.root)) return {};
  if (!is_repository(owner->root)) return {};
  return fail(ErrorKind::usage, "{} is in a submodule or another repository; run regreen from within {}", given,
              project.shown(owner->root));
}

}  // namespace

bool is_built_in_recipe(std::string_view name) { return kBuiltIn.contains(name); }

Strings solving_command(const std::string& recipe) {
  return kBuiltIn.contains(recipe) && kBuiltIn.at(recipe).is_a_command ? Strings{recipe} : Strings{"migrate", recipe};
}

Result<Recipe> recipe_of(const Invocation& invocation, const Reviewer& reviewer, const Notify& on_skip) {
  TRY(invocation.project.check_repository());
  for (const auto& given : invocation.files) {
    if (invocation.command == "verify" || is_folder(invocation.project.folder / given))
      TRY(check_not_in_submodule(invocation.project, given));
  }
  const Entrance entrance = TRY(entrance_of(invocation));
  RecipeOptions options = TRY(recipe_options(invocation));
  options.reviewer = reviewer;
  options.on_skip = on_skip;
  return with_tasks(TRY(entrance.declare(invocation.project, options)), invocation.project,
                    invocation.command == "verify" ? Content(invocation.base) : Content());
}

bool has_a_task_for_each_file(const Invocation& invocation) {
  return invocation.command == "migrate" || invocation.command == "speedup";
}

Reviewer reviewer_at_terminal(const Invocation& invocation, ProgressDisplay& display) {
  if (invocation.json || invocation.dry_run || isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return {};
  return [&display](const std::string& name, const std::string& text) -> Result<Content> {
    display.finish();
    std::cerr << printable(name) << " is ready for you. [e]dit it now, [g]o on as it is, or [s]top here? ";
    std::string answer;
    if (!std::getline(std::cin, answer)) answer = "s";
    const bool edits = answer.empty() || answer.starts_with('e');
    const bool goes_on = edits || answer.starts_with('g');
    if (goes_on) TRY(write_output(name, text));
    // The editor needs the terminal, which no other child gets.
    const bool has_failed = edits && std::system(("${VISUAL:-${EDITOR:-vi}} " + shell_path(name)).c_str()) != 0;
    display.resume();
    if (has_failed)
      return fail(ErrorKind::usage, "the editor failed; edit {} yourself, and give the same command again", name);
    return goes_on ? read_if_present(name) : Content();
  };
}

}  // namespace regreen
