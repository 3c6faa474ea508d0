#include "cli/invocation.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "base/assets.h"
#include "cli/settings.h"

namespace regreen {
namespace {

// These choose what one call does, and make no sense as a project's habit.
const Strings kNotSettings = {"help", "json", "dry-run", "replay", "profile"};

const Strings kRecipes = {"fix", "speedup", "enzyme-to-rtl"};

// The flags of `verify` that only one recipe heeds.
const std::map<std::string, std::string> kRecipeOfFlag = {
    {"--holdout", "fix"}, {"--allow", "fix"}, {"--no-source-edits", "enzyme-to-rtl"}};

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

void add_model_flags(CLI::App& app, Invocation& to) {
  add_model_choice(app, to);
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type)->group("The model");
  };
  add("--protocol", to.protocol, "KIND", "tools (the default), or text for a model that cannot call tools")
      ->check(one_of({"tools", "text"}));
  add("--prompt", to.prompt, "FILE", "Instructions to use in place of regreen's");
  add("--example", to.example, "FILE", "An example diff to use in place of regreen's");
  add("--max-attempts", to.max_attempts, "N", "Judged changes in one conversation (5)")->check(at_least(1, true));
  add("--restarts", to.restarts, "N", "Fresh conversations after the first (2)")->check(at_least(0, true));
  add("--max-requests", to.max_requests, "N", "A hard cap on the whole run")->check(at_least(0, true));
  add("--max-cost", to.max_cost, "USD", "A hard cap on the whole run")->check(at_least(0));
  add("--price", to.price, "IN,OUT", "US dollars for a million tokens, for a model whose price is not known");
  app.add_flag("--dry-run", to.dry_run, "Judge and show the diff, and change nothing");
}

void describe(CLI::App& app, Invocation& to) {
  app.set_version_flag("--version", "regreen " REGREEN_VERSION);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("Subcommands", "Commands");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  const auto command = [&](const char* name, const char* help) -> CLI::App& {
    CLI::App& sub = *app.add_subcommand(name, help)->group("Commands");
    const auto footer = assets().find(fmt::format("help/{}.txt", name));
    sub.footer(footer != assets().end() ? std::string(trim(footer->second)) : "");
    sub.add_flag("--json", to.json, "Print one JSON document on stdout");
    return sub;
  };
  const char* test_help = "The shell command that runs the tests; by default, the project's usual one";

  CLI::App& fix = command("fix", "Make failing tests pass by editing FILEs");
  fix.add_option("FILE", to.files, "A file to edit or create")->required()->type_name("");
  fix.add_option("--test", to.test, test_help)->type_name("CMD");
  add_fix_flags(fix, to);
  add_model_flags(fix, to);

  CLI::App& tddbot = command("make_tests_pass", "The same, spelled as tddbot spells it");
  tddbot
      .add_option_function<std::string>(
          "FILE", [&](const auto& file) { to.files = {file}; }, "The file to edit or create")
      ->required()
      ->type_name("");
  tddbot.add_option("CMD", to.test, "The shell command that runs the tests")->required()->type_name("");
  add_fix_flags(tddbot, to);
  add_model_flags(tddbot, to);

  CLI::App& speedup = command("speedup", "Make the RSpec files at PATHs share their repeated set-up");
  speedup.preparse_callback([&](std::size_t) { to.recipe = "speedup"; });
  speedup.add_option("PATH", to.files, "A spec, or a folder to look for them in")->required()->type_name("");
  speedup.add_option("--test", to.test, "The command that runs RSpec; files go at its end, or where {file} stands")
      ->type_name("CMD");
  speedup.add_flag("--profile", to.profile, "Rank the specs by what there is to gain, and change nothing");
  speedup.add_flag("--no-rules", to.no_rules, "Leave everything to the model");
  add_judge_flags(speedup, to);
  add_model_flags(speedup, to);

  const char* source_help = "Do not let components gain even a data-testid";
  CLI::App& migrate = command("migrate", "Move the tests at PATHs from Enzyme to React Testing Library");
  migrate.add_option("RECIPE", to.recipe, "The migration: enzyme-to-rtl")
      ->required()
      ->check(one_of({"enzyme-to-rtl"}))
      ->type_name("");
  migrate.add_option("PATH", to.files, "A file of tests, or a folder to look for them in")->required()->type_name("");
  migrate.add_option("--test", to.test, "The command that runs Jest; files go at its end, or where {file} stands")
      ->type_name("CMD");
  migrate.add_flag("--no-rules", to.no_rules, "Leave everything to the model");
  migrate.add_flag("--no-source-edits", to.no_source_edits, source_help);
  add_judge_flags(migrate, to);
  add_model_flags(migrate, to);

  CLI::App& verify = command("verify", "Judge a change that anyone made, with no model and no writes");
  verify.add_option("RECIPE", to.recipe, "What the change sets out to do: fix, speedup or enzyme-to-rtl")
      ->required()
      ->check(one_of(kRecipes))
      ->type_name("");
  verify.add_option("PATH", to.files, "A file or folder whose changes are judged")->required()->type_name("");
  verify.add_option("--test", to.test, test_help)->type_name("CMD");
  verify.add_option("--base", to.base, "The commit to compare with (HEAD)")->type_name("REV");
  verify.add_flag("--no-source-edits", to.no_source_edits, source_help);
  add_fix_flags(verify, to);

  CLI::App& show = command("show", "Print every request, reply and verdict of a run");
  show.add_option("RUN", to.run, "A run's id; by default the latest")->type_name("");
  show.add_option("TARGET", to.target, "Only this task")->type_name("");
  show.add_option("--replay", to.replay, "Save the replies, for --model replay/FILE")->type_name("FILE");

  command("undo", "Take back what a run changed")
      .add_option("RUN", to.run, "A run's id; by default the latest")
      ->type_name("");
  command("init", "Write a regreen.toml for this project");

  CLI::App& doctor = command("doctor", "Check the test runner, the model's key and the isolation");
  doctor.add_option("--test", to.test, test_help)->type_name("CMD");
  add_model_choice(doctor, to);
  add_workspace_flags(doctor, to);
  app.footer(std::string(trim(asset("help/regreen.txt"))));
}

Strings flags_of(const CLI::App& command) {
  Strings names;
  for (const CLI::Option* option : command.get_options()) append(names, option->get_lnames());
  return names;
}

Strings command_names(const CLI::App& app) {
  Strings names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return names;
}

std::string suggestion(std::string_view word, const Strings& known, std::string_view prefix) {
  const std::string close = nearest(word, known);
  return close.empty() ? "" : fmt::format("; did you mean {}{}?", prefix, close);
}

// CLI11 would complain of what is missing first, which is often only the result of a slip.
Result<> check_spelling(const CLI::App& app, const Strings& arguments) {
  if (arguments.front().starts_with('-')) return {};
  if (!has(command_names(app), arguments.front())) {
    return fail(Fault::usage, "there is no command '{}'{}", arguments.front(),
                suggestion(arguments.front(), command_names(app), ""));
  }
  const CLI::App& command = *app.get_subcommand(arguments.front());
  for (const auto& extra : command.remaining()) {
    if (!extra.starts_with("--") || extra == "--") continue;
    const std::string flag = extra.substr(2, extra.find('=') - 2);
    return fail(Fault::usage, "{} has no flag --{}{}", command.get_name(), flag,
                suggestion(flag, flags_of(command), "--"));
  }
  return {};
}

Result<> apply(const Setting& setting, CLI::App& app, CLI::App& command, const std::string& table) {
  Strings known;
  for (const CLI::App* any : app.get_subcommands({})) append(known, flags_of(*any));
  std::erase_if(known, [](const auto& name) { return has(kNotSettings, name); });
  if (!setting.table.empty() && !has(kRecipes, setting.table))
    return fail(Fault::usage, "{}: there is no table [{}]", setting.place, setting.table);
  if (!has(known, setting.name)) {
    return fail(Fault::usage, "{}: there is no setting '{}'{}", setting.place, setting.name,
                suggestion(setting.name, known, ""));
  }
  CLI::Option* option = command.get_option_no_throw("--" + setting.name);
  if (option == nullptr || option->count() > 0 || (!setting.table.empty() && setting.table != table)) return {};
  if (setting.is_list && option->get_items_expected_max() == 1)
    return fail(Fault::usage, "{}: {} takes one value, not a list", setting.place, setting.name);
  if (setting.values.empty()) return {};
  try {
    option->add_result(setting.values)->run_callback();
  } catch (const CLI::Error& error) {
    return fail(Fault::usage, "{}: {}", setting.place,
                std::string_view(error.what()).substr(std::string_view(error.what()).starts_with("--") ? 2 : 0));
  }
  return {};
}

}  // namespace

Result<Invocation> read_invocation(const Strings& arguments) {
  Invocation invocation{.arguments = arguments};
  CLI::App app("Makes tedious code changes, and keeps one only when evidence shows that it is right.", "regreen");
  describe(app, invocation);
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Invocation();
  } catch (const CLI::ParseError& error) {
    TRY(check_spelling(app, arguments));
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    return fail(Fault::usage, "{}. See regreen {}--help", error.what(), command);
  }
  if (app.get_subcommands().empty()) return fail(Fault::usage, "give a command.\n\n{}", app.help());

  CLI::App& command = *app.get_subcommands().front();
  invocation.command = command.get_name();
  for (const auto& [flag, recipe] : kRecipeOfFlag) {
    const CLI::Option* option = command.get_option_no_throw(flag);
    if (option != nullptr && option->count() > 0 && recipe != invocation.recipe)
      return fail(Fault::usage, "{} is only for {}", flag, recipe);
  }
  invocation.project = TRY(Project::find("."));
  // The others must work while the settings are broken.
  if (command.get_option_no_throw("--workspace") == nullptr) return invocation;
  for (const auto& setting : TRY(read_settings(invocation.project)))
    TRY(apply(setting, app, command, invocation.recipe));
  return invocation;
}

}  // namespace regreen
