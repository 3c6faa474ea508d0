#include <unistd.h>

#include "cli/commands.h"
#include "cli/wiring.h"
#include "engine/budget.h"
#include "engine/run.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/fix/fix.h"
#include "recipes/speedup/speedup.h"
#include "report/json_report.h"
#include "report/progress.h"
#include "report/terminal.h"

namespace regreen {
namespace {

struct Entrance {
  Result<Recipe> (*solving)(const Project&, const RecipeOptions&);
  Result<Recipe> (*verifying)(const Project&, const RecipeOptions&, const std::string& revision);
};

const std::map<std::string_view, Entrance> kRecipes = {
    {"fix", {fix_recipe, fix_verification}},
    {enzyme::kRecipeName, {enzyme::migration, enzyme::verification}},
    {speedup::kRecipeName, {speedup::sharing, speedup::verification}},
};

// Shows the run as it goes, and then its results.
Result<int> report_on(const Invocation& invocation, Journal& journal, const RunOptions& options, const Recipe& recipe,
                      ProgressDisplay& display) {
  const Project& project = invocation.project;
  RunStarted started{recipe.name, options.model != nullptr ? model_name(invocation) : "none",
                     project.folder.lexically_relative(project.root), invocation.arguments};
  for (const auto& task : recipe.tasks) started.targets.push_back(task.target);

  Summary summary;
  Run run = TRY(Run::start(project, journal, options, started, [&](const Entry& entry) {
    summary.add(entry);
    display.add(entry);
  }));
  summary.run = run.id();
  TRY(run.carry_out(recipe));
  display.finish();
  print(invocation.json ? json_document(json_of(summary)) : results_text(summary, Style::of(STDOUT_FILENO)));
  for (const auto& error : errors_in(summary)) complain(error);
  return summary.exit_status();
}

}  // namespace

Result<int> solve_command(const Invocation& invocation) {
  if (invocation.profile) return profile_command(invocation);
  const Project& project = invocation.project;
  const RecipeOptions options = TRY(recipe_options(invocation));
  ProgressDisplay display;
  const auto model = TRY(model_for(invocation, [&](const std::string& text) { display.notice(text); }));
  std::optional<Budget> budget;
  if (model) budget.emplace(*model, Caps{invocation.max_requests, invocation.max_cost});

  // Bad input leaves no trace, but the files must be read again if a crash had left others in their place.
  const auto solving = kRecipes.at(invocation.recipe).solving;
  TRY(solving(project, options));
  const auto journal = TRY(open_journal(project));
  const Recipe recipe = TRY(solving(project, options));

  const RunOptions run_options{
      .workspace = workspace_options(invocation),
      .conversation = {invocation.protocol == "text" ? Protocol::text : Protocol::tools, invocation.max_attempts,
                       invocation.restarts},
      .model = budget ? &*budget : nullptr,
      .use_rules = !invocation.no_rules,
      .dry_run = invocation.dry_run,
  };
  return report_on(invocation, *journal, run_options, recipe, display);
}

Result<int> verify_command(const Invocation& invocation) {
  const Project& project = invocation.project;
  const RecipeOptions options = TRY(recipe_options(invocation));
  const RunOptions run_options{.workspace = workspace_options(invocation)};
  const auto journal = TRY(journal_for_reading(invocation));
  const Recipe recipe = TRY(kRecipes.at(invocation.recipe).verifying(project, options, invocation.base));
  ProgressDisplay display;
  return report_on(invocation, *journal, run_options, recipe, display);
}

}  // namespace regreen
