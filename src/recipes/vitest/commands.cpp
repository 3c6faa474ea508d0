#include "recipes/vitest/commands.h"

#include "base/json.h"
#include "base/regex.h"
#include "base/shell.h"
#include "recipes/javascript/installed.h"

namespace regreen::vitest {
namespace {

// npx would add its own start-up to the run for each mutant.
std::string installed_program(const Project& project, const std::string& words) {
  const std::size_t space = std::min(words.find(' '), words.size());
  const std::string path = installed_path(project, ".bin/" + words.substr(0, space));
  if (!path.empty()) return shell_quote(path) + words.substr(space);
  return words.starts_with("node ") ? words : "npx " + words;
}

}  // namespace

std::optional<JestCall> jest_call_in(const std::string& script) {
  static const Regex call(
      R"re((?:^|&&|;)\s*(((?:cross-env\s+)?(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)*)(?:npx\s+|yarn\s+|pnpm\s+)?)re"
      R"re((jest|[\w-]+-scripts (?:test|jest)|craco test|node (?:--\S+ )*\S*/jest(?:\.js)?))re"
      R"re(((?:\s+(?:"[^"]*"|'[^']*'|[^\s&;|])+)*))\s*(?:$|&&|;|\|))re");
  JestCall found;
  if (!call.search(script, &found.text, &found.variables, &found.program, &found.flags)) return std::nullopt;
  return found;
}

std::pair<std::string, std::string> jest_script_in(const std::string& manifest) {
  const Json package = parse_json(manifest);
  const Json scripts = package.is_object() ? package.value("scripts", Json::object()) : Json::object();
  // The names are sorted, so "test" comes before "test:unit".
  for (const auto& [name, script] : scripts.items()) {
    if (name.starts_with("test") && !contains(name, "watch") && script.is_string() && jest_call_in(script))
      return {name, script};
  }
  return {};
}

Commands commands_for(const Project& project, const std::string& manifest, const std::string& given) {
  static const Regex unwanted(R"(\s+--(coverage|collectCoverage|watch|watchAll|passWithNoTests|filter)(=\S+)?\b)");
  // The test script will start Vitest too, so only its part for Jest may be run.
  if (Regex(R"((npm|yarn|pnpm)( run)? test( --)?( \{file\})?)").matches(given) &&
      !jest_script_in(manifest).first.empty())
    return commands_for(project, manifest, "");
  JestCall call = jest_call_in(given.empty() ? jest_script_in(manifest).second : given).value_or(JestCall());
  unwanted.replace_all(call.flags, "");
  Regex(R"(^cross-env\s+)").replace_first(call.variables, "");
  const std::string jest = installed_program(project, call.program.empty() ? "jest" : call.program);
  return {given.empty() ? call.variables + jest + call.flags : std::string(trim(replace_all(given, "{file}", ""))),
          call.variables + installed_program(project, "vitest run")};
}

std::string script_for_both(const std::string& script, const std::string& flags) {
  const auto call = jest_call_in(script);
  if (!call || has_word(script, "vitest")) return script;
  // Jest has no tests between the last file's move and its own removal.
  const std::string_view may_be_empty = contains(call->flags, "--passWithNoTests") ? "" : " --passWithNoTests";
  return replace_all(script, call->text,
                     fmt::format("{}{}{} && {}vitest run", call->text, may_be_empty, flags, call->variables));
}

std::string script_without_jest(const std::string& script) {
  const auto call = jest_call_in(script);
  if (!call) return script;
  if (has_word(script, "vitest")) return replace_all(script, call->text + " && ", "");
  std::string vitest = call->variables + (contains(call->flags, "--watch") ? "vitest" : "vitest run");
  if (contains(call->flags, "--coverage")) vitest += " --coverage";
  if (Regex(R"(\s(-u|--updateSnapshot)\b)").search(call->flags)) vitest += " --update";
  return replace_all(script, call->text, vitest);
}

std::string installed_path(const Project& project, const std::string& path) {
  for (fs::path folder = project.folder; folder != folder.parent_path(); folder = folder.parent_path()) {
    const fs::path place = folder / "node_modules" / path;
    if (is_file(place) || is_folder(place))
      return is_within(place, project.root) ? place.lexically_relative(project.folder) : place;
  }
  return "";
}

Result<> check_installed(const Project& project, const Strings& packages) {
  Strings missing = packages;
  std::erase_if(missing, [&](const std::string& name) { return !installed_path(project, name).empty(); });
  if (missing.empty()) return {};
  return fail(ErrorKind::environment, "{} {} not installed. Run:\n  {}", join(missing, " and "),
              missing.size() == 1 ? "is" : "are", install_command(project, missing));
}

}  // namespace regreen::vitest
