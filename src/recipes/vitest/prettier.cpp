#include "recipes/vitest/prettier.h"

#include "base/shell.h"
#include "recipes/vitest/commands.h"

namespace regreen::vitest {
namespace {

// Gives nothing if Prettier fails.
Result<Content> run_prettier(Workspace& workspace, const std::string& program, const std::string& name,
                             const std::string& text) {
  const fs::path input = workspace.shared_folder() / "to-format", output = workspace.shared_folder() / "formatted";
  TRY(write_file(input, text));
  const Exit exit = TRY(workspace.run(
      Command::shell(fmt::format("{} --stdin-filepath={} < {} > {}", shell_quote(program), shell_quote(name),
                                 shell_quote(input.string()), shell_quote(output.string())))));
  return exit.ok() ? read_if_present(output) : Content();
}

}  // namespace

Result<std::string> formatted_like(Workspace& workspace, const std::string& path, const std::string& before,
                                   std::string now) {
  const std::string program = installed_path(workspace.project(), ".bin/prettier");
  const std::string name = workspace.project().shown(path);
  if (program.empty() || TRY(run_prettier(workspace, program, name, before)) != before) return now;
  return TRY(run_prettier(workspace, program, name, now)).value_or(std::move(now));
}

}  // namespace regreen::vitest
