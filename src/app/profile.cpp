#include "app/profile.h"

#include "app/history.h"
#include "app/recipe_options.h"
#include "app/workspace_options.h"

namespace regreen::app {

Result<speedup::Ranking> profile_specs(const Invocation& invocation, const Run::Listener& listener) {
  WorkspaceOptions options = workspace_options(invocation);
  const auto journal = TRY(journal_for_reading(invocation));
  options.journal = journal.get();
  const auto workspace = TRY(Workspace::open(invocation.project, options));
  RecipeOptions recipe = TRY(recipe_options(invocation));
  recipe.on_skip = [&](const std::string& why) { listener({"", Notice{"Skipped: " + why}}); };
  speedup::Ranking ranking = TRY(speedup::rank(*workspace, recipe, [&](const Event& event) {
    listener({"", event});
    return Result<>();
  }));
  for (const auto& notice : TRY(workspace->release())) listener({"", Notice{notice}});
  return ranking;
}

}  // namespace regreen::app
