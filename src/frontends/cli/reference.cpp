// The manual page and the shells' completions, from the same description of the commands as --help.

#include <CLI/CLI.hpp>

#include "base/assets.h"
#include "base/shell.h"
#include "frontends/cli/commands.h"
#include "frontends/cli/flags.h"

namespace regreen::cli {
namespace {

std::vector<const CLI::Option*> long_options(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) { return !option->get_lnames().empty(); });
}

bool takes_a_value(const CLI::Option& option) { return option.get_expected_max() > 0; }

std::string roff(std::string_view text) {
  std::string escaped;
  for (const auto line : lines_of(text)) escaped += "\\&" + replace_all(replace_all(line, "\\", "\\e"), "-", "\\-");
  return escaped + "\n";
}

std::string roff_example(const std::string& text) { return text.empty() ? "" : ".PP\n.EX\n" + roff(text) + ".EE\n"; }

std::string manual_page(const CLI::App& parser) {
  std::string page = ".TH REGREEN 1 \"\" \"regreen " REGREEN_VERSION "\"\n.SH NAME\nregreen \\- ";
  page += roff(parser.get_description()) + ".SH SYNOPSIS\n.B regreen\n.I COMMAND\n[\\fIFLAG\\fP...]\n.SH DESCRIPTION\n";
  page += roff_example(parser.get_footer()) + ".SH COMMANDS\n";
  for (const CLI::App* command : parser.get_subcommands({})) {
    const auto options =
        command->get_options([&](const CLI::Option* option) { return option != command->get_help_ptr(); });
    page += ".SS " + roff(command->get_name()) + roff(command->get_description() + ".");
    for (const CLI::Option* option : options) {
      page +=
          ".TP\n.B " + roff(trim(option->get_name() + " " + (takes_a_value(*option) ? option->get_type_name() : "")));
      page += roff(option->get_description());
    }
    page += roff_example(command->get_footer());
  }
  return page +
         ".SH FILES\n.TP\n.I regreen.toml\nFlags, as a project's settings.\n.TP\n.I .regreen/\nEvery run's journal.\n";
}

std::string bash_completion(const CLI::App& parser) {
  Strings commands;
  std::string cases;
  for (const CLI::App* command : parser.get_subcommands({})) {
    Strings flags;
    for (const CLI::Option* option : long_options(*command)) flags.push_back("--" + option->get_lnames().front());
    commands.push_back(command->get_name());
    cases += fmt::format("      {}) words='{}' ;;\n", command->get_name(), join(flags, " "));
  }
  return fill(asset("completions/bash.txt"), {{"commands", join(commands, " ")}, {"cases", cases}});
}

std::string zsh_completion(const CLI::App& parser) {
  std::string commands, cases;
  for (const CLI::App* command : parser.get_subcommands({})) {
    Strings specs;
    for (const CLI::Option* option : long_options(*command)) {
      specs.push_back(fmt::format("*--{}[{}]{}", option->get_lnames().front(), option->get_description(),
                                  takes_a_value(*option) ? ":value:_files" : ""));
    }
    commands += "    " + shell_quote(command->get_name() + ":" + command->get_description()) + "\n";
    cases += fmt::format("    {}) _arguments {} '*:file:_files' ;;\n", command->get_name(), shell_command(specs));
  }
  return fill(asset("completions/zsh.txt"), {{"commands", commands}, {"cases", cases}});
}

std::string fish_completion(const CLI::App& parser) {
  std::string lines;
  for (const CLI::App* command : parser.get_subcommands({})) {
    lines += fmt::format("complete -c regreen -f -n __fish_use_subcommand -a {} -d {}\n", command->get_name(),
                         shell_quote(command->get_description()));
    for (const CLI::Option* option : long_options(*command)) {
      lines += fmt::format("complete -c regreen -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n",
                           command->get_name(), option->get_lnames().front(), takes_a_value(*option) ? " -r" : "",
                           shell_quote(option->get_description()));
    }
  }
  return lines;
}

}  // namespace

Result<int> generate_command(const CommandLine& line) {
  const std::map<std::string, std::string (*)(const CLI::App&)> generators = {
      {"man", manual_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  CommandLine unused;
  CLI::App parser;
  describe_commands(parser, unused);
  print(generators.at(line.reference_kind)(parser));
  return 0;
}

}  // namespace regreen::cli
