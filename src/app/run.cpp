#include "app/run.h"

#include <thread>

#include "app/history.h"
#include "app/models.h"
#include "app/recipes.h"
#include "app/shards.h"
#include "app/stored_request.h"
#include "app/workspace_options.h"

namespace regreen::app {
namespace {

// A follow-up depends on the paths that the user gave. They may be gone by now, which must not fail a resumed run.
decltype(Recipe::follow_up) follow_up_in(const Invocation& whole) {
  const Result<Recipe> recipe = load_recipe(whole);
  return recipe ? recipe->follow_up : nullptr;
}

Result<Recipe> recipe_with_tasks_left(const Invocation& whole, const RunContext& context, const Notify& on_skip) {
  Invocation invocation = whole;
  Request& request = invocation.request;
  if (context.prior_work && request.has_task_per_file()) {
    request.paths.clear();
    for (const auto& [target, checkpoint] : context.prior_work->checkpoints) {
      if (!checkpoint.ended && is_file(invocation.project.folder / target)) request.paths.push_back(target);
    }
    if (request.paths.empty()) return Recipe{.name = request.recipe, .follow_up = follow_up_in(whole)};
  }
  Recipe recipe = TRY(load_recipe(invocation, context.reviewer, on_skip));
  if (context.prior_work && recipe.follow_up) recipe.follow_up = follow_up_in(whole);
  if (const auto shard = TRY(shard_of(invocation))) {
    std::erase_if(recipe.tasks,
                  [&](const Task& task) { return !shard->holds(invocation.project.from_root(task.target)); });
    recipe.in_other_shards = recipe.landing_together;
    std::erase_if(recipe.in_other_shards, [&](const std::string& path) { return shard->holds(path); });
  }
  if (context.skips_task) std::erase_if(recipe.tasks, context.skips_task);
  return recipe;
}

RunStarted start_event(const Invocation& invocation, const Recipe& recipe, const std::optional<PriorWork>& prior_work,
                       bool has_model, const Strings& skipped) {
  const Project& project = invocation.project;
  const std::string proposer = invocation.has_agent() ? "agent" : has_model ? model_name(invocation) : kNoModel;
  RunStarted started{recipe.name, proposer, project.folder.lexically_relative(project.root),
                     encode_request(invocation.request)};
  started.branch = CheckedOutBranch::current(project).name();
  started.skipped = skipped;
  started.is_brief = recipe.has_brief_output;
  if (prior_work) {
    for (const auto& [target, checkpoint] : prior_work->checkpoints) started.targets.push_back(target);
  } else {
    for (const auto& task : recipe.tasks) started.targets.push_back(task.target);
  }
  return started;
}

RunOptions run_options(const Invocation& invocation, const RunContext& context, Budget& budget) {
  const Options& options = invocation.options;
  WorkspaceOptions workspace = workspace_options(invocation);
  // Changes taken over from an earlier run or from shards may be a model's, even if this request has no model.
  workspace.runs_model_code |= context.prior_work.has_value();
  ConversationOptions conversation;
  conversation.protocol = options.protocol.value_or(conversation.protocol);
  conversation.max_attempts = options.max_attempts.value_or(conversation.max_attempts);
  conversation.restarts = options.restarts.value_or(conversation.restarts);
  return {
      .workspace = workspace,
      .conversation = conversation,
      .budget = &budget,
      .agent = options.agent.value_or(""),
      .use_rules = !options.no_rules.value_or(false),
      .extra_instructions = context.extra_instructions,
      .dry_run = options.dry_run.value_or(false),
      .lands_first_at_once = context.lands_first_at_once,
      .jobs = options.jobs.value_or(1),
      .test_jobs = test_jobs_of(options, invocation.has_agent()),
  };
}

// The recipe's follow-up, without the tasks that the resumed run has finished.
Result<std::optional<Recipe>> follow_up_of(const Recipe& recipe, const Invocation& invocation,
                                           const RunContext& context, const Run::Listener& listener) {
  // A shard sees only a part of the changes, and leaves the follow-up to `merge`.
  if (!recipe.follow_up || invocation.request.action == Action::verify || TRY(shard_of(invocation)))
    return std::nullopt;
  const Notify notify = [&](const std::string& text) { listener({"", Notice{text}}); };
  Result<std::optional<Recipe>> found = catch_exceptions([&] { return recipe.follow_up(notify); });
  if (!found && found.error().kind == ErrorKind::interrupted) return found;
  // The run's changes have landed, so its results must still be reported.
  if (!found) notify("Could not tell whether more work is due: " + found.error().message);
  if (!found || !*found) return std::nullopt;
  Recipe next = TRY(with_tasks(std::move(**found), invocation.project, std::nullopt));
  const Checkpoints& prior = context.prior_work ? context.prior_work->checkpoints : Checkpoints();
  std::erase_if(next.tasks, [&](const Task& task) {
    return (prior.contains(task.target) && prior.at(task.target).ended) ||
           (context.skips_task && context.skips_task(task));
  });
  return next.tasks.empty() ? std::nullopt : std::optional(std::move(next));
}

// An empty diff needs no test command and no workspace.
Result<Summary> report_empty_diff(const Invocation& invocation, const DiffBase& base, const RunContext& context) {
  const std::string target = "the changes since " + base.name;
  const Recipe recipe{.name = std::string(traits_of(invocation.request).name), .tasks = {{target}}};
  const auto journal = TRY(Journal::in_memory());
  Summary summary{TRY(journal->start_run())};
  const TaskEnded ended{.status = Status::unchanged, .evidence = {"nothing differs from " + base.name}};
  for (const Entry& entry :
       {Entry{"", start_event(invocation, recipe, std::nullopt, false, {})}, Entry{target, ended}}) {
    summary.add(entry);
    context.listener(entry);
  }
  return summary;
}

}  // namespace

Result<Summary> run_request(const Invocation& invocation, const RunContext& context) {
  const Project& project = invocation.project;
  if (context.on_notice) std::ranges::for_each(invocation.notices, context.on_notice);
  const bool verifies = invocation.request.action == Action::verify;
  const PriorWork prior = context.prior_work.value_or(PriorWork());
  const auto model = verifies ? nullptr : TRY(model_for(invocation, context.on_notice));
  Spending spending(caps_of(invocation), prior.spent);
  CircuitBreaker breaker({.max_failures = invocation.options.max_failures, .is_free = model && is_free(*model)});
  Budget budget(model.get(), spending, breaker);

  // An existing journal is opened first, to restore the files that a crash left swapped. A new journal is created
  // last, so that bad input leaves no trace.
  auto journal = verifies || Journal::exists(project.state_folder())
                     ? TRY(verifies ? journal_for_reading(invocation) : open_journal(project))
                     : nullptr;
  if (invocation.base && !TRY(differs_from(project, invocation.base->commit)))
    return report_empty_diff(invocation, *invocation.base, context);
  Strings skipped;
  const Notify on_skip = [&](const std::string& why) { skipped.push_back(why); };
  const Recipe recipe = TRY(recipe_with_tasks_left(invocation, context, on_skip));
  if (!journal) journal = TRY(open_journal(project));

  Summary summary = prior.run.empty() ? Summary{TRY(journal->start_run())} : TRY(summary_of(*journal, prior.run));
  const Descriptor claim = verifies || !prior.run.empty() ? Descriptor() : TRY(claim_run(project, summary.run));
  const Run::Listener listener = [&](const Entry& entry) {
    summary.add(entry);
    context.listener(entry);
  };
  RunOptions options = run_options(invocation, context, budget);
  std::optional<Run> run(std::in_place, project, *journal, summary.run, recipe, options, listener);
  RunStarted started = start_event(invocation, recipe, context.prior_work, model != nullptr, skipped);
  TRY(run->emitter("")(started));
  if (recipe.describe && !recipe.tasks.empty()) TRY(run->emitter("")(Notice{recipe.describe(recipe.tasks)}));
  for (const auto& [target, checkpoint] : prior.checkpoints) {
    if (checkpoint.ended && prior.run.empty()) TRY(run->emitter(target)(*checkpoint.ended));
  }
  if (context.on_planned) context.on_planned(summary.tasks.size(), recipe.tasks.size(), summary.usage);

  const Result<> done = run->execute(prior.checkpoints);
  TRY(verifies ? done : with_resume_hint(done));
  run.reset();

  const std::optional<Recipe> follow_up = TRY(follow_up_of(recipe, invocation, context, listener));
  if (!follow_up) return summary;
  options.use_rules = true;
  options.extra_instructions.clear();
  run.emplace(project, *journal, summary.run, *follow_up, options, listener);
  // As on resuming, a further start event adds its targets to the run.
  for (const auto& task : follow_up->tasks) {
    if (!has(started.targets, task.target)) started.targets.push_back(task.target);
  }
  TRY(run->emitter("")(started));
  const Result<> followed = run->execute({});
  run.reset();  // it refers to `follow_up`
  TRY(with_resume_hint(followed));
  return summary;
}

Result<> run_unrecorded(const Invocation& invocation, Budget& budget, std::mutex& core, const Run::Listener& listener) {
  RunOptions options = run_options(invocation, {}, budget);
  options.test_mutex = &core;
  const Recipe recipe = TRY(load_recipe(invocation));
  const auto journal = TRY(Journal::in_memory());
  return Run(invocation.project, *journal, TRY(journal->start_run()), recipe, options, listener).execute({});
}

Result<> check_has_work(const Invocation& invocation) {
  const Recipe recipe = TRY(load_recipe(invocation));
  if (recipe.tasks.empty()) return fail(ErrorKind::usage, "that command finds no file to work on");
  const auto journal = TRY(Journal::in_memory());
  WorkspaceOptions options = workspace_options(invocation);
  options.journal = journal.get();
  const auto workspace = TRY(Workspace::open(invocation.project, options));
  for (const Task& task : recipe.tasks) {
    if (!TRY(baseline_of(recipe, task, *workspace)).complete()) return {};
  }
  return fail(ErrorKind::usage, "that command finds nothing to do");
}

int test_jobs_of(const Options& options, bool has_agent) {
  const auto cores = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  // An agent needs its workspace while it waits for its model.
  return options.test_jobs.value_or(has_agent ? options.jobs.value_or(1) : cores);
}

Result<> with_resume_hint(Result<> done) {
  if (!done && done.error().kind == ErrorKind::interrupted)
    done.error().message += "; `regreen resume` goes on from here";
  return done;
}

}  // namespace regreen::app
