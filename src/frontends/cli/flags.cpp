#include "frontends/cli/flags.h"

#include <CLI/CLI.hpp>

#include "app/recipes.h"
#include "base/assets.h"
#include "frontends/cli/commands.h"

namespace regreen::cli {
namespace {

using app::Action;
using app::Options;

constexpr const char* kRunHelp = "A run's id; by default the latest";

CLI::Validator one_of(const Strings& words) {
  return {[words](const std::string& text) {
            return has(words, text) ? "" : fmt::format("needs one of {}, not '{}'", join(words, ", "), text);
          },
          ""};
}

// Binds the flag `name` to one of the request's options.
CLI::Option* add_option_as(CLI::App& command, const std::string& name, app::Field field, CommandLine& to) {
  const app::OptionSpec& spec = app::spec_of(field);
  const auto store = [&to, field](const std::string& text) {
    if (const Result<> parsed = app::parse_into(to.request.options, field, text); !parsed)
      throw CLI::ValidationError(parsed.error().message);
  };
  const std::string help = spec.is_list() ? spec.help + "; may be repeated" : spec.help;
  CLI::Option* option = spec.is_switch() ? command.add_flag(name, help) : command.add_option(name, help);
  option->each(store)->type_name(spec.value_name);
  if (spec.is_list()) option->expected(1, -1)->allow_extra_args(false)->take_all();
  return spec.section.empty() ? option : option->group(spec.section);
}

void add_options(CLI::App& command, const app::Fields& fields, CommandLine& to) {
  for (const app::Field field : fields) add_option_as(command, "--" + app::spec_of(field).name, field, to);
}

void set_help(CLI::App& command, app::Field field, const char* help) {
  command.get_option("--" + app::spec_of(field).name)->description(help);
}

template <class Value>
void add_operand(CLI::App& command, const char* name, Value& value, const char* help) {
  command.add_option(name, value, help)->required()->type_name("");
}

void add_single_path(CLI::App& command, const char* name, CommandLine& to, const char* help) {
  const auto store = [&to](const std::string& path) { to.request.paths = {path}; };
  command.add_option_function<std::string>(name, store, help)->required()->type_name("");
}

CLI::App& add_command(CLI::App& parser, CommandLine& to, const char* name, CommandLine::Handler handler,
                      const char* help, const app::Request& request = {}) {
  CLI::App& command = *parser.add_subcommand(name, help)->group("Commands");
  command.preparse_callback([&to, handler, request](std::size_t /*arguments_left*/) {
    to.handler = handler;
    to.request = request;
  });
  const auto footer = assets().find(fmt::format("help/{}.txt", name));
  command.footer(footer != assets().end() ? std::string(trim(footer->second)) : "");
  command.add_flag_callback("--json", [&to] { to.format = OutputFormat::json; }, "Print one JSON document on stdout");
  return command;
}

// A command that starts from `request`, and has a flag for each option that such a request takes.
CLI::App& add_request_command(CLI::App& parser, CommandLine& to, const app::Request& request, const char* help,
                              CommandLine::Handler handler = run_command) {
  CLI::App& command = add_command(parser, to, request.command_name().c_str(), handler, help, request);
  add_options(command, app::options_taken_by(request), to);
  return command;
}

void add_fix_commands(CLI::App& parser, CommandLine& to) {
  const app::Request request{Action::solve, "fix"};
  CLI::App& fix = add_request_command(parser, to, request, "Make failing tests pass by editing the code that they run");
  fix.add_option("PATH", to.request.paths, "Optional. A file to edit or create, or a folder to look in")->type_name("");

  CLI::App& tddbot = add_command(parser, to, "make_tests_pass", run_command,
                                 "As fix, with one FILE and the test command (tddbot's syntax)", request);
  add_single_path(tddbot, "FILE", to, "The file to edit or create");
  add_option_as(tddbot, "CMD", &Options::test, to)
      ->description("The shell command that runs the tests")
      ->required()
      ->type_name("");
  app::Fields fields = app::options_taken_by(request);
  std::erase(fields, app::Field(&Options::test));
  add_options(tddbot, fields, to);
}

void add_recipe_commands(CLI::App& parser, CommandLine& to) {
  CLI::App& speedup = add_request_command(parser, to, {Action::solve, "speedup"},
                                          "Speed up the RSpec files at PATHs by sharing repeated set-up");
  add_operand(speedup, "PATH", to.request.paths, "A spec file, or a folder of them");
  set_help(speedup, &Options::test, "The command that runs RSpec; file names replace {file}, or are appended");

  CLI::App& migrate = add_request_command(parser, to, {Action::migrate}, "Carry out a migration on the files at PATHs");
  add_operand(migrate, "RECIPE", to.request.recipe,
              "enzyme-to-rtl, jest-to-vitest, unittest-to-pytest, or a folder with a recipe.toml or a codemod");
  add_operand(migrate, "PATH", to.request.paths, "A file to migrate, or a folder of them");
  set_help(migrate, &Options::test, "The command that runs tests; file names replace {file}, or are appended");
  set_help(migrate, &Options::allow, "More files that your own recipe may edit; may be repeated");

  CLI::App& codemod = add_request_command(parser, to, {Action::solve, "codemod"},
                                          "Write a jscodeshift codemod from the example in DIR");
  add_single_path(codemod, "DIR", to, "A folder with description.md, example-input.EXT and example-output.EXT");

  CLI::App& verify = add_request_command(parser, to, {Action::verify},
                                         "Judge a change by running its tests, with no model and no writes");
  verify
      .add_option("RECIPE", to.request.recipe,
                  "Optional. What the change must do: fix, speedup, codemod, or a RECIPE of migrate")
      ->type_name("");
  verify.add_option("PATH", to.request.paths, "With a RECIPE: a file or folder whose changes are judged")
      ->type_name("");
}

void add_history_commands(CLI::App& parser, CommandLine& to) {
  CLI::App& resume =
      add_command(parser, to, "resume", resume_command, "Continue a stopped run, reusing the model's stored replies");
  resume.add_option("RUN", to.run, kRunHelp)->type_name("");
  resume.add_flag("--retry", to.retry, "Also start again on the tasks that failed or wait for a review");
  add_options(resume,
              app::concat({{&Options::test, &Options::no_rules, &Options::yes, &Options::holdout, &Options::leave_out,
                            &Options::allow},
                           app::kJudgeOptions,
                           app::kProposerOptions,
                           app::kJobOptions}),
              to);
  set_help(resume, &Options::test, "A test command to use in place of the run's");

  CLI::App& merge = add_command(parser, to, "merge", merge_command,
                                "Combine the results of --shard runs, test them together and apply them");
  add_operand(merge, "FILE", to.shard_files, "What a shard has printed with --json");
  add_options(merge, app::concat({app::kJudgeOptions, app::kProposerOptions}), to);

  CLI::App& report = add_command(parser, to, "report", report_command,
                                 "Sum up a run: totals, causes of failure, and each task's evidence");
  report.add_option("RUN", to.run, kRunHelp)->type_name("");
  report.add_option("--html", to.html, "Write one self-contained page")->type_name("FILE");
  report.add_option("--markdown", to.markdown, "Write a text that fits a pull request; - is stdout")->type_name("FILE");

  CLI::App& show = add_command(parser, to, "show", show_command, "Print every request, reply and verdict of a run");
  show.add_option("RUN", to.run, kRunHelp)->type_name("");
  show.add_option("TARGET", to.target, "Only this task")->type_name("");
  show.add_option("--replay", to.replay, "Save the replies, for --model replay/FILE")->type_name("FILE");

  add_command(parser, to, "undo", undo_command, "Revert the files that a run changed")
      .add_option("RUN", to.run, kRunHelp)
      ->type_name("");

  add_command(parser, to, "prune", prune_command, "Forget old runs, which can then not be shown, resumed or undone")
      .add_option("--keep", to.keep, "How many of the latest to keep (20)")
      ->check([](const std::string& text) {
        const bool is_whole = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
        return is_whole ? "" : fmt::format("needs a whole number of 0 or more, not '{}'", text);
      })
      ->type_name("N");
}

void add_eval_command(CLI::App& parser, CommandLine& to) {
  CLI::App& eval =
      add_request_command(parser, to, {Action::evaluate},
                          "Compare models, prompts, protocols and agents on a suite of cases", eval_command);
  add_single_path(eval, "SUITE", to, "A folder of projects, each with a case.toml");
  CLI::Option* add = eval.add_option("--add", to.run, "Run nothing, and add a task of that run to the suite");
  eval.add_option("--task", to.target, "With --add: which task")->type_name("TARGET")->needs(add->type_name("RUN"));
}

void add_github_command(CLI::App& parser, CommandLine& to) {
  constexpr const char* kSection = "The action's inputs";
  CLI::App& command = add_command(parser, to, "github", github_command, "Do what a GitHub workflow's event asks for");
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group(kSection);
  };
  const auto add_input = [&](const char* name, app::Field field, const char* help) {
    add_option_as(command, name, field, to)->description(help)->group(kSection);
  };
  github::Inputs& inputs = to.github;
  add("--api-key", inputs.api_key, "KEY", "The model provider's API key; or set REGREEN_ACTION_KEY");
  add("--issue-number", inputs.issue_number, "N", "The issue to work on and comment on; by default the event's");
  add("--test-file-path", inputs.paths, "PATH", "Files or folders to work on, one per line; by default the issue's");
  add("--base-branch", inputs.base_branch, "NAME", "The branch to start from and to open the pull request against");
  add_input("--test-command", &Options::test, "The shell command that runs the tests");
  add_input("--example-patch-path", &Options::example, "An example diff to show the model in place of regreen's");
  add_input("--custom-prompt-path", &Options::prompt, "A file of instructions for the model; implies --protocol text");
  add("--recipe", inputs.recipe, "NAME", "The recipe for an issue that names none (speedup); verify needs none");
  const auto set_mode = [&inputs](const std::string& name) {
    inputs.mode = static_cast<github::Mode>(std::ranges::find(github::kModeNames, name) - github::kModeNames.begin());
  };
  command
      .add_option_function<std::string>("--mode", set_mode,
                                        "run, verify, or for sharded runs plan, shard or merge; auto (the default) "
                                        "verifies a pull request, and runs otherwise")
      ->check(one_of(github::kModeNames))
      ->type_name("MODE")
      ->group(kSection);
  add("--shards", inputs.shards, "N", "With --mode plan: how many jobs to split the work into")
      ->check(CLI::Range(1, 256).description(""));
  add("--commit", inputs.commit, "SHA", "With --mode shard or merge: the commit that the plan job output");
  add("--results", inputs.results, "PATH",
      "With --mode shard: the results file to write; with merge: the folder of those files");
  add_options(command, app::concat({app::kJudgeOptions, app::kProposerOptions, app::kJobOptions, {&Options::shard}}),
              to);
}

void add_setup_commands(CLI::App& parser, CommandLine& to) {
  CLI::App& init = add_command(parser, to, "init", init_command, "Write a regreen.toml for this project");
  init.add_option("--recipe", to.new_recipe, "Write recipes/NAME/recipe.toml instead, to start a migration from")
      ->type_name("NAME");
  init.add_flag("--github", to.for_github, "Write a GitHub workflow and issue forms instead");
  init.add_option("--action", to.action_ref, "With --github: where the action is, for the workflow's uses: line")
      ->type_name("OWNER/REPO@REF");
  init.add_option("--hook", to.hook_host,
                  "Add regreen hook to a coding agent's settings instead: " + join(hook::host_names(), ", "))
      ->check(one_of(hook::host_names()))
      ->type_name("HOST");

  add_command(parser, to, "hook", hook_command, "Judge a coding agent's changes when it stops")
      .add_option("--time-limit", to.time_limit,
                  fmt::format("Give up, and tell the user, after this long ({})", hook::kDefaultTimeLimit))
      ->check(CLI::Range(1, 86400).description(""))
      ->type_name("SECONDS");

  add_request_command(parser, to, {Action::diagnose, app::default_recipe()},
                      "Check the test runner, the model's key and the isolation", doctor_command);

  parser.add_subcommand("generate", "Print the manual page, or completions for a shell")
      ->group("Commands")
      ->preparse_callback([&to](std::size_t /*arguments_left*/) { to.handler = generate_command; })
      ->add_option("WHAT", to.reference_kind, "man, bash, zsh or fish")
      ->required()
      ->check(one_of({"man", "bash", "zsh", "fish"}))
      ->type_name("");
}

}  // namespace

void describe_commands(CLI::App& parser, CommandLine& to) {
  parser.set_version_flag("--version", "regreen " REGREEN_VERSION);
  parser.get_formatter()->column_width(28);
  parser.get_formatter()->label("Subcommands", "Commands");
  parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
  parser.require_subcommand(0, 1);
  parser.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  add_fix_commands(parser, to);
  add_recipe_commands(parser, to);
  add_history_commands(parser, to);
  add_eval_command(parser, to);
  add_github_command(parser, to);
  add_setup_commands(parser, to);
  parser.name("regreen");
  parser.description("Makes tedious code changes, and keeps one only when evidence shows that it is right.");
  parser.footer(std::string(trim(asset("help/regreen.txt"))));
}

}  // namespace regreen::cli
