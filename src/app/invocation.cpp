#include "app/invocation.h"

#include "app/models.h"
#include "app/settings.h"
#include "app/trust.h"

namespace regreen::app {
namespace {

// The options that settings may fill in.
Fields open_options(const Request& request) {
  // Settings apply little to `eval`: each evaluation case is its own project, and flags name what to compare.
  Fields fields = request.action == Action::evaluate
                      ? Fields{&Options::base_url, &Options::price,        &Options::max_requests,
                               &Options::max_cost, &Options::max_failures, &Options::jobs}
                      : options_taken_by(request);
  std::erase_if(fields, [&](Field field) { return is_set(request.options, field); });
  return fields;
}

// If a higher layer chose `models`, drops this layer's agent. Also drops its base-url and price if its model is from
// another provider, so that an API key is not sent to the wrong server.
void drop_for_other_models(Options& layer, const Strings& models) {
  if (models.empty()) return;
  layer.agent.reset();
  if (!layer.model || !has_provider(*layer.model)) return;
  if (std::ranges::count(models, provider_of(*layer.model), provider_of) > 0) return;
  layer.base_url.reset();
  layer.price.reset();
}

void drop_for_other_models(const Request& request, Options& project, Options& user) {
  const Options& given = request.options;
  Strings models = given.model.value_or("").empty() ? given.models : Strings{*given.model};
  if (request.action == Action::evaluate && models.empty()) models = {default_model()};
  drop_for_other_models(project, models);
  if (models.empty() && project.model) models = {*project.model};
  drop_for_other_models(user, models);
}

// Fills in the invocation's base and notices.
Result<Settings> choose_base_and_settings(Invocation& invocation, const Fields& wanted) {
  const Project& project = invocation.project;
  DiffBase base = TRY(choose_base(project, invocation.request.options.base));
  Settings settings = TRY(read_settings_at(project, base, wanted));
  // The setting `base` is read from the usual base too, so that a diff cannot choose what it is compared with.
  if (const auto revision = overlay(settings.user.options, settings.project.options).base) {
    base = TRY(choose_base(project, revision));
    settings = TRY(read_settings_at(project, base, wanted));
  }
  if (!base.hint.empty()) invocation.notices.push_back(base.hint);
  append(invocation.notices, settings.notices);
  invocation.base = std::move(base);
  return settings;
}

}  // namespace

Result<Invocation> resolve(const Request& request, const Project& project, Caller caller) {
  TRY(check_options(request));
  const Fields open = open_options(request);
  Invocation invocation{project, request};
  Settings settings = request.verifies_whole_diff()
                          ? TRY(choose_base_and_settings(invocation, open))
                          : TRY(read_settings(project, request.recipe, concat({open, {&Options::model}})));
  invocation.check_levels = settings.project.levels;
  invocation.check_levels.insert(settings.user.levels.begin(), settings.user.levels.end());
  drop_for_other_models(request, settings.project.options, settings.user.options);
  settings.project.options = only(settings.project.options, open);
  settings.user.options = only(settings.user.options, open);

  invocation.trusts_project = request.options.trust_project.value_or(false) || settings.trusts_project;
  if (!invocation.trusts_project)
    invocation.untrusted = TRY(restrict_untrusted(settings.project, settings.user.options, project, caller));
  invocation.options = overlay(overlay(settings.user.options, settings.project.options), request.options);
  return invocation;
}

Result<Invocation> resolve_stored(Request stored, const fs::path& folder, const Options& overrides) {
  stored.options = with_overrides(std::move(stored.options), overrides);
  std::error_code error;
  fs::current_path(folder, error);
  if (error) return fail(ErrorKind::usage, "that command ran in {}: {}", folder.string(), error.message());
  return resolve(stored, TRY(Project::find(".")));
}

}  // namespace regreen::app
