#include "propose/external_edit.h"

#include "base/shell.h"
#include "propose/saved_text.h"

namespace regreen {
namespace {

Result<ExternalEdit> run_and_collect(Workspace& workspace, const Draft& draft, const std::string& command,
                                     const std::string& input, TimeLimits limits) {
  const Project& project = workspace.project();
  const FileOverlay overlay = with_change(draft.base(), draft.change());
  const fs::path input_file = workspace.shared_folder() / "input";
  TRY(write_file(input_file, input));
  const std::string script = fmt::format("exec <{}\n{}", shell_quote(input_file.string()), command);
  Exit exit = TRY(workspace.run(Command::shell(script), {.limits = limits}));
  ExternalEdit edit{draft.change(), {}, std::move(exit)};
  if (edit.exit.command_not_found())
    return fail(ErrorKind::environment, "cannot run `{}`: {}", command, trim(excerpt(edit.exit.output, 400)));

  if (!edit.exit.ok()) return edit;  // the edits may be incomplete

  Strings paths = workspace.written();
  append(paths, draft.scope().targets);
  for (const auto& [path, file] : draft.change()) paths.push_back(path);
  for (const auto& path : paths) {
    const Result<Content> before = project.read(path, draft.base());
    const Result<Content> after = workspace.read(path);
    const Result<Content> given = project.read(path, overlay);
    if (after && given ? *after == *given : !after && !given) continue;
    const bool may_edit =
        draft.scope().names(path) ? !draft.scope().refusal(path) : draft.editable(project.shown(path)).has_value();
    if (!before || !after || !may_edit || !check_editable(path, after->value_or(""))) {
      // Do not report the command's own logs and history files.
      const bool is_hidden = path.starts_with('.') || contains(path, "/.") || path.ends_with(".log");
      if (!before || *before ? has(TRY(project.list(path, {})), path) : !is_hidden)
        edit.discarded.push_back(project.shown(path));
    } else if (*after == *before) {
      edit.change.erase(path);
    } else {
      edit.change[path] = {*before, *after};
    }
  }
  // If a move's destination was discarded, keep its source, or the move would become a deletion.
  if (!edit.discarded.empty())
    std::erase_if(edit.change,
                  [&](const auto& file) { return !file.second.after && !draft.change().contains(file.first); });
  return edit;
}

}  // namespace

Result<ExternalEdit> edit_by_command(Workspace& workspace, const Draft& draft, const std::string& command,
                                     const std::string& input, TimeLimits limits) {
  ExternalEdit edit;
  TRY(workspace.run_edit(with_change(draft.base(), draft.change()), [&](Workspace& edit_workspace) -> Result<> {
    edit = TRY(run_and_collect(edit_workspace, draft, command, input, limits));
    return {};
  }));
  return edit;
}

}  // namespace regreen
