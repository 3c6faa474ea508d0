#include "app/request.h"

#include "app/recipes.h"
#include "recipes/toml_file.h"

namespace regreen::app {

bool Request::has_task_per_file() const {
  return action == Action::migrate || (action == Action::solve && traits_of(recipe).has_task_per_file);
}

std::string Request::command_name() const {
  switch (action) {
    case Action::migrate:
      return "migrate";
    case Action::verify:
      return "verify";
    case Action::evaluate:
      return "eval";
    case Action::diagnose:
      return "doctor";
    case Action::solve:
      break;
  }
  return recipe;
}

Fields options_taken_by(const Request& request) {
  using O = Options;
  const Fields many_files = request.has_task_per_file() ? concat({kJobOptions, {&O::shard}}) : Fields();
  switch (request.action) {
    case Action::migrate:
      return concat(
          {{&O::test, &O::no_rules, &O::no_source_edits, &O::allow}, kJudgeOptions, kProposerOptions, many_files});
    case Action::verify:
      return concat({{&O::test, &O::base, &O::no_source_edits, &O::corpus, &O::holdout, &O::leave_out, &O::allow},
                     kJudgeOptions,
                     kJobOptions});
    case Action::evaluate:
      return concat({{&O::models, &O::agents, &O::prompts, &O::protocols, &O::case_globs, &O::repeats, &O::baseline,
                      &O::html, &O::no_rules, &O::timeout, &O::base_url},
                     kLimitOptions,
                     kJobOptions,
                     kWorkspaceOptions});
    case Action::diagnose:
      return concat({{&O::test, &O::model, &O::base_url}, kWorkspaceOptions});
    case Action::solve:
      break;
  }
  return concat({traits_of(request.recipe).options, kJudgeOptions, kProposerOptions, many_files});
}

Result<> check_options(const Request& request) {
  // `migrate` and `verify` accept these options, but only some recipes use them.
  const Fields recipe_specific = {&Options::holdout, &Options::leave_out, &Options::allow, &Options::no_source_edits,
                                  &Options::corpus};
  const Fields taken = options_taken_by(request);
  for (const Field field : fields_set_in(request.options)) {
    if (!includes(taken, field)) return unknown_flag(request.command_name(), spec_of(field).name, names_of(taken));
    if (!includes(recipe_specific, field) || includes(traits_of(request).options, field)) continue;
    Strings recipes;
    for (const RecipeTraits* traits : built_in_recipes()) {
      if (includes(traits->options, field)) recipes.emplace_back(traits->name);
    }
    return fail(ErrorKind::usage, "--{} is only for {}", spec_of(field).name, join(recipes, ", "));
  }
  return {};
}

tl::unexpected<Error> unknown_flag(const std::string& command, const std::string& flag, const Strings& known) {
  return fail(ErrorKind::usage, "{} has no flag --{}{}", command, flag, suggestion(flag, known, "--"));
}

Request request_to_solve(const std::string& recipe) {
  return {traits_of(recipe).has_own_command ? Action::solve : Action::migrate, recipe};
}

}  // namespace regreen::app
