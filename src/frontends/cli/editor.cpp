#include "frontends/cli/editor.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "base/printable.h"
#include "base/shell.h"
#include "report/console.h"

namespace regreen::cli {

Reviewer reviewer_at_terminal(ProgressDisplay& display) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return {};
  return [&display](const std::string& name, const std::string& text) -> Result<Content> {
    display.finish();
    std::cerr << printable(name) << " is ready for you. [e]dit it now, [g]o on as it is, or [s]top here? ";
    std::string answer;
    if (!std::getline(std::cin, answer)) answer = "s";
    const bool edits = answer.empty() || answer.starts_with('e');
    const bool goes_on = edits || answer.starts_with('g');
    if (goes_on) TRY(write_output(name, text));
    // The editor needs the terminal, which no other child gets.
    const bool has_failed = edits && std::system(("${VISUAL:-${EDITOR:-vi}} " + shell_path(name)).c_str()) != 0;
    display.resume();
    if (has_failed)
      return fail(ErrorKind::usage, "the editor failed; edit {} yourself, and give the same command again", name);
    return goes_on ? read_if_present(name) : Content();
  };
}

}  // namespace regreen::cli
