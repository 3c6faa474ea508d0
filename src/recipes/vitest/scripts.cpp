#include "recipes/vitest/scripts.h"

#include "base/json.h"
#include "base/regex.h"
#include "recipes/javascript/config_file.h"
#include "recipes/vitest/commands.h"

namespace regreen::vitest {
namespace {

std::string with_scripts(const std::string& manifest, const std::map<std::string, std::string>& scripts) {
  const ConfigFile file("package.json", manifest);
  const auto old = scripts_in(manifest);
  const Node object = js::value_of(member_named(file.top_value(), "scripts"));
  Edits edits;
  for (const auto& [name, script] : scripts) {
    const Node value = js::value_of(member_named(object, name));
    if (value && script != old.at(name)) edits.push_back({value.span(), to_text(script)});
  }
  return file.edited(std::move(edits));
}

// `has_jest_script` says whether any script shows a call of Jest.
bool will_run_both(const std::string& test, bool has_jest_script, const std::string& filter) {
  static const Regex runs_scripts(R"(\b(npm|yarn|pnpm|run-[sp]|concurrently)\b)");
  if (has_jest_script) return jest_call_in(test) || starts_vitest(test) || runs_scripts.search(test);
  return starts_vitest(test) && contains(test, filter);
}

}  // namespace

Result<std::string> scripts_for_both_runners(const std::string& manifest, const std::string& filter) {
  auto scripts = scripts_in(manifest);
  const std::string main = jest_script_in(manifest).first;
  const std::string test = scripts.contains("test") ? scripts.at("test") : "";
  if (!test.empty() && !contains(test, "no test specified") && !will_run_both(test, !main.empty(), filter)) {
    return fail(ErrorKind::usage,
                "the test script does not show where it starts Jest, so it would not run each moved file once. "
                "End it with `{}`, and run this again",
                trim(filter + " && vitest run"));
  }
  for (auto& [name, script] : scripts) {
    if (runs_other_suite(script, manifest)) continue;
    if (name == main || !is_interactive(script)) script = script_for_both(script);
    script = script_with_flag(script, filter);
  }
  return with_scripts(manifest, scripts);
}

std::string scripts_without_jest(const std::string& manifest) {
  auto scripts = scripts_in(manifest);
  static const Regex passed_on(R"((\b(?:npm|yarn|pnpm)\b[^&;|]*\s--update)Snapshot\b)");
  for (auto& [name, script] : scripts) {
    script = script_without_jest(script);
    passed_on.replace_all(script, "\\1");
  }
  return with_scripts(manifest, scripts);
}

}  // namespace regreen::vitest
