#include "app/trust.h"

#include <limits>

#include "app/workspace_options.h"
#include "base/process.h"
#include "engine/circuit_breaker.h"
#include "model/providers.h"
#include "workspace/credentials.h"

namespace regreen::app {
namespace {

// Follows links. A path that cannot be resolved counts as outside.
bool is_project_file(const std::string& path, const Project& project) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(project.folder / path, error);
  if (error || !is_within(real, project.root)) return false;
  const auto is_state = [](const fs::path& part) { return part == ".git" || part == ".regreen"; };
  return std::ranges::none_of(real.lexically_relative(project.root), is_state);
}

// Nothing if the option is not set, or is no limit on spending.
std::optional<double> spending_limit(const Options& options, Field field) {
  if (field == Field(&Options::max_cost)) return options.max_cost;
  if (field == Field(&Options::max_requests)) return options.max_requests;
  if (field != Field(&Options::max_failures)) return std::nullopt;
  if (options.max_failures == 0) return std::numeric_limits<double>::infinity();
  return options.max_failures;
}

bool holds_secret(const std::string& variable, Caller caller) {
  // In a workflow, the api-key input is copied to the provider's variable later, so that variable may still be empty.
  const bool gets_key =
      caller == Caller::workflow && has(key_variables(), variable) && !environment_variable(kActionKeyVariable).empty();
  return has(hidden_variables(), variable) && (gets_key || !environment_variable(variable).empty());
}

// What one value of the option would do, or nothing if it is harmless.
std::optional<std::string> risk_of(const Options& options, Field field, const std::string& value,
                                   const Project& project, Caller caller) {
  using O = Options;
  if (field == Field(&O::pass_env) && holds_secret(value, caller))
    return fmt::format("hand {} to the project's tests", value);
  if (field == Field(&O::isolation) &&
      (options.isolation == Isolation::copy || options.isolation == Isolation::in_place))
    return "let the project's tests read and write outside their workspace";
  if (field == Field(&O::expose) && !is_project_file(value, project))
    return fmt::format("let the project's tests write to {}", value);
  if (includes({&O::prompt, &O::example, &O::corpus}, field) && !is_project_file(value, project))
    return fmt::format("send {}, which is not one of the project's files, to a model", value);
  if (const auto path = project.resolve(value); path && includes({&O::prompt, &O::example, &O::allow}, field)) {
    const bool exists = is_file(project.root / *path) || is_folder(project.root / *path);
    if (has_secret_name(*path) || (exists && project.is_ignored(*path)))
      return fmt::format("show a model {}, which git ignores or which holds secrets", value);
  }
  if (field == Field(&O::max_failures) && spending_limit(options, field) > CircuitBreaker::kDefaultFailures)
    return "let a run spend for longer with no progress";
  return std::nullopt;
}

bool user_beats_untrusted(Field field, const Options& user, const Options& project) {
  if (!is_set(user, field)) return false;
  if (const auto limit = spending_limit(user, field)) return limit <= spending_limit(project, field);
  return includes({&Options::base_url, &Options::price, &Options::pass_env, &Options::isolation}, field) ||
         values_of(user, field) == values_of(project, field);
}

}  // namespace

Result<> check_untrusted(const Options& options, Field field, const std::string& place, const Project& project,
                         Caller caller) {
  const std::string& name = spec_of(field).name;
  for (const auto& value : values_of(options, field)) {
    const auto risk = risk_of(options, field, value, project, caller);
    if (!risk) continue;
    return fail(ErrorKind::usage, "{}: {} would {}. To allow that, {}", place, name, *risk,
                caller == Caller::workflow
                    ? "set the action's input trust-project"
                    : fmt::format("give --{} yourself or --trust-project, or add the project to trusted-projects in "
                                  "~/.config/regreen/regreen.toml",
                                  name));
  }
  return {};
}

Result<Fields> restrict_untrusted(SettingsLayer& settings, const Options& user, const Project& project, Caller caller) {
  Fields untrusted;
  for (const Field field : fields_set_in(settings.options)) {
    if (caller == Caller::workflow && !includes({&Options::base_url, &Options::pass_env}, field)) continue;
    if (user_beats_untrusted(field, user, settings.options)) {
      settings.options = without(std::move(settings.options), {field});
      continue;
    }
    if (spending_limit(user, field)) continue;  // a limit below the user's own needs no trust
    TRY(check_untrusted(settings.options, field, settings.places.at(spec_of(field).name), project, caller));
    untrusted.push_back(field);
  }
  return untrusted;
}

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

}  // namespace regreen::app
