#pragma once

#include <functional>
#include <optional>

#include "base/clock.h"
#include "workspace/workspace.h"

namespace regreen {

// A shell command as it runs before a change and after it. The two differ where the runner changes or a file moves.
struct TestCommand {
  std::string before, after;

  auto operator<=>(const TestCommand&) const = default;
};

// What a recipe requires of each change. Commands may contain {file}, {dir} and {stem}.
struct Criteria {
  std::vector<TestCommand> tests;  // they must pass, and keep each test that they had
  Strings user_checks;             // the commands given with --check
  std::optional<Seconds> timeout;

  bool is_repair = false;    // failing tests must pass, and no test may be edited
  bool lands_parts = false;  // a sound change may land although work remains
  bool may_rename_tests = false;

  // For a recipe that runs tests in its own way: the user's plain command for these files of tests.
  std::function<std::string(const Workspace&, const Strings& paths)> command_for_files;
};

enum class Quoting { for_shell, none };

// Replaces {file} with `files`, and {dir} and {stem} with those parts of the first file.
std::string filled_in(std::string_view text, const Strings& files, Quoting quoting);

// The path of a task's file after `change`. If the change removes it and adds exactly one file, it has moved there.
std::string new_place_of(const std::string& path, const ChangeSet& change);

// `command` for a task whose {file} stands for `paths`.
TestCommand command_for_task(const TestCommand& command, const Project& project, const Strings& paths,
                             const ChangeSet& change);

}  // namespace regreen
