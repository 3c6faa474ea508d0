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

// The flags that choose Jest's settings, unless they name those that it finds by itself.
std::string suite_of(const std::string& script) {
  static const Regex choice(
      R"(\s(?:-c|--config|--rootDir|--roots|--projects|--testMatch|--testRegex)[= ]+(?:\./)?(\S+))");
  const std::string flags = jest_call_in(script).value_or(JestCall()).flags;
  std::string suite, value;
  for (std::string_view rest = flags; choice.find_next(rest, &value);) {
    if (!Regex(R"(jest\.config\.\w+)").matches(value)) suite += value + " ";
  }
  return suite;
}

}  // namespace

std::optional<JestCall> jest_call_in(const std::string& script) {
  static const Regex call(
      R"re((?:^|&&|;)\s*(((?:cross-env\s+)?(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)*)(?:npx\s+|yarn\s+|pnpm\s+)?)re"
      R"re((jest|[\w-]+-scripts (?:test|jest)|craco test|node (?:--\S+ )*\S*/jest(?:\.js)?))re"
      R"re(((?:\s+(?:"[^"]*"|'[^']*'|[^\s&;|])+)*))\s*(?:$|&&|;|\|))re");
  JestCall found;
  std::string_view text;
  if (!call.search(script, &text, &found.variables, &found.program, &found.flags)) return std::nullopt;
  found.place.begin = static_cast<std::size_t>(text.data() - script.data());
  found.place.end = found.place.begin + text.size();
  return found;
}

bool starts_vitest(std::string_view script) { return Regex(R"((^|[\s/&;])vitest($|[\s&;|]))").search(script); }

std::map<std::string, std::string> scripts_in(const std::string& manifest) {
  const Json package = parse_json(manifest);
  const Json listed = package.is_object() ? package.value("scripts", Json::object()) : Json::object();
  std::map<std::string, std::string> scripts;
  for (const auto& [name, script] : listed.items()) {
    if (script.is_string()) scripts[name] = script;
  }
  return scripts;
}

std::pair<std::string, std::string> jest_script_in(const std::string& manifest) {
  auto scripts = scripts_in(manifest);
  std::erase_if(scripts, [](const auto& script) {
    return !jest_call_in(script.second) || (script.first != "test" && is_interactive(script.second));
  });
  const auto found = std::ranges::min_element(scripts, {}, [](const auto& script) {
    return std::tuple(script.first != "test", !suite_of(script.second).empty(), !script.first.starts_with("test"),
                      script.second.size());
  });
  if (found == scripts.end()) return {};
  return *found;
}

bool runs_other_suite(const std::string& script, const std::string& manifest) {
  return jest_call_in(script) && suite_of(script) != suite_of(jest_script_in(manifest).second);
}

bool is_interactive(const std::string& script) {
  static const Regex flag(R"(\s(-u|--(watch|watchAll|updateSnapshot|clearCache|listTests|inspect|inspect-brk))(\s|$))");
  return flag.search(script);
}

Commands commands_for(const Project& project, const std::string& manifest, const std::string& given) {
  static const Regex unwanted(
      R"(--(coverage|collectCoverage|watch|watchAll|passWithNoTests)(=\S+)?|--filter=\S*vitest\.split\.cjs)");
  // The test script will start Vitest too, so only its part for Jest may be run.
  if (Regex(R"((npm|yarn|pnpm)( run)? test( --)?( \{file\})?)").matches(given) &&
      !jest_script_in(manifest).first.empty())
    return commands_for(project, manifest, "");
  JestCall call = jest_call_in(given.empty() ? jest_script_in(manifest).second : given).value_or(JestCall());
  Strings flags = split(call.flags, ' ');
  std::erase_if(flags, [](const std::string& flag) { return unwanted.matches(flag); });
  call.flags = flags.empty() ? "" : " " + join(flags, " ");
  Regex(R"(^cross-env\s+)").replace_first(call.variables, "");
  const std::string jest = installed_program(project, call.program.empty() ? "jest" : call.program);
  return {given.empty() ? call.variables + jest + call.flags : std::string(trim(replace_all(given, "{file}", ""))),
          call.variables + installed_program(project, "vitest run")};
}

std::string script_with_flag(std::string script, std::string_view flag) {
  const auto call = jest_call_in(script);
  if (call && !contains(call->flags, flag)) script.insert(call->place.end, flag);
  return script;
}

std::string script_for_both(std::string script) {
  // Jest has no tests between the last file's move and its own removal.
  script = script_with_flag(std::move(script), " --passWithNoTests");
  const auto call = jest_call_in(script);
  // Vitest goes first, since the flags that other commands add to the script are Jest's.
  if (call && !starts_vitest(script))
    script.insert(call->place.begin, fmt::format("{}vitest run && ", call->variables));
  return script;
}

std::string script_without_jest(std::string script) {
  const auto call = jest_call_in(script);
  if (!call) return script;
  if (starts_vitest(script)) {
    std::string before = script.substr(0, call->place.begin), after = script.substr(call->place.end);
    if (!Regex(R"(\s*(&&|;)\s*$)").replace_first(before, "")) Regex(R"(^\s*(&&|;)\s*)").replace_first(after, "");
    return before + after;
  }
  std::string vitest =
      call->variables + (Regex(R"(\s--watch(All)?(\s|$))").search(call->flags) ? "vitest" : "vitest run");
  if (Regex(R"(\s--coverage(\s|$))").search(call->flags)) vitest += " --coverage";
  if (Regex(R"(\s(-u|--updateSnapshot)\b)").search(call->flags)) vitest += " --update";
  return script.replace(call->place.begin, call->place.size(), vitest);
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
