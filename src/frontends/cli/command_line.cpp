#include "frontends/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "frontends/cli/flags.h"
#include "recipes/toml_file.h"

namespace regreen::cli {
namespace {

Strings flags_of(const CLI::App& command) {
  Strings names;
  for (const CLI::Option* option : command.get_options()) append(names, option->get_lnames());
  return names;
}

Strings command_names(const CLI::App& parser) {
  Strings names;
  for (const CLI::App* command : parser.get_subcommands({})) names.push_back(command->get_name());
  return names;
}

// CLI11 would report a missing argument first, which is often only the result of a typo.
Result<> check_spelling(const CLI::App& parser, const Strings& arguments) {
  if (arguments.front().starts_with('-')) return {};
  if (!has(command_names(parser), arguments.front())) {
    return fail(ErrorKind::usage, "there is no command '{}'{}", arguments.front(),
                suggestion(arguments.front(), command_names(parser), ""));
  }
  const CLI::App& command = *parser.get_subcommand(arguments.front());
  for (const auto& extra : command.remaining()) {
    if (extra.starts_with("--") && extra != "--")
      return app::unknown_flag(command.get_name(), extra.substr(2, extra.find('=') - 2), flags_of(command));
  }
  return {};
}

}  // namespace

Result<CommandLine> parse_command_line(const Strings& arguments) {
  CommandLine line;
  CLI::App parser;
  describe_commands(parser, line);
  try {
    parser.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help_or_version) {
    parser.exit(help_or_version);
    return CommandLine();
  } catch (const CLI::ParseError& error) {
    TRY(check_spelling(parser, arguments));
    const auto chosen = parser.get_subcommands();
    return fail(ErrorKind::usage, "{}. See regreen {}--help", error.what(),
                chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }
  if (line.handler == nullptr) return fail(ErrorKind::usage, "give a command.\n\n{}", parser.help());
  line.project = TRY(Project::find("."));
  return line;
}

}  // namespace regreen::cli
