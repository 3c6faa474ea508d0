#pragma once

// Runs a case's commands, and records their output in a form that is the same on every run.

#include "cli/program.h"

namespace regreen {

// Runs a shell command in which `regreen` is the program under test, or the binary that REGREEN_PROGRAM names.
Ran run_command_line(const Sandbox& sandbox, const std::string& command);

// The command, its stderr, its stdout and its exit status, without run ids, times or temporary paths.
std::string transcript_of(const Sandbox& sandbox, const std::string& command, const Ran& ran);

// Masks the output quoted under each finding, which differs between versions of a runner or a compiler.
std::string without_runner_output(std::string transcript);

}  // namespace regreen
