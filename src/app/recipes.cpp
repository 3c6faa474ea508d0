#include "app/recipes.h"

#include "app/recipe_options.h"
#include "recipes/codemod/codemod.h"
#include "recipes/codemod/folder.h"
#include "recipes/custom/custom.h"
#include "recipes/diff/diff.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/fix/fix.h"
#include "recipes/pytest/pytest.h"
#include "recipes/speedup/speedup.h"
#include "recipes/toml_file.h"
#include "recipes/vitest/vitest.h"

namespace regreen::app {
namespace {

using RecipeFactory = Result<Recipe> (*)(const Project&, const RecipeOptions&);

struct BuiltInRecipe {
  RecipeTraits traits;
  RecipeFactory factory;
};

constexpr std::string_view kFixRecipe = "fix";

const std::vector<BuiltInRecipe> kBuiltInRecipes = {
    {{.name = codemod::kRecipeName,
      .options = {&Options::yes, &Options::corpus, &Options::no_rules},
      .has_own_command = true,
      .has_task_per_file = false},
     codemod::writing_recipe},
    {{.name = enzyme::kRecipeName,
      .options = {&Options::test, &Options::no_rules, &Options::no_source_edits},
      .target_pattern = "(?i)test|spec",
      .adjustable_checks = {"eslint", "tsc"}},
     enzyme::recipe},
    {{.name = kFixRecipe,
      .options = {&Options::test, &Options::holdout, &Options::leave_out, &Options::allow},
      .has_own_command = true,
      .has_task_per_file = false,
      .needs_test_command = true,
      .needs_path = false},
     fix_recipe},
    {{.name = vitest::kRecipeName, .options = {&Options::test, &Options::no_rules}, .target_pattern = "(?i)test|spec"},
     vitest::recipe},
    {{.name = pytest::kRecipeName,
      .options = {&Options::test, &Options::no_rules, &Options::allow},
      .target_pattern = "(?i)test"},
     pytest::recipe},
    {{.name = speedup::kRecipeName,
      .options = {&Options::test, &Options::profile, &Options::no_rules},
      .has_own_command = true,
      .uses_test_prof_names = true,
      .target_pattern = R"(_spec\.rb$)",
      .adjustable_checks = {"rubocop"}},
     speedup::recipe},
};

// Not in the table, since no command, issue or folder can name this recipe.
const RecipeTraits kWholeDiffRecipe = {
    .name = diff::kRecipeName, .options = {&Options::test}, .has_task_per_file = false, .needs_test_command = true};

const RecipeTraits kFolderRecipe = {.options = {&Options::test, &Options::no_rules, &Options::allow}};

Result<RecipeFactory> factory_for(const Request& request, const Project& project) {
  if (request.verifies_whole_diff()) return &diff::recipe;
  const std::string& name = request.recipe;
  Strings candidates;
  for (const auto& [traits, factory] : kBuiltInRecipes) {
    if (request.action == Action::migrate && traits.has_own_command) continue;
    if (traits.name == name) return factory;
    candidates.emplace_back(traits.name);
  }
  const fs::path folder = project.folder / name;
  if (is_file(folder / "recipe.toml")) return &custom::recipe;
  if (codemod::is_codemod_folder(folder)) return &codemod::applying_recipe;
  if (traits_of(name).is_built_in()) return fail(ErrorKind::usage, "{0} is a command of its own: regreen {0}", name);
  return fail(ErrorKind::usage, "the recipe '{}' is neither {} nor a folder with a recipe.toml or a codemod{}", name,
              join(candidates, ", "), suggestion(name, candidates));
}

}  // namespace

std::vector<const RecipeTraits*> built_in_recipes() {
  std::vector<const RecipeTraits*> all;
  all.reserve(kBuiltInRecipes.size());
  for (const auto& recipe : kBuiltInRecipes) all.push_back(&recipe.traits);
  return all;
}

const RecipeTraits& traits_of(std::string_view recipe) {
  for (const auto& [traits, factory] : kBuiltInRecipes) {
    if (traits.name == recipe) return traits;
  }
  return kFolderRecipe;
}

const RecipeTraits& traits_of(const Request& request) {
  return request.verifies_whole_diff() ? kWholeDiffRecipe : traits_of(request.recipe);
}

Result<> check_verify_operands(const Request& request, const Project& project) {
  constexpr std::string_view kWhole = "To judge all that has changed, run `regreen verify` alone";
  const std::string& word = request.recipe;
  if (request.action != Action::verify || word.empty()) return {};
  const auto factory = factory_for({Action::verify, word, {"."}}, project);
  if (factory && !request.paths.empty()) return {};
  if (factory)
    return fail(ErrorKind::usage, "verify {0} needs a PATH, as in `regreen verify {0} .`. {1}", word, kWhole);
  if (is_file(project.folder / word) || is_folder(project.folder / word)) {
    return fail(ErrorKind::usage,
                "{0} is a path, and not a folder with a recipe.toml or a codemod. {1}. To judge a fix of that path, "
                "run `regreen verify fix {0}`",
                word, kWhole);
  }
  if (request.paths.empty() && choose_base(project, word))
    return fail(ErrorKind::usage, "{0} is a commit, and not a recipe; did you mean `regreen verify --base {0}`?", word);
  return tl::unexpected(factory.error());
}

std::string default_recipe() { return std::string(kFixRecipe); }

Result<Recipe> load_recipe(const Invocation& invocation, const Reviewer& reviewer, const Notify& on_skip) {
  TRY(check_paths(invocation));
  const RecipeFactory factory = TRY(factory_for(invocation.request, invocation.project));
  RecipeOptions options = TRY(recipe_options(invocation));
  options.reviewer = reviewer;
  options.on_skip = on_skip;
  std::optional<std::string> revision;
  if (invocation.request.action == Action::verify) revision = invocation.options.base.value_or("HEAD");
  if (invocation.base) revision = invocation.base->commit;
  options.base_name = invocation.base ? invocation.base->name : revision.value_or("");
  return with_tasks(TRY(factory(invocation.project, options)), invocation.project, revision);
}

}  // namespace regreen::app
