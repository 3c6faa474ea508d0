#include "judge/user_check.h"

#include "base/shell.h"

namespace regreen {

Result<std::optional<Finding>> run_user_check(Workspace& workspace, const FileOverlay& overlay,
                                              const std::string& check, const Strings& paths,
                                              std::optional<Seconds> timeout) {
  Strings shown;
  for (const auto& path : paths) shown.push_back(shell_path(workspace.project().shown(path)));
  TRY(workspace.reset(overlay));
  const Command command = Command::shell(replace_all(check, "{file}", join(shown, " ")));
  const Exit exit = TRY(workspace.run(command, {.limits = {timeout.value_or(TimeLimits().total)}}));
  if (exit.found_no_program()) {
    return fail(ErrorKind::environment, "cannot run the check `{}`: {}", check, trim(excerpt(exit.output, 400)));
  }
  if (exit.ok()) return std::nullopt;
  return Finding{"check", fmt::format("`{}` {}.", check, exit.timed_out ? "did not end in time" : "fails"), "", 0,
                 excerpt(exit.output, 4000)};
}

Result<> run_user_checks(Workspace& workspace, const FileOverlay& overlay, const Strings& checks, const Strings& paths,
                         std::optional<Seconds> timeout, Verdict& verdict) {
  for (const auto& check : checks) {
    const auto failure = TRY(run_user_check(workspace, overlay, check, paths, timeout));
    failure ? verdict.objections.push_back(*failure) : verdict.evidence.push_back(fmt::format("`{}` passes", check));
  }
  return {};
}

}  // namespace regreen
