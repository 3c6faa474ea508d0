#include "app/recipe_options.h"

#include "app/recipes.h"
#include "testing/run_tests.h"

namespace regreen::app {
namespace {

Result<Content> read_optional_text(const Project& project, const std::optional<std::string>& file) {
  return file.value_or("").empty() ? Content() : TRY(read_text(project.folder / *file));
}

// The outer repository's git does not list or compare a submodule's files, so regreen would find nothing to do.
Result<> check_not_in_submodule(const Project& project, const std::string& given) {
  const fs::path place = project.folder / given;
  const auto owner = Project::find(is_folder(place) ? place : place.parent_path());
  if (!owner || owner->root == project.root || !is_within(owner->root, project.root)) return {};
  if (!is_repository(owner->root)) return {};
  return fail(ErrorKind::usage, "{} is in a submodule or another repository; run regreen from within {}", given,
              project.shown(owner->root));
}

}  // namespace

Result<std::string> test_command(const Invocation& invocation) {
  if (std::string given = invocation.options.test.value_or(""); !trim(given).empty()) return given;
  const Project& project = invocation.project;
  for (fs::path folder = project.folder;; folder = folder.parent_path()) {
    if (auto usual = TRY(usual_test_command(folder))) {
      if (folder == project.folder) return std::move(*usual);
      return fmt::format("cd {} && {}", folder.lexically_relative(project.folder).string(), *usual);
    }
    if (folder == project.root || !folder.has_relative_path()) break;
  }
  return fail(ErrorKind::usage, "cannot detect the test command; give it with --test");
}

Result<> check_paths(const Invocation& invocation) {
  const Project& project = invocation.project;
  TRY(project.check_repository());
  for (const auto& given : invocation.request.paths) {
    if (invocation.request.action == Action::verify || is_folder(project.folder / given))
      TRY(check_not_in_submodule(project, given));
  }
  return {};
}

Result<RecipeOptions> recipe_options(const Invocation& invocation) {
  const Options& options = invocation.options;
  const std::string test =
      traits_of(invocation.request).needs_test_command ? TRY(test_command(invocation)) : options.test.value_or("");
  const auto prompt = TRY(read_optional_text(invocation.project, options.prompt));
  const auto example = TRY(read_optional_text(invocation.project, options.example));
  return RecipeOptions{
      .recipe = invocation.request.recipe,
      .files = invocation.request.paths,
      .allow = options.allow,
      .test = test,
      .holdout = options.holdout.value_or(""),
      .leave_out = options.leave_out,
      .checks = options.checks,
      .timeout = options.timeout ? std::optional(Seconds(*options.timeout)) : std::nullopt,
      .check_levels = invocation.check_levels,
      .prompt = prompt,
      .example = example,
      .no_source_edits = options.no_source_edits.value_or(false),
      .corpus = options.corpus,
      .skips_review = options.yes.value_or(false),
  };
}

}  // namespace regreen::app
