#include "cli/trust.h"

#include <cstdlib>
#include <limits>

#include "base/process.h"
#include "cli/wiring.h"
#include "engine/circuit_breaker.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

// Follows links. A path that cannot be resolved counts as outside.
bool is_project_file(const std::string& path, const Project& project) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(project.folder / path, error);
  if (error || !is_within(real, project.root)) return false;
  const auto is_state = [](const fs::path& part) { return part == ".git" || part == ".regreen"; };
  return std::ranges::none_of(real.lexically_relative(project.root), is_state);
}

double limit_in(const Setting& setting) {
  const std::string text = join(setting.values, "");
  const double limit = std::strtod(text.c_str(), nullptr);
  const bool is_lifted = text == "none" || (setting.name == "max-failures" && limit == 0);
  return is_lifted ? std::numeric_limits<double>::infinity() : limit;
}

// What the value would do, or "" if it is harmless.
std::string risk_of(const Setting& setting, const std::string& value, const Project& project, Caller caller) {
  const std::string& name = setting.name;
  if (name == "pass-env" && has(workspace_options({}).hidden_variables, value)) {
    // A workflow's key is put into its variable later.
    const bool gets_key = caller == Caller::workflow && has(key_variables(), value) &&
                          !environment_variable("REGREEN_ACTION_KEY").empty();
    if (gets_key || !environment_variable(value).empty()) return fmt::format("hand {} to the project's tests", value);
  }
  if (name == "workspace" && (value == "copy" || value == "in-place"))
    return "let the project's tests read and write outside their workspace";
  if (name == "expose" && !is_project_file(value, project))
    return fmt::format("let the project's tests write to {}", value);
  if (has({"prompt", "example", "corpus"}, name) && !is_project_file(value, project))
    return fmt::format("send {}, which is not one of the project's files, to a model", value);
  if (const auto path = project.resolve(value); path && has({"prompt", "example", "allow"}, name)) {
    const bool exists = is_file(project.root / *path) || is_folder(project.root / *path);
    if (has_secret_name(*path) || (exists && project.is_ignored(*path)))
      return fmt::format("show a model {}, which git ignores or which holds secrets", value);
  }
  if (name == "max-failures" && limit_in(setting) > CircuitBreaker::kDefaultFailures)
    return "let a run spend for longer with no progress";
  return "";
}

}  // namespace

Result<> check_untrusted(const Setting& setting, const Project& project, Caller caller) {
  for (const auto& value : setting.values) {
    const std::string risk = risk_of(setting, value, project, caller);
    if (risk.empty()) continue;
    return fail(ErrorKind::usage, "{}: {} would {}. To allow that, {}", setting.place, setting.name, risk,
                caller == Caller::workflow
                    ? "set the action's input trust-project"
                    : fmt::format("give --{} yourself or --trust-project, or add the project to trusted-projects in "
                                  "~/.config/regreen/regreen.toml",
                                  setting.name));
  }
  return {};
}

bool beats_untrusted(const Setting& users, const Setting& projects) {
  if (has({"max-cost", "max-requests", "max-failures"}, users.name)) return limit_in(users) <= limit_in(projects);
  return has({"base-url", "price", "pass-env", "workspace"}, users.name) || users.values == projects.values;
}

bool is_trusted_in_workflow(const Setting& setting) { return setting.name != "base-url" && setting.name != "pass-env"; }

Result<> check_journal_is_own(const Project& project) {
  const auto tracked = project.git({"ls-files", "-z", "--", ".regreen"});
  for (const auto& path : split(tracked.value_or(""), '\0')) {
    if (path != ".regreen" && !path.starts_with(".regreen/journal.db")) continue;
    return fail(ErrorKind::usage,
                "{} is tracked by git, so its runs and their flags may be someone else's. Read `regreen show`, and "
                "give --trust-project to go on",
                path);
  }
  return {};
}

}  // namespace regreen
