#include <cstdlib>

#include "base/assets.h"
#include "base/secrets.h"
#include "cli/commands.h"
#include "cli/recipes.h"
#include "cli/shards.h"
#include "cli/wiring.h"
#include "github/action.h"
#include "report/json_report.h"

namespace regreen {
namespace {

// The rest mean for the recipe what they always do.
const Strings kFlagsOfTheAction = {
    "",       "api-key", "issue-number", "test-file-path",     "base-branch",       "recipe", "mode", "results",
    "commit", "shards",  "test-command", "example-patch-path", "custom-prompt-path"};

Strings command_for(const github::Work& work) {
  return work.base.empty() ? solving_command(work.recipe) : Strings{"verify", work.recipe};
}

Strings flags_for(const Invocation& invocation, const github::Work& work) {
  Strings flags = without_flags(invocation.arguments, kFlagsOfTheAction);
  // Prompts for the action that this one replaces teach the text protocol.
  if (!invocation.prompt.empty()) flags.insert(flags.begin(), {"--protocol=text", "--prompt=" + invocation.prompt});
  if (!invocation.example.empty()) flags.push_back("--example=" + invocation.example);
  if (!invocation.test.empty()) flags.push_back("--test=" + invocation.test);
  if (invocation.github.mode == "shard") flags.emplace_back("--dry-run");
  if (!work.base.empty()) flags.push_back("--base=" + work.base);
  return flags;
}

// Only the results are taken from files that a job which ran tests has written. Commands come from the workflow.
Result<Inheritance> results_of_shards(const Invocation& invocation) {
  Strings files;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(invocation.results, error)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  if (files.empty()) return fail(ErrorKind::environment, "no shard has left its results; their jobs' logs say why");
  return Inheritance{.checkpoints = TRY(merge_shards(invocation.project, files)).checkpoints};
}

std::string key_of_action() { return environment_variable("REGREEN_ACTION_KEY"); }

// The model may come from regreen.toml, so only now is it known whose key this is. No thread has started yet.
void hand_key_on(const std::string& key, Invocation& own) {
  if (!key.empty()) {
    setenv(key_variable_for(own.model).c_str(), key.c_str(), 1);
  } else if (const auto model = model_for(own, [](const std::string&) {});
             !model && model.error().kind == ErrorKind::environment) {
    complain(fmt::format("there is no api-key for {}, so only rules run", own.model));
    own.model = "none";
  }
}

Result<Summary> perform(const Invocation& invocation, const github::Work& work) {
  Session session{.extra_instructions = work.extra_instructions,
                  .lands_first_at_once = invocation.github.mode == "auto" || invocation.github.mode == "run",
                  .listener = work.listener};
  session.leaves_out = [&](const Task& task) {
    return (task.given && task.given->parts.change.empty()) || (work.leaves_alone && work.leaves_alone(task.target));
  };
  if (invocation.github.mode == "merge") session.inheritance = TRY(results_of_shards(invocation));
  Strings arguments = command_for(work);
  // The command takes one folder, and its recipe any number.
  append(arguments, arguments.front() == "codemod" ? Strings{work.paths.front()} : work.paths);
  append(arguments, flags_taken_by(arguments.front(), flags_for(invocation, work)));
  Invocation own = TRY(read_invocation(arguments, {}, Caller::workflow));
  own.files = work.paths;
  hand_key_on(key_of_action(), own);
  Summary summary = TRY(carry_out(own, session));
  if (const auto shard = TRY(shard_of(own)))
    TRY(write_output(invocation.results, json_document({{"shard", TRY(shard_results(own, *shard, summary))}})));
  return summary;
}

}  // namespace

Result<int> github_command(const Invocation& invocation) {
  const bool is_shard = invocation.github.mode == "shard";
  if (is_shard == invocation.shard.empty() ||
      ((is_shard || invocation.github.mode == "merge") && invocation.results.empty()))
    return fail(ErrorKind::usage, "--mode shard goes with --shard and --results, and --mode merge with --results");
  if (!invocation.api_key.empty()) setenv("REGREEN_ACTION_KEY", invocation.api_key.c_str(), 1);
  register_secret(key_of_action());
  github::Inputs inputs = invocation.github;
  inputs.is_built_in = is_built_in_recipe;
  const Summary summary =
      TRY(github::act(invocation.project, inputs, [&](const github::Work& work) { return perform(invocation, work); }));
  const int status = summary.run.empty() && !invocation.json ? 0 : conclude(invocation, summary);
  // A shard's failures are for the job that merges to report.
  return is_shard ? 0 : status;
}

Result<int> init_github(const Invocation& invocation) {
  const std::map<std::string, std::string> files = {{".github/workflows/regreen.yml", "workflow.yml"},
                                                    {".github/ISSUE_TEMPLATE/regreen.yml", "form.yml"},
                                                    {".github/ISSUE_TEMPLATE/test_prof.yml", "speedup_form.yml"}};
  Strings written;
  for (const auto& [path, name] : files) {
    if (is_file(invocation.project.root / path)) continue;
    TRY(write_output(invocation.project.root / path, fill(asset("github/" + name), {{"action", invocation.action}})));
    written.push_back(invocation.project.shown(path));
  }
  if (written.empty())
    return fail(ErrorKind::usage, "the workflow and the forms are there already, and were left as they are");
  print(invocation.json ? json_document({{"files", written}})
                        : printable(fmt::format("Wrote {}.\nAdd your project's set-up to the workflow, check its "
                                                "`uses: {}`, and create the labels regreen and test-prof.\n",
                                                join(written, ", "), invocation.action)));
  return 0;
}

}  // namespace regreen
