#pragma once

// How the project starts Jest, and the commands and scripts that follow from that.

#include "workspace/project.h"

namespace regreen::vitest {

// The part of a shell command that starts Jest.
struct JestCall {
  std::string text;
  std::string variables;  // such as "TZ=UTC ", with the space
  std::string program;    // "jest", or a wrapper such as "react-scripts test"
  std::string flags;      // each after a space
};

std::optional<JestCall> jest_call_in(const std::string& script);

// The name and the text of the script in package.json that runs the tests with Jest once. Empty if there is none.
std::pair<std::string, std::string> jest_script_in(const std::string& manifest);

struct Commands {
  std::string jest;    // takes more flags
  std::string vitest;  // takes files
};

// `given` is the user's command for Jest, or empty.
Commands commands_for(const Project& project, const std::string& manifest, const std::string& given);

// The script with Vitest after Jest, which gets `flags` too.
std::string script_for_both(const std::string& script, const std::string& flags);
std::string script_without_jest(const std::string& script);

// The nearest node_modules/`path`, from the current folder. Empty if there is none.
std::string installed_path(const Project& project, const std::string& path);

// Fails, with the command to run, unless all `packages` are installed.
Result<> check_installed(const Project& project, const Strings& packages);

}  // namespace regreen::vitest
