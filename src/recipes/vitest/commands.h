#pragma once

// How the project starts Jest, and the commands and scripts that follow from that.

#include "syntax/edit.h"
#include "workspace/project.h"

namespace regreen::vitest {

// The part of a shell command that starts Jest.
struct JestCall {
  Span place;             // in the command
  std::string variables;  // such as "TZ=UTC ", with the space
  std::string program;    // "jest", or a wrapper such as "react-scripts test"
  std::string flags;      // each after a space
};

std::optional<JestCall> jest_call_in(const std::string& script);

bool starts_vitest(std::string_view script);

// The scripts of package.json, by their names.
std::map<std::string, std::string> scripts_in(const std::string& manifest);

// The name and the text of the script that runs the tests with Jest once. Empty if there is none.
std::pair<std::string, std::string> jest_script_in(const std::string& manifest);

// Whether the script starts Jest with other settings than that one does, as for end-to-end tests.
bool runs_other_suite(const std::string& script, const std::string& manifest);

// Whether it starts Jest for something other than one run of the tests, such as watching or debugging.
bool is_interactive(const std::string& script);

struct Commands {
  std::string jest;    // takes more flags
  std::string vitest;  // takes files
};

// `given` is the user's command for Jest, or empty.
Commands commands_for(const Project& project, const std::string& manifest, const std::string& given);

// `flag` starts with a space. Jest gets it once.
std::string script_with_flag(std::string script, std::string_view flag);
// The script with Vitest after Jest.
std::string script_for_both(std::string script);
std::string script_without_jest(std::string script);

// The nearest node_modules/`path`, from the current folder. Empty if there is none.
std::string installed_path(const Project& project, const std::string& path);

// Fails, with the command to run, unless all `packages` are installed.
Result<> check_installed(const Project& project, const Strings& packages);

}  // namespace regreen::vitest
