#include "app/stored_request.h"

#include "app/recipes.h"

namespace regreen::app {
namespace {

// tddbot's command. It runs the default recipe, with one file and the test command as operands.
constexpr const char* kTddbotCommand = "make_tests_pass";

bool has_recipe_operand(Action action) { return action == Action::migrate || action == Action::verify; }

Result<Request> request_for_command(const std::string& command) {
  if (command == kTddbotCommand) return request_to_solve(default_recipe());
  if (traits_of(command).has_own_command) return request_to_solve(command);
  for (const Action action : {Action::migrate, Action::verify, Action::evaluate}) {
    if (Request request{action}; request.command_name() == command) return request;
  }
  return fail(ErrorKind::usage, "'{}' is not a command that starts a run", command);
}

// Fills in the options, and gives the operands.
Result<Strings> decode_options(const Strings& words, Request& request) {
  const Fields taken = options_taken_by(request);
  Strings operands;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (*word == "--") {
      operands.insert(operands.end(), word + 1, words.end());
      break;
    }
    if (*word == "--json") continue;  // chooses the output, which is no part of a request
    if (!word->starts_with("--")) {
      operands.push_back(*word);
      continue;
    }
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(2, equals - 2);
    const OptionSpec* spec = find_option(name, taken);
    if (spec == nullptr) return unknown_flag(words.front(), name, names_of(taken));
    const bool takes_next_word = equals == std::string::npos && !spec->is_switch();
    if (takes_next_word && word + 1 == words.end()) return fail(ErrorKind::usage, "--{} needs a value", name);
    std::string value = equals == std::string::npos ? "true" : word->substr(equals + 1);
    if (takes_next_word) value = *++word;
    if (const Result<> parsed = parse_into(request.options, spec->field, value); !parsed)
      return fail(ErrorKind::usage, "--{}: {}", name, parsed.error().message);
  }
  return operands;
}

}  // namespace

Strings encode_request(const Request& request) {
  Strings words = {request.command_name()};
  Strings operands =
      has_recipe_operand(request.action) && !request.verifies_whole_diff() ? Strings{request.recipe} : Strings();
  append(operands, request.paths);
  for (const auto& operand : operands) words.push_back(operand.starts_with('-') ? "./" + operand : operand);
  for (const OptionSpec& spec : option_specs()) {
    for (const auto& value : values_of(request.options, spec.field)) {
      if (!value.empty()) words.push_back("--" + spec.name + (spec.is_switch() && value == "true" ? "" : "=" + value));
    }
  }
  return words;
}

Result<Request> decode_request(const Strings& words) {
  if (words.empty()) return fail(ErrorKind::usage, "the command is empty");
  const std::string& command = words.front();
  Request request = TRY(request_for_command(command));
  Strings operands = TRY(decode_options(words, request));
  if (request.action == Action::verify && operands.empty()) return request;
  if (command == kTddbotCommand) {
    if (operands.size() != 2) return fail(ErrorKind::usage, "{} needs a file and a test command", command);
    request.options.test = operands.back();
    operands.pop_back();
  } else if (has_recipe_operand(request.action) && !operands.empty()) {
    request.recipe = operands.front();
    operands.erase(operands.begin());
  }
  const bool needs_path = request.action != Action::solve || traits_of(request).needs_path;
  if (operands.empty() && needs_path) return fail(ErrorKind::usage, "{} needs a path", command);
  request.paths = std::move(operands);
  return request;
}

Strings solving_commands() {
  Strings commands = {Request{Action::migrate}.command_name(), kTddbotCommand};
  for (const RecipeTraits* traits : built_in_recipes()) {
    if (traits->has_own_command) commands.emplace_back(traits->name);
  }
  std::ranges::sort(commands);
  return commands;
}

}  // namespace regreen::app
