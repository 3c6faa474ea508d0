#include <unistd.h>

#include <set>

#include "cli/commands.h"
#include "cli/evaluation.h"
#include "cli/recipes.h"
#include "cli/session.h"
#include "cli/trust.h"
#include "cli/wiring.h"
#include "eval/results.h"
#include "eval/trials.h"
#include "report/json_report.h"

namespace regreen {
namespace {

using eval::Case;
using eval::Trial;
using eval::Variant;

// Given to the evaluation, these take the place of each case's own.
const Strings kFlagsForEveryCase = {"max-attempts", "restarts",  "no-rules", "example",
                                    "timeout",      "workspace", "pass-env", "expose"};

// The models of the variants, under one budget.
class Panel {
 public:
  Panel(const Invocation& invocation, const Usage& spent, ProgressDisplay& display)
      : invocation_(invocation), spending_(caps_of(invocation), spent), display_(display) {}

  Spending& spending() { return spending_; }

  CircuitBreaker& breaker_of(const Variant& variant) {
    const CircuitBreaker::Options options{.max_failures = invocation_.max_failures, .counts_only_errors = true};
    const std::scoped_lock guard(mutex_);
    return breakers_.try_emplace(variant.name, options).first->second;
  }

  // Trials share a model, so that a rate limit slows them together. Each plays a replay from its start.
  Result<std::shared_ptr<Model>> model_of(const Trial& trial) {
    Invocation own = invocation_;
    own.agent = trial.variant->agent;
    own.model = replace_all(trial.variant->model, "{case}", trial.subject->name);
    if (!takes_the_address(own.model)) own.base_url.clear();
    const std::scoped_lock guard(mutex_);
    std::shared_ptr<Model>& model = models_[own.model];
    if (model && !own.model.starts_with("replay/")) return model;
    if (invocation_.eval.models.size() > 1 && has_listed_price(own)) own.price.clear();
    model = TRY(model_for(own, [this](const std::string& text) { display_.notice(text); }));
    return model;
  }

 private:
  static bool has_listed_price(Invocation own) {
    own.price.clear();
    const auto model = model_for(own, {});
    return model && *model && (*model)->price(0).has_value();
  }

  // One provider's key must not be sent to another's server.
  bool takes_the_address(const std::string& model) const {
    const std::string provider = model.substr(0, model.find('/') + 1);
    const auto has_no_other_server = [&](const std::string& other) {
      return other.starts_with(provider) || other == "none" || other.starts_with("replay/");
    };
    return provider == "compat/" || std::ranges::all_of(invocation_.eval.models, has_no_other_server);
  }

  const Invocation& invocation_;
  Spending spending_;
  ProgressDisplay& display_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Model>> models_;
  std::map<std::string, CircuitBreaker> breakers_;  // by variant
};

Result<std::vector<Variant>> variants_of(const Invocation& invocation) {
  eval::Axes axes{invocation.eval.models, invocation.eval.agents, invocation.eval.prompts, invocation.eval.protocols};
  if (axes.models.empty() && axes.agents.empty()) axes.models = {model_name(invocation)};
  std::vector<Variant> variants = eval::variants_along(axes);
  for (std::set<std::string> names; const Variant& variant : variants) {
    if (!names.insert(variant.name).second) return fail(ErrorKind::usage, "'{}' is given twice", variant.name);
  }
  return variants;
}

// A suite is as likely to be someone else's as a regreen.toml is.
Result<> check_flags_of_case(const Strings& arguments, const Strings& replacements, const Project& copy) {
  for (const std::string& flag : without_flags(arguments, {""})) {
    const std::size_t equals = flag.find('=');
    const std::string name = flag.substr(2, equals - 2);
    if (equals == std::string::npos || !only_flags(replacements, {name}).empty()) continue;
    TRY(check_untrusted({.name = name, .values = {flag.substr(equals + 1)}, .place = "args"}, copy, Caller::user));
  }
  return {};
}

Result<Invocation> invocation_of(const Trial& trial, const Project& copy, const Invocation& evaluation) {
  const Strings& arguments = trial.subject->arguments;
  if (!has(kSolvingCommands, arguments.front()) || has(arguments, "--help") || has(arguments, "-h"))
    return fail(ErrorKind::usage, "args must start with one of {}", join(kSolvingCommands, ", "));
  // This only puts the words in one form. Settings are checked below, once the evaluation's flags are in place.
  Strings trusting = arguments;
  trusting.insert(trusting.begin() + 1, "--trust-project");
  const Strings own = without_flags(TRY(read_invocation(trusting, copy)).arguments, {"trust-project"});
  if (const Strings refused = only_flags(own, kFlagsOfEvaluation); !refused.empty())
    return fail(ErrorKind::usage, "{} is for regreen eval to choose, not for a case", refused.front());
  Strings flags = flags_taken_by(own.front(), only_flags(evaluation.arguments, kFlagsForEveryCase));
  if (evaluation.trusts_project) flags.emplace_back("--trust-project");
  if (!evaluation.trusts_project) TRY(check_flags_of_case(own, flags, copy));
  Invocation invocation = TRY(read_invocation(with_flags(own, flags), copy));

  const Variant& variant = *trial.variant;
  invocation.agent = variant.agent;
  if (!variant.protocol.empty()) invocation.protocol = variant.protocol;
  if (!variant.prompt.empty())
    invocation.prompt = variant.prompt == eval::kBuiltInPrompt ? "" : fs::absolute(variant.prompt).string();
  invocation.yes = true;
  invocation.jobs = 1;
  return invocation;
}

Result<> check_has_work(const Invocation& invocation) {
  const Recipe recipe = TRY(recipe_of(invocation));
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

Result<> rehearse(const Trial& trial, const Invocation& evaluation) {
  const Scratch scratch = TRY(Scratch::create());
  const Project copy = TRY(eval::copy_of(*trial.subject, scratch));
  const Result<> checked = invocation_of(trial, copy, evaluation).and_then(check_has_work);
  if (checked) return {};
  return fail(checked.error().kind, "{}: {}", trial.subject->place,
              replace_all(checked.error().message, copy.root.string(), trial.subject->root.string()));
}

// Whatever is wrong with a case, a model's name or a key is found before anything is spent.
Result<> check_all(const std::vector<Trial>& trials, const Invocation& evaluation, Panel& panel) {
  if (evaluation.json && evaluation.html == "-") return fail(ErrorKind::usage, "--json and --html cannot share stdout");
  for (const Trial& trial : trials) TRY(panel.model_of(trial));
  for (std::set<const Case*> rehearsed; const Trial& trial : trials) {
    if (rehearsed.insert(trial.subject).second) TRY(rehearse(trial, evaluation));
  }
  return evaluation.html.empty() || is_file(evaluation.html) ? Result<>() : write_output(evaluation.html, "");
}

eval::Perform performer(const Invocation& evaluation, Panel& panel) {
  return [&](const Trial& trial, const Project& copy, std::mutex& core, const Run::Listener& listener) -> Result<> {
    const Invocation invocation = TRY(invocation_of(trial, copy, evaluation));
    const auto model = TRY(panel.model_of(trial));
    Budget budget(model.get(), panel.spending(), panel.breaker_of(*trial.variant));
    RunOptions options = run_options(invocation, {}, budget);
    options.shared_core = &core;
    const Recipe recipe = TRY(recipe_of(invocation));
    const auto journal = TRY(Journal::in_memory());
    return Run(copy, *journal, TRY(journal->start_run()), recipe, options, listener).execute({});
  };
}

Result<> try_what_is_left(const Invocation& invocation, const Strings& prompts, const std::vector<Trial>& trials,
                          Panel& panel, Journal& journal, const std::string& run, ProgressDisplay& display) {
  const Project& project = invocation.project;
  RunStarted started{"eval", "", project.folder.lexically_relative(project.root), invocation.arguments};
  started.prompts = prompts;
  for (const Trial& trial : trials) started.targets.push_back(trial.name);
  TRY(journal.append({run}, started));

  std::vector<Trial> left = trials;
  const eval::Outcomes done = eval::outcomes_in(TRY(journal.entries(run)));
  std::erase_if(left, [&](const Trial& trial) { return done.contains(trial.name); });
  display.expect(trials.size(), left.size(), TRY(summary_of(journal, run)).usage);
  const eval::Capacity capacity{invocation.jobs, test_jobs_of(invocation, !invocation.eval.agents.empty())};
  const auto reason_to_skip = [&](const Trial& trial) { return panel.breaker_of(*trial.variant).reason_to_stop(); };
  return with_how_to_resume(
      eval::carry_out(left, performer(invocation, panel), reason_to_skip, capacity, [&](const Entry& entry) {
        display.add(entry);
        return journal.append({run, entry.target}, entry.event);
      }));
}

int status_of(const eval::Results& results) {
  if (std::ranges::any_of(results.against_baseline, &eval::Comparison::is_worse)) return 1;
  const auto has_failures = [](const eval::Score& score) { return !score.failures.empty(); };
  const auto is_unfinished = [](const eval::Score& score) { return score.pending > 0; };
  // Runs that are missing could be hiding a regression.
  const bool must_be_whole = !results.against_baseline.empty();
  if ((must_be_whole || results.standing.best.empty()) && std::ranges::any_of(results.scores, has_failures)) return 3;
  return must_be_whole && std::ranges::any_of(results.scores, is_unfinished) ? 1 : 0;
}

}  // namespace

Result<Strings> prompts_of(const Invocation& evaluation) {
  Strings files = evaluation.eval.prompts, texts;
  files.push_back(evaluation.example);
  for (const auto& file : files) {
    if (!file.empty() && file != eval::kBuiltInPrompt) texts.push_back(TRY(read_text(file)));
  }
  return texts;
}

Result<int> evaluate(const Invocation& invocation, const std::string& earlier_run, const Usage& spent) {
  const std::vector<Case> cases = TRY(eval::read_suite(invocation.files.front(), invocation.eval.only));
  const std::vector<Variant> variants = TRY(variants_of(invocation));
  const Strings prompts = TRY(prompts_of(invocation));
  const std::string& baseline_file = invocation.eval.baseline;
  const auto baseline = baseline_file.empty() ? eval::Baseline() : TRY(read_baseline(baseline_file, variants, cases));
  eval::Results results{earlier_run, trials_of(cases, variants, invocation.eval.repeats)};
  ProgressDisplay display;
  Panel panel(invocation, spent, display);
  TRY(check_all(results.trials, invocation, panel));

  const auto journal = TRY(open_journal(invocation.project));
  if (earlier_run.empty()) results.run = TRY(journal->start_run());
  const Descriptor claim = earlier_run.empty() ? TRY(claim_run(invocation.project, results.run)) : Descriptor();
  TRY(try_what_is_left(invocation, prompts, results.trials, panel, *journal, results.run, display));
  display.finish();

  results.outcomes = eval::outcomes_in(TRY(journal->entries(results.run)));
  results.scores = scores_of(results.trials, results.outcomes);
  results.standing = standing_of(results.scores);
  results.against_baseline = against_baseline(results.scores, baseline);
  results.spent = TRY(summary_of(*journal, results.run)).usage;
  print(invocation.json ? json_document(eval::json_of(results)) : table_of(results, Style::of(STDOUT_FILENO)));
  if (!invocation.html.empty()) TRY(write_output(invocation.html, page_of(results)));
  return status_of(results);
}

Result<int> eval_command(const Invocation& invocation) {
  return invocation.eval.add.empty() ? evaluate(invocation, "", {}) : add_case(invocation);
}

}  // namespace regreen
