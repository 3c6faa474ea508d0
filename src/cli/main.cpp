#include <cstdio>
#include <map>

#include "base/interrupt.h"
#include "base/secrets.h"
#include "cli/commands.h"
#include "cli/wiring.h"
#include "workspace/secret_values.h"

namespace regreen {
namespace {

Result<int> dispatch(const Strings& arguments) {
  const std::map<std::string, Result<int> (*)(const Invocation&)> commands = {
      {"fix", solve_command},     {"migrate", solve_command},     {"make_tests_pass", solve_command},
      {"verify", solve_command},  {"resume", resume_command},     {"merge", merge_command},
      {"report", report_command}, {"codemod", solve_command},     {"show", show_command},
      {"undo", undo_command},     {"init", init_command},         {"doctor", doctor_command},
      {"github", github_command}, {"speedup", solve_command},     {"eval", eval_command},
      {"prune", prune_command},   {"generate", generate_command},
  };
  const Invocation invocation = TRY(read_invocation(arguments));
  if (!invocation.command.empty()) TRY(register_secrets_of(invocation.project, arguments));
  const int status = invocation.command.empty() ? 0 : TRY(commands.at(invocation.command)(invocation));
  if (std::fflush(stdout) != 0 && errno != EPIPE) return system_failure("write", "the results");
  return status;
}

int exit_status(ErrorKind kind) { return kind == ErrorKind::usage ? 2 : kind == ErrorKind::interrupted ? 130 : 3; }

}  // namespace
}  // namespace regreen

int main(int count, char** values) try {
  using namespace regreen;
  catch_interrupts();
  for (const auto& name : secret_variables()) register_secret(environment_variable(name));
  for (const auto& value : custom_header_secrets()) register_secret(value);
  Scratch::sweep();
  const Result<int> status = dispatch({values + 1, values + count});
  if (status) return *status;
  complain(status.error().message);
  return exit_status(status.error().kind);
} catch (const std::range_error& over_a_limit) {
  regreen::complain(over_a_limit.what());
  return 2;
} catch (const std::exception& error) {
  // Unwinding has put back what was swapped.
  regreen::complain(std::string("internal error: ") + error.what());
  return 3;
}
