#include "cli/invocation.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/flags.h"
#include "cli/recipes.h"
#include "cli/settings.h"

namespace regreen {
namespace {

// These choose what one call does, and make no sense as a project's habit.
const Strings kNotSettings = {"help",  "json", "dry-run",  "replay",   "profile", "shard",
                              "retry", "html", "markdown", "recipe",   "yes",     "add",
                              "task",  "only", "repeat",   "baseline", "keep"};

// The flags of `verify` that only one recipe heeds.
const std::map<std::string, std::string> kRecipeOfFlag = {
    {"--holdout", "fix"}, {"--allow", "fix"}, {"--no-source-edits", "enzyme-to-rtl"}, {"--corpus", "codemod"}};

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
  for (const CLI::App* any : app.get_subcommands({}))
    append(known, any->get_name() != "github" && any->get_name() != "init" ? flags_of(*any) : Strings());
  std::erase_if(known, [](const auto& name) { return has(kNotSettings, name); });
  if (!setting.table.empty() && !is_built_in_recipe(setting.table))
    return fail(Fault::usage, "{}: there is no table [{}]", setting.place, setting.table);
  if (!has(known, setting.name)) {
    return fail(Fault::usage, "{}: there is no setting '{}'{}", setting.place, setting.name,
                suggestion(setting.name, known, ""));
  }
  CLI::Option* option = command.get_option_no_throw("--" + setting.name);
  if (option == nullptr || option->count() > 0 || (!setting.table.empty() && setting.table != table)) return {};
  if (setting.kind == Setting::Kind::list && option->get_items_expected_max() == 1)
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

// In one form, so that flags can be told from the rest later: the command, its words, then --name or --name=value.
Strings arguments_of(const CLI::App& command) {
  Strings words = {command.get_name()};
  Strings flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const auto& value : option->results()) {
      if (option->get_positional())
        words.push_back(value.starts_with('-') ? "./" + value : value);
      else if (option->get_lnames().front() != "json" && !value.empty())
        flags.push_back("--" + option->get_lnames().front() +
                        (option->get_expected_max() == 0 && value == "true" ? "" : "=" + value));
    }
  }
  append(words, flags);
  return words;
}

std::string flag_in(const std::string& argument) {
  return argument.starts_with("--") ? argument.substr(2, argument.find('=') - 2) : "";
}

}  // namespace

Result<Invocation> read_invocation(const Strings& arguments, const std::optional<Project>& project) {
  Invocation invocation;
  CLI::App app;
  describe_commands(app, invocation);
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
  invocation.arguments = arguments_of(command);
  const bool goes_on = invocation.command == "resume" || invocation.command == "merge";
  for (const auto& [flag, recipe] : kRecipeOfFlag) {
    const CLI::Option* option = command.get_option_no_throw(flag);
    const bool is_own_recipes = flag == "--allow" && !is_built_in_recipe(invocation.recipe);
    if (option != nullptr && option->count() > 0 && recipe != invocation.recipe && !is_own_recipes && !goes_on)
      return fail(Fault::usage, "{} is only for {}", flag, recipe);
  }
  invocation.project = project ? *project : TRY(Project::find("."));
  // The others must work while the settings are broken.
  if (goes_on || invocation.command == "github" || command.get_option_no_throw("--workspace") == nullptr)
    return invocation;
  const bool names_a_model = !only_flags(invocation.arguments, {"model"}).empty();
  for (const auto& setting : TRY(read_settings(invocation.project))) {
    if (names_a_model && setting.name == "agent") continue;
    // Cases are projects of their own, and variants are named on the command line.
    if (invocation.command == "eval" && !has({"base-url", "price", "max-requests", "max-cost", "jobs"}, setting.name))
      continue;
    TRY(apply(setting, app, command, invocation.command == "eval" ? "" : invocation.recipe));
  }
  return invocation;
}

Strings without_flags(Strings arguments, const Strings& flags) {
  std::erase_if(arguments, [&](const std::string& argument) { return has(flags, flag_in(argument)); });
  return arguments;
}

Strings only_flags(Strings arguments, const Strings& flags) {
  std::erase_if(arguments, [&](const std::string& argument) { return !has(flags, flag_in(argument)); });
  return arguments;
}

Strings flags_taken_by(const std::string& command, Strings flags) {
  Invocation unused;
  CLI::App app;
  describe_commands(app, unused);
  return only_flags(std::move(flags), flags_of(*app.get_subcommand(command)));
}

Strings with_flags(const Strings& arguments, const Strings& flags) {
  Strings names;
  for (const auto& flag : flags) names.push_back(flag_in(flag));
  if (has(names, "model")) names.emplace_back("agent");
  Strings all = without_flags(arguments, names);
  for (const auto& flag : flags) {
    const std::string name = flag_in(flag);
    const bool is_path = has({"prompt", "example", "expose"}, name);
    all.push_back(is_path ? fmt::format("--{}={}", name, fs::absolute(flag.substr(name.size() + 3)).string()) : flag);
  }
  return all;
}

Result<Invocation> read_again(const Strings& earlier, const fs::path& folder, const Invocation& later) {
  Strings arguments = with_flags(earlier, without_flags(later.arguments, {"", "retry"}));
  if (later.json) arguments.emplace_back("--json");
  std::error_code error;
  fs::current_path(folder, error);
  if (error) return fail(Fault::usage, "that command ran in {}: {}", folder.string(), error.message());
  return read_invocation(arguments);
}

}  // namespace regreen
