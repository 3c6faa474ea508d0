#include "cli/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <limits>

#include "base/assets.h"

namespace regreen {
namespace {

CLI::Validator one_of(const Strings& words) {
  return {[words](const std::string& text) {
            return has(words, text) ? "" : fmt::format("needs one of {}, not '{}'", join(words, ", "), text);
          },
          ""};
}

CLI::Validator at_least(double least, bool whole = false) {
  return {[least, whole](const std::string& text) {
            double number = 0;
            const bool fits = CLI::detail::lexical_cast(text, number) && number >= least && number < 1e9 &&
                              !(whole && contains(text, "."));
            return fits ? ""
                        : fmt::format("needs a {}number of {} or more, not '{}'", whole ? "whole " : "", least, text);
          },
          ""};
}

CLI::Option* add_list(CLI::App& app, const std::string& name, Strings& values, const std::string& help) {
  return app.add_option(name, values, help + "; may be repeated")->allow_extra_args(false);
}

void add_workspace_flags(CLI::App& app, Invocation& to) {
  const std::string group = "Where tests run";
  app.add_option("--workspace", to.workspace, "auto (the default), overlay, copy or in-place")
      ->check(one_of({"auto", "overlay", "copy", "in-place"}))
      ->type_name("KIND")
      ->group(group);
  add_list(app, "--pass-env", to.pass_env, "Let a hidden variable through")->type_name("NAME")->group(group);
  add_list(app, "--expose", to.expose, "Let a hidden or read-only path through")->type_name("PATH")->group(group);
  app.add_flag("--trust-project", to.trusts_project, "Treat the project's regreen.toml as your own settings");
}

void add_judge_flags(CLI::App& app, Invocation& to) {
  add_list(app, "--check", to.checks, "Another command that must pass, such as a linter")->type_name("CMD");
  app.add_option("--timeout", to.timeout, "For one run of the tests; by default it follows from the first")
      ->check(at_least(0.1))
      ->type_name("SECONDS");
  add_workspace_flags(app, to);
}

void add_fix_flags(CLI::App& app, Invocation& to) {
  app.add_option("--holdout", to.holdout, "More tests that must pass, and that the model never sees")->type_name("CMD");
  add_list(app, "--allow", to.allow, "More files that may be edited")->type_name("GLOB");
  add_judge_flags(app, to);
}

void add_model_choice(CLI::App& app, Invocation& to) {
  app.add_option("--model", to.model,
                 "anthropic/, openai/, openrouter/, gemini/, ollama/ or compat/ and a name; replay/FILE; or none")
      ->type_name("PROVIDER/NAME")
      ->group("The model");
  app.add_option("--base-url", to.base_url, "The model's server")->type_name("URL")->group("The model");
}

void add_limit_flags(CLI::App& app, Invocation& to) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type)->group("The model");
  };
  add("--example", to.example, "FILE", "An example diff to use in place of regreen's");
  add("--max-attempts", to.max_attempts, "N", "Judged changes in one conversation (5)")->check(at_least(1, true));
  add("--restarts", to.restarts, "N", "Fresh conversations after the first (2)")->check(at_least(0, true));
  add("--max-requests", to.max_requests, "N", "A hard cap on the whole run")->check(at_least(0, true));
  const auto set_max_cost = [&](const std::string& text) {
    to.max_cost = text == "none" ? std::numeric_limits<double>::infinity() : std::strtod(text.c_str(), nullptr);
  };
  app.add_option_function<std::string>("--max-cost", set_max_cost, "A hard cap on the whole run, or none (5)")
      ->check([](std::string text) { return text == "none" ? "" : at_least(0)(text); })
      ->type_name("USD")
      ->group("The model");
  add("--max-failures", to.max_failures, "N", "Stop after N tasks in a row with no progress; 0 for never (5)")
      ->check(at_least(0, true));
  add("--price", to.price, "IN,OUT", "US dollars for a million tokens, for a model whose price is not known");
}

void add_model_flags(CLI::App& app, Invocation& to) {
  add_model_choice(app, to);
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type)->group("The model");
  };
  add("--agent", to.agent, "CMD",
      "A coding agent to propose instead: it gets the prompt on stdin, and {file} filled in");
  add("--protocol", to.protocol, "KIND", "tools (the default), or text for a model that cannot call tools")
      ->check(one_of({"tools", "text"}));
  add("--prompt", to.prompt, "FILE", "Instructions to use in place of regreen's");
  add_limit_flags(app, to);
  app.add_flag("--dry-run", to.dry_run, "Judge and show the diff, and change nothing");
}

void add_job_flags(CLI::App& app, Invocation& to) {
  const std::string group = "Many files";
  app.add_option("--jobs", to.jobs, "Tasks at once (1)")
      ->check(at_least(1, true) & CLI::Range(1, 256).description(""))
      ->type_name("N")
      ->group(group);
  app.add_option("--test-jobs", to.test_jobs, "Test runs at once; by default, as many as there are cores")
      ->check(at_least(1, true))
      ->type_name("N")
      ->group(group);
}

void add_shard_flag(CLI::App& app, Invocation& to) {
  app.add_option("--shard", to.shard, "Do only the I-th of N parts, for regreen merge")
      ->type_name("I/N")
      ->group("Many files");
}

CLI::App& add_command(CLI::App& app, Invocation& to, const char* name, const char* help) {
  CLI::App& command = *app.add_subcommand(name, help)->group("Commands");
  const auto footer = assets().find(fmt::format("help/{}.txt", name));
  command.footer(footer != assets().end() ? std::string(trim(footer->second)) : "");
  command.add_flag("--json", to.json, "Print one JSON document on stdout");
  return command;
}

constexpr const char* kTestHelp = "The shell command that runs the tests; by default, the project's usual one";
constexpr const char* kRunHelp = "A run's id; by default the latest";
constexpr const char* kRulesHelp = "Leave everything to the model";

void add_fix_commands(CLI::App& app, Invocation& to) {
  CLI::App& fix = add_command(app, to, "fix", "Make failing tests pass by editing FILEs");
  fix.add_option("FILE", to.files, "A file to edit or create")->required()->type_name("");
  fix.add_option("--test", to.test, kTestHelp)->type_name("CMD");
  add_fix_flags(fix, to);
  add_model_flags(fix, to);

  CLI::App& tddbot = add_command(app, to, "make_tests_pass", "The same, spelled as tddbot spells it");
  tddbot
      .add_option_function<std::string>(
          "FILE", [&](const auto& file) { to.files = {file}; }, "The file to edit or create")
      ->required()
      ->type_name("");
  tddbot.add_option("CMD", to.test, "The shell command that runs the tests")->required()->type_name("");
  add_fix_flags(tddbot, to);
  add_model_flags(tddbot, to);
}

void add_recipe_commands(CLI::App& app, Invocation& to) {
  CLI::App& speedup = add_command(app, to, "speedup", "Make the RSpec files at PATHs share their repeated set-up");
  speedup.preparse_callback([&](std::size_t) { to.recipe = "speedup"; });
  speedup.add_option("PATH", to.files, "A spec, or a folder to look for them in")->required()->type_name("");
  speedup.add_option("--test", to.test, "The command that runs RSpec; files go at its end, or where {file} stands")
      ->type_name("CMD");
  speedup.add_flag("--profile", to.profile, "Rank the specs by what there is to gain, and change nothing");
  speedup.add_flag("--no-rules", to.no_rules, kRulesHelp);
  add_judge_flags(speedup, to);
  add_model_flags(speedup, to);
  add_job_flags(speedup, to);
  add_shard_flag(speedup, to);

  const char* source_help = "Do not let components gain even a data-testid";
  CLI::App& migrate = add_command(app, to, "migrate", "Carry out a migration on the files at PATHs");
  migrate.add_option("RECIPE", to.recipe, "enzyme-to-rtl, or a folder with a recipe.toml or a codemod")
      ->required()
      ->type_name("");
  migrate.add_option("PATH", to.files, "A file, or a folder to look for them in")->required()->type_name("");
  migrate.add_option("--test", to.test, "The command that runs tests; files go at its end, or where {file} stands")
      ->type_name("CMD");
  migrate.add_flag("--no-rules", to.no_rules, kRulesHelp);
  migrate.add_flag("--no-source-edits", to.no_source_edits, source_help);
  add_list(migrate, "--allow", to.allow, "More files that your own recipe may edit")->type_name("GLOB");
  add_judge_flags(migrate, to);
  add_model_flags(migrate, to);
  add_job_flags(migrate, to);
  add_shard_flag(migrate, to);

  const char* corpus_help = "A folder of real code to try the codemod on";
  CLI::App& codemod = add_command(app, to, "codemod", "Write a jscodeshift codemod from the example in DIR");
  codemod.preparse_callback([&](std::size_t) { to.recipe = "codemod"; });
  codemod
      .add_option_function<std::string>(
          "DIR", [&](const auto& folder) { to.files = {folder}; },
          "A folder with description.md, example-input.EXT and example-output.EXT")
      ->required()
      ->type_name("");
  codemod.add_flag("--yes", to.yes, "Do not pause for the variations to be reviewed");
  add_list(codemod, "--corpus", to.corpus, corpus_help)->type_name("PATH");
  add_judge_flags(codemod, to);
  add_model_flags(codemod, to);

  CLI::App& verify = add_command(app, to, "verify", "Judge a change that anyone made, with no model and no writes");
  verify
      .add_option("RECIPE", to.recipe,
                  "What the change sets out to do: fix, speedup, enzyme-to-rtl, codemod, or a recipe's folder")
      ->required()
      ->type_name("");
  verify.add_option("PATH", to.files, "A file or folder whose changes are judged")->required()->type_name("");
  verify.add_option("--test", to.test, kTestHelp)->type_name("CMD");
  verify.add_option("--base", to.base, "The commit to compare with (HEAD)")->type_name("REV");
  verify.add_flag("--no-source-edits", to.no_source_edits, source_help);
  add_list(verify, "--corpus", to.corpus, corpus_help)->type_name("PATH");
  add_fix_flags(verify, to);
  add_job_flags(verify, to);
}

void add_history_commands(CLI::App& app, Invocation& to) {
  CLI::App& resume = add_command(app, to, "resume", "Go on with a run, without paying for anything twice");
  resume.add_option("RUN", to.run, kRunHelp)->type_name("");
  resume.add_flag("--retry", to.retry, "Also start again on the tasks that failed");
  resume.add_option("--test", to.test, "Another test command")->type_name("CMD");
  resume.add_flag("--no-rules", to.no_rules, kRulesHelp);
  resume.add_flag("--yes", to.yes, "Do not pause for a review");
  add_fix_flags(resume, to);
  add_model_flags(resume, to);
  add_job_flags(resume, to);

  CLI::App& merge = add_command(app, to, "merge", "Join the results of shards, check them together and land them");
  merge.add_option("FILE", to.files, "What a shard has printed with --json")->required()->type_name("");
  add_judge_flags(merge, to);
  add_model_flags(merge, to);

  CLI::App& report =
      add_command(app, to, "report", "Sum up a run: totals, causes of failure, and each task's evidence");
  report.add_option("RUN", to.run, kRunHelp)->type_name("");
  report.add_option("--html", to.html, "Write one self-contained page")->type_name("FILE");
  report.add_option("--markdown", to.markdown, "Write a text that fits a pull request; - is stdout")->type_name("FILE");

  CLI::App& show = add_command(app, to, "show", "Print every request, reply and verdict of a run");
  show.add_option("RUN", to.run, kRunHelp)->type_name("");
  show.add_option("TARGET", to.target, "Only this task")->type_name("");
  show.add_option("--replay", to.replay, "Save the replies, for --model replay/FILE")->type_name("FILE");

  add_command(app, to, "undo", "Take back what a run changed").add_option("RUN", to.run, kRunHelp)->type_name("");

  add_command(app, to, "prune", "Forget old runs, which can then not be shown, resumed or undone")
      .add_option("--keep", to.keep, "How many of the latest to keep (20)")
      ->check(at_least(0, true))
      ->type_name("N");
}

void add_eval_command(CLI::App& app, Invocation& to) {
  CLI::App& eval = add_command(app, to, "eval", "Compare models, prompts, protocols and agents on a suite of cases");
  eval.add_option_function<std::string>(
          "SUITE", [&](const auto& folder) { to.files = {folder}; }, "A folder of projects, each with a case.toml")
      ->required()
      ->type_name("");
  const auto rerun = [&](const char* name, Strings& values, const char* type, const char* help) {
    return add_list(eval, name, values, help)->type_name(type)->group("What to compare");
  };
  rerun("--model", to.eval.models, "PROVIDER/NAME", "A model, or none; {case} is filled in");
  rerun("--agent", to.eval.agents, "CMD", "A coding agent");
  rerun("--prompt", to.eval.prompts, "FILE", "Instructions, or built-in for regreen's own");
  rerun("--protocol", to.eval.protocols, "KIND", "tools or text")->check(one_of({"tools", "text"}));
  add_list(eval, "--only", to.eval.only, "Only the cases of such a name")->type_name("GLOB");
  eval.add_option("--repeat", to.eval.repeats, "Runs of each case by each variant (1)")
      ->check(at_least(1, true) & CLI::Range(1, 1000).description(""))
      ->type_name("N");
  eval.add_option("--baseline", to.eval.baseline, "What --json printed earlier; fail on a regression")
      ->type_name("FILE");
  eval.add_option("--html", to.html, "Write a page with a plot and the transcripts")->type_name("FILE");
  CLI::Option* add = eval.add_option("--add", to.eval.add, "Run nothing, and add a task of that run to the suite");
  eval.add_option("--task", to.target, "With --add: which one")->type_name("TARGET")->needs(add->type_name("RUN"));
  eval.add_flag("--no-rules", to.no_rules, kRulesHelp);
  eval.add_option("--timeout", to.timeout, "For one run of the tests")->check(at_least(0.1))->type_name("SECONDS");
  eval.add_option("--base-url", to.base_url, "The models' server")->type_name("URL")->group("The model");
  add_limit_flags(eval, to);
  add_job_flags(eval, to);
  add_workspace_flags(eval, to);
}

void add_github_command(CLI::App& app, Invocation& to) {
  CLI::App& github = add_command(app, to, "github", "Do what a GitHub workflow's event asks for");
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return github.add_option(name, value, help)->type_name(type)->group("The action's inputs");
  };
  add("--api-key", to.api_key, "KEY", "The provider's key; REGREEN_ACTION_KEY keeps it off the command line");
  add("--issue-number", to.github.issue_number, "N", "The issue to read and to answer on");
  add("--test-file-path", to.github.paths, "PATH", "In place of those that the issue names; one a line");
  add("--base-branch", to.github.base_branch, "NAME", "Where the branch starts, and the pull request's target");
  add("--test-command", to.test, "CMD", "As --test");
  add("--example-patch-path", to.example, "FILE", "As --example");
  add("--custom-prompt-path", to.prompt, "FILE", "As --prompt, with the text protocol");
  add("--recipe", to.github.recipe, "NAME", "For an issue that names none, and for verify (speedup)");
  add("--mode", to.github.mode, "MODE", "auto (the default), run, verify, plan, shard or merge")
      ->check(one_of({"auto", "run", "verify", "plan", "shard", "merge"}));
  add("--shards", to.github.shards, "N", "For plan: how many")->check(CLI::Range(1, 256).description(""));
  add("--commit", to.github.commit, "SHA", "For shard and merge: the one that plan gave");
  add("--results", to.results, "PATH", "For shard, the file to write; for merge, the folder with all");
  add_judge_flags(github, to);
  add_model_flags(github, to);
  add_job_flags(github, to);
  add_shard_flag(github, to);
}

void add_setup_commands(CLI::App& app, Invocation& to) {
  CLI::App& init = add_command(app, to, "init", "Write a regreen.toml for this project");
  init.add_option("--recipe", to.new_recipe, "Write recipes/NAME/recipe.toml instead, to start a migration from")
      ->type_name("NAME");

  init.add_flag("--github", to.for_github, "Write a GitHub workflow and issue forms instead");
  init.add_option("--action", to.action, "With --github: where the action is, for the workflow's uses: line")
      ->type_name("OWNER/REPO@REF");

  CLI::App& doctor = add_command(app, to, "doctor", "Check the test runner, the model's key and the isolation");
  doctor.add_option("--test", to.test, kTestHelp)->type_name("CMD");
  add_model_choice(doctor, to);
  add_workspace_flags(doctor, to);

  app.add_subcommand("generate", "Print the manual page, or completions for a shell")
      ->group("Commands")
      ->add_option("WHAT", to.target, "man, bash, zsh or fish")
      ->required()
      ->check(one_of({"man", "bash", "zsh", "fish"}))
      ->type_name("");
}

}  // namespace

void describe_commands(CLI::App& app, Invocation& to) {
  app.set_version_flag("--version", "regreen " REGREEN_VERSION);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("Subcommands", "Commands");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  add_fix_commands(app, to);
  add_recipe_commands(app, to);
  add_history_commands(app, to);
  add_eval_command(app, to);
  add_github_command(app, to);
  add_setup_commands(app, to);
  app.name("regreen");
  app.description("Makes tedious code changes, and keeps one only when evidence shows that it is right.");
  app.footer(std::string(trim(asset("help/regreen.txt"))));
}

}  // namespace regreen
