#include "cli/invocation.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/flags.h"
#include "cli/recipes.h"
#include "cli/settings.h"
#include "cli/trust.h"
#include "model/providers.h"

namespace regreen {
namespace {

// These choose what one call does, and make no sense as a project's habit.
const Strings kNotSettings = {"help",  "json", "dry-run",  "replay",   "profile", "shard",
                              "retry", "html", "markdown", "recipe",   "yes",     "add",
                              "task",  "only", "repeat",   "baseline", "keep",    "trust-project"};

// Cases are projects of their own, and variants are named on the command line.
const Strings kSettingsOfEvaluation = {"base-url", "price", "max-requests", "max-cost", "max-failures", "jobs"};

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
    return fail(ErrorKind::usage, "there is no command '{}'{}", arguments.front(),
                suggestion(arguments.front(), command_names(app), ""));
  }
  const CLI::App& command = *app.get_subcommand(arguments.front());
  for (const auto& extra : command.remaining()) {
    if (!extra.starts_with("--") || extra == "--") continue;
    const std::string flag = extra.substr(2, extra.find('=') - 2);
    return fail(ErrorKind::usage, "{} has no flag --{}{}", command.get_name(), flag,
                suggestion(flag, flags_of(command), "--"));
  }
  return {};
}

Result<> check_name(const Setting& setting, const CLI::App& app) {
  Strings known;
  for (const CLI::App* any : app.get_subcommands({}))
    append(known, any->get_name() != "github" && any->get_name() != "init" ? flags_of(*any) : Strings());
  std::erase_if(known, [](const auto& name) { return has(kNotSettings, name); });
  if (!setting.table.empty() && !is_built_in_recipe(setting.table))
    return fail(ErrorKind::usage, "{}: there is no table [{}]", setting.place, setting.table);
  if (has(known, setting.name)) return {};
  return fail(ErrorKind::usage, "{}: there is no setting '{}'{}", setting.place, setting.name,
              suggestion(setting.name, known, ""));
}

Result<> apply(const Setting& setting, CLI::Option& option) {
  if (setting.kind == Setting::Kind::list && option.get_items_expected_max() == 1)
    return fail(ErrorKind::usage, "{}: {} takes one value, not a list", setting.place, setting.name);
  try {
    option.add_result(setting.values)->run_callback();
  } catch (const CLI::Error& error) {
    return fail(ErrorKind::usage, "{}: {}", setting.place,
                std::string_view(error.what()).substr(std::string_view(error.what()).starts_with("--") ? 2 : 0));
  }
  return {};
}

// By name.
using Layer = std::map<std::string, Setting>;

// Those of a file's settings that hold for this recipe.
Result<Layer> layer_of(const std::vector<Setting>& settings, const CLI::App& app, const std::string& table) {
  Layer layer;
  for (const Setting& setting : settings) {
    TRY(check_name(setting, app));
    if ((setting.table.empty() || setting.table == table) && !setting.values.empty())
      layer.try_emplace(setting.name, setting);
  }
  return layer;
}

// A model that is named with more weight replaces the file's agent. The file's address and price are for the provider
// that the file names, and another provider's key must not go there.
void drop_for_other_models(Layer& layer, const Strings& models) {
  if (models.empty()) return;
  layer.erase("agent");
  if (!layer.contains("model")) return;
  const auto provider_of = [](const std::string& model) { return model.substr(0, model.find('/')); };
  const std::string provider = provider_of(layer.at("model").values.front());
  if (provider == "none" || provider == "replay" || std::ranges::count(models, provider, provider_of) > 0) return;
  layer.erase("base-url");
  layer.erase("price");
}

// Flags beat the project's settings, which beat the user's.
Result<> apply_settings(Invocation& invocation, const CLI::App& app, CLI::App& command, Caller caller) {
  const bool evaluates = invocation.command == "eval";
  const Settings settings = TRY(read_settings(invocation.project));
  invocation.trusts_project |= settings.trusts_project;
  Layer projects = TRY(layer_of(settings.project, app, evaluates ? "" : invocation.recipe));
  Layer users = TRY(layer_of(settings.user, app, evaluates ? "" : invocation.recipe));

  Strings models = invocation.model.empty() ? invocation.eval.models : Strings{invocation.model};
  if (evaluates && models.empty()) models = {default_model()};
  drop_for_other_models(projects, models);
  if (models.empty() && projects.contains("model")) models = projects.at("model").values;
  drop_for_other_models(users, models);

  Layer chosen = projects;
  chosen.insert(users.begin(), users.end());
  for (auto& [name, setting] : chosen) {
    CLI::Option* option = command.get_option_no_throw("--" + name);
    if (option == nullptr || option->count() > 0 || (evaluates && !has(kSettingsOfEvaluation, name))) continue;
    const bool is_trusted = !projects.contains(name) || invocation.trusts_project ||
                            (caller == Caller::workflow && is_trusted_in_workflow(setting));
    if (!is_trusted && users.contains(name) && beats_untrusted(users.at(name), setting)) {
      setting = users.at(name);
    } else if (!is_trusted && !(users.contains(name) && name.starts_with("max-"))) {
      // A limit below the user's own needs no trust.
      TRY(check_untrusted(setting, invocation.project, caller));
      invocation.untrusted.push_back(name);
    }
    TRY(apply(setting, *option));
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

Result<Invocation> read_invocation(const Strings& arguments, const std::optional<Project>& project, Caller caller) {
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
    return fail(ErrorKind::usage, "{}. See regreen {}--help", error.what(), command);
  }
  if (app.get_subcommands().empty()) return fail(ErrorKind::usage, "give a command.\n\n{}", app.help());

  CLI::App& command = *app.get_subcommands().front();
  invocation.command = command.get_name();
  invocation.arguments = arguments_of(command);
  const bool goes_on = invocation.command == "resume" || invocation.command == "merge";
  for (const auto& [flag, recipe] : kRecipeOfFlag) {
    const CLI::Option* option = command.get_option_no_throw(flag);
    const bool is_own_recipes = flag == "--allow" && !is_built_in_recipe(invocation.recipe);
    if (option != nullptr && option->count() > 0 && recipe != invocation.recipe && !is_own_recipes && !goes_on)
      return fail(ErrorKind::usage, "{} is only for {}", flag, recipe);
  }
  invocation.project = project ? *project : TRY(Project::find("."));
  // The others must work while the settings are broken.
  if (goes_on || invocation.command == "github" || command.get_option_no_throw("--workspace") == nullptr)
    return invocation;
  TRY(apply_settings(invocation, app, command, caller));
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
  if (error) return fail(ErrorKind::usage, "that command ran in {}: {}", folder.string(), error.message());
  return read_invocation(arguments);
}

}  // namespace regreen
