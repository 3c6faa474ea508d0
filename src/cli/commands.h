#pragma once

// Each command gives its exit status.

#include "cli/invocation.h"

namespace regreen {

Result<int> solve_command(const Invocation& invocation);
Result<int> resume_command(const Invocation& invocation);
Result<int> merge_command(const Invocation& invocation);
Result<int> eval_command(const Invocation& invocation);
Result<int> report_command(const Invocation& invocation);
Result<int> profile_command(const Invocation& invocation);
Result<int> show_command(const Invocation& invocation);
Result<int> undo_command(const Invocation& invocation);
Result<int> prune_command(const Invocation& invocation);
Result<int> generate_command(const Invocation& invocation);
Result<int> init_command(const Invocation& invocation);
Result<int> init_github(const Invocation& invocation);
Result<int> github_command(const Invocation& invocation);
Result<int> doctor_command(const Invocation& invocation);

}  // namespace regreen
