#include <cstdio>

#include "app/workspace_options.h"
#include "base/interrupt.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/secrets.h"
#include "frontends/cli/command_line.h"
#include "model/providers.h"
#include "workspace/secret_values.h"

namespace regreen::cli {
namespace {

Result<int> dispatch(const Strings& arguments) {
  const CommandLine line = TRY(parse_command_line(arguments));
  if (line.handler != nullptr) TRY(register_secrets_of(line.project, arguments));
  const int status = line.handler == nullptr ? 0 : TRY(line.handler(line));
  if (std::fflush(stdout) != 0 && errno != EPIPE) return system_failure("write", "the results");
  return status;
}

int exit_status(ErrorKind kind) { return kind == ErrorKind::usage ? 2 : kind == ErrorKind::interrupted ? 130 : 3; }

}  // namespace
}  // namespace regreen::cli

int main(int count, char** values) try {
  using namespace regreen;
  catch_interrupts();
  for (const auto& name : app::secret_variables()) register_secret(environment_variable(name));
  for (const auto& value : custom_header_secrets()) register_secret(value);
  Scratch::sweep();
  const Result<int> status = cli::dispatch({values + 1, values + count});
  if (status) return *status;
  complain(status.error().message);
  return cli::exit_status(status.error().kind);
} catch (const std::range_error& over_a_limit) {
  regreen::complain(over_a_limit.what());
  return 2;
} catch (const std::exception& error) {
  // Stack unwinding has already restored any of the user's files that were swapped.
  regreen::complain(std::string("internal error: ") + error.what());
  return 3;
}
