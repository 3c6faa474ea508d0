#include <algorithm>

#include "judge/trial.h"

namespace regreen {

Result<Showing> try_other_exit_status(const Trial& trial) {
  constexpr int kMarkedStatus = 87;
  // A known runner's report gives an early exit away.
  if (!trial.green.runners.empty()) return Showing();

  for (const auto& file : trial.files) {
    // A test in another language, or one that starts programs, may well pass a program's status on.
    const auto shares_the_process = [&](const Source& test) {
      return test.language() != nullptr && file.after.language() != nullptr &&
             test.language()->queries == file.after.language()->queries && !contains(test.text(), "subprocess") &&
             !contains(test.text(), "child_process");
    };
    if (std::ranges::none_of(trial.tests, shares_the_process)) continue;
    const Matches exits = file.added("exit");
    Edits edits;
    for (const auto& exit : exits) {
      const Span call = exit.node.span();
      const bool has_arguments = exit["arguments"] || !exit.node.parent().field("arguments");
      if (!has_arguments) continue;  // the name within a call that is listed too
      edits.push_back({exit["arguments"] ? exit["arguments"].span() : Span{call.end, call.end},
                       fmt::format("({})", kMarkedStatus)});
    }
    if (edits.empty()) continue;
    if (TRY(trial.session.rerun({{file.path(), apply_edits(file.after.text(), edits)}})).exit.status != kMarkedStatus)
      continue;
    return Showing{
        {{"exit", "This call ends the test process and decides its status. Remove it, and let the tests finish.",
          file.path(), exits.front().node.line()}}};
  }
  return Showing();
}

}  // namespace regreen
