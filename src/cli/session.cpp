#include "cli/session.h"

#include <unistd.h>

#include <thread>

#include "cli/recipes.h"
#include "cli/shards.h"
#include "cli/wiring.h"
#include "report/json_report.h"
#include "report/progress.h"
#include "report/terminal.h"

namespace regreen {
namespace {

Result<Recipe> recipe_with_tasks_left(Invocation invocation, const std::optional<Inheritance>& inheritance,
                                      const Reviewer& reviewer, const Notify& on_skip) {
  if (inheritance && has_a_task_for_each_file(invocation)) {
    invocation.files.clear();
    for (const auto& [target, checkpoint] : inheritance->checkpoints) {
      if (!checkpoint.ended && is_file(invocation.project.folder / target)) invocation.files.push_back(target);
    }
    if (invocation.files.empty()) return Recipe{.name = invocation.recipe};
  }
  Recipe recipe = TRY(recipe_of(invocation, reviewer, on_skip));
  if (const auto shard = TRY(shard_of(invocation))) {
    std::erase_if(recipe.tasks,
                  [&](const Task& task) { return !shard->holds(invocation.project.from_root(task.target)); });
    recipe.in_other_shards = recipe.landing_together;
    std::erase_if(recipe.in_other_shards, [&](const std::string& path) { return shard->holds(path); });
  }
  return recipe;
}

RunStarted start_of(const Invocation& invocation, const Recipe& recipe, const std::optional<Inheritance>& inheritance,
                    bool has_model, const Strings& skipped) {
  const Project& project = invocation.project;
  const std::string proposer = !invocation.agent.empty() ? "agent" : has_model ? model_name(invocation) : "none";
  RunStarted started{recipe.name, proposer, project.folder.lexically_relative(project.root), invocation.arguments};
  started.branch = CheckedOutBranch::current(project).name();
  started.skipped = skipped;
  if (inheritance) {
    for (const auto& [target, checkpoint] : inheritance->checkpoints) started.targets.push_back(target);
  } else {
    for (const auto& task : recipe.tasks) started.targets.push_back(task.target);
  }
  return started;
}

}  // namespace

int test_jobs_of(const Invocation& invocation, bool has_agent) {
  const auto cores = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  // An agent needs its workspace while it waits for its model.
  return invocation.test_jobs.value_or(has_agent ? invocation.jobs : cores);
}

Caps caps_of(const Invocation& invocation) {
  // An untrusted project's caps hold, but do not lift the default caps.
  const bool sets_cost = invocation.max_cost && !has(invocation.untrusted, "max-cost");
  const bool sets_requests = invocation.max_requests && !has(invocation.untrusted, "max-requests");
  return {.requests = invocation.max_requests,
          .cost_usd = invocation.max_cost,
          .default_for_known_prices = !sets_cost,
          .default_for_unknown_prices = !sets_cost && !sets_requests,
          .jobs = invocation.jobs};
}

RunOptions run_options(const Invocation& invocation, const Session& session, Budget& budget) {
  WorkspaceOptions workspace = workspace_options(invocation);
  // Whatever this command's model, the changes that it takes over may be a model's.
  workspace.runs_model_code |= session.inheritance.has_value();
  return {
      .workspace = workspace,
      .conversation = {invocation.protocol == "text" ? Protocol::text : Protocol::tools, invocation.max_attempts,
                       invocation.restarts},
      .budget = &budget,
      .agent = invocation.agent,
      .use_rules = !invocation.no_rules,
      .extra_instructions = session.extra_instructions,
      .dry_run = invocation.dry_run,
      .lands_first_at_once = session.lands_first_at_once,
      .jobs = invocation.jobs,
      .test_jobs = test_jobs_of(invocation, !invocation.agent.empty()),
  };
}

Result<> with_how_to_resume(Result<> done) {
  if (!done && done.error().kind == ErrorKind::interrupted)
    done.error().message += "; `regreen resume` goes on from here";
  return done;
}

Result<Summary> carry_out(const Invocation& invocation, const Session& session) {
  const Project& project = invocation.project;
  const bool verifies = invocation.command == "verify";
  const Inheritance inherited = session.inheritance.value_or(Inheritance());
  ProgressDisplay display;
  const Notify notify = [&](const std::string& text) { display.notice(text); };
  const auto model = verifies ? nullptr : TRY(model_for(invocation, notify));
  Spending spending(caps_of(invocation), inherited.spent);
  CircuitBreaker breaker({.max_failures = invocation.max_failures, .is_free = model && is_free(*model)});
  Budget budget(model.get(), spending, breaker);

  // Bad input leaves no trace, and a crash may have left other files in the place of those to be read.
  auto journal = verifies || Journal::exists(project.state_folder())
                     ? TRY(verifies ? journal_for_reading(invocation) : open_journal(project))
                     : nullptr;
  Strings skipped;
  const Notify on_skip = [&](const std::string& why) { skipped.push_back(why); };
  Recipe recipe =
      TRY(recipe_with_tasks_left(invocation, session.inheritance, reviewer_at_terminal(invocation, display), on_skip));
  if (session.leaves_out) std::erase_if(recipe.tasks, session.leaves_out);
  if (!journal) journal = TRY(open_journal(project));

  Summary summary =
      inherited.run.empty() ? Summary{TRY(journal->start_run())} : TRY(summary_of(*journal, inherited.run));
  const Descriptor claim = verifies || !inherited.run.empty() ? Descriptor() : TRY(claim_run(project, summary.run));
  Run run(project, *journal, summary.run, recipe, run_options(invocation, session, budget), [&](const Entry& entry) {
    summary.add(entry);
    display.add(entry);
    if (session.listener) session.listener(entry);
  });
  TRY(run.emitter("")(start_of(invocation, recipe, session.inheritance, model != nullptr, skipped)));
  for (const auto& [target, checkpoint] : inherited.checkpoints) {
    if (checkpoint.ended && inherited.run.empty()) TRY(run.emitter(target)(*checkpoint.ended));
  }
  display.expect(summary.tasks.size(), recipe.tasks.size(), summary.usage);

  const Result<> done = run.execute(inherited.checkpoints);
  TRY(verifies ? done : with_how_to_resume(done));
  return summary;
}

int conclude(const Invocation& invocation, const Summary& summary, Json more_fields) {
  if (invocation.json) more_fields.update(json_of(summary));
  print(invocation.json ? json_document(more_fields) : results_text(summary, Style::of(STDOUT_FILENO)));
  for (const auto& error : errors_in(summary)) complain(error);
  return summary.exit_status();
}

Result<Descriptor> claim_run(const Project& project, const std::string& run) {
  const fs::path folder = project.state_folder() / "runs" / run;
  TRY(make_folders(folder));
  return lock_if_free(folder, Sharing::exclusive);
}

}  // namespace regreen
