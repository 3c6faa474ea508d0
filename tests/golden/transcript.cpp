#include "golden/transcript.h"

#include "base/regex.h"

namespace regreen {

Ran run_command_line(const Sandbox& sandbox, const std::string& command) {
  Command shell = regreen_command(sandbox, {});
  const std::string other_program = environment_variable("REGREEN_PROGRAM");
  const std::string program = other_program.empty() ? shell.arguments.front() : fs::absolute(other_program).string();
  shell.arguments = {"sh", "-c", R"(regreen() { "$0" "$@"; }; )" + command, program};
  return finish(*must(Process::start(shell, Process::Streams::interactive)));
}

std::string transcript_of(const Sandbox& sandbox, const std::string& command, const Ran& ran) {
  static const Regex run_id(R"(\b\d{8}-\d{6}-[0-9a-f]{4}\b)");
  static const Regex seconds(R"(("seconds": )[0-9.e-]+)");
  std::string output = indent(ran.err, "2> ") + ran.out;
  if (!output.empty() && !output.ends_with('\n')) output += " [no newline]\n";
  if (contains("\n" + output, "\n$ ")) throw std::runtime_error("a line of output would be read as a command");
  output = replace_all(output, sandbox.root().parent_path().string(), "[tmp]");
  run_id.replace_all(output, "[run]");
  seconds.replace_all(output, R"(\1[time])");
  return fmt::format("$ {}\n{}[exit {}]\n", command, output, ran.status);
}

std::string without_runner_output(std::string transcript) {
  static const Regex quoted_output(R"((?m)^(  ✗ .*\n)(\n*      .*\n)+)");
  quoted_output.replace_all(transcript, "\\1      [output]\n");
  return transcript;
}

}  // namespace regreen
