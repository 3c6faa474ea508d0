#include "app/workspace_options.h"

#include "app/models.h"

namespace regreen::app {

Strings secret_variables() {
  Strings names = key_variables();
  append(names, {"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "ACTIONS_RUNTIME_TOKEN",
                 "ACTIONS_ID_TOKEN_REQUEST_TOKEN", kActionKeyVariable, "CLAUDE_API_KEY"});
  return names;
}

Strings hidden_variables() {
  Strings names = secret_variables();
  // Through these files a test could steer the later steps of a workflow.
  append(names, {"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY"});
  return names;
}

WorkspaceOptions workspace_options(const Invocation& invocation) {
  const Options& options = invocation.options;
  WorkspaceOptions workspace{.isolation = options.isolation.value_or(Isolation::automatic),
                             .hidden_variables = hidden_variables()};
  for (const auto& path : options.expose)
    workspace.exposed_paths.push_back(display_path(invocation.project.folder / path));
  std::erase_if(workspace.hidden_variables, [&](const auto& name) { return has(options.pass_env, name); });
  workspace.runs_model_code = invocation.request.action != Action::verify && !options.profile.value_or(false) &&
                              (model_name(invocation) != kNoModel || invocation.has_agent());
  return workspace;
}

}  // namespace regreen::app
