#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/clock.h"
#include "workspace/workspace.h"

namespace regreen {

// A shell command as it runs before a change and after it. The two differ where the runner changes or a file moves.
struct TestCommand {
  std::string before, after;

  auto operator<=>(const TestCommand&) const = default;
};

// What a change sets out to do.
enum class Purpose {
  migration,  // keep the behaviour, and the strength of the tests
  repair,     // make failing tests pass, and edit no test
  unstated,   // anything: the diff may change both behaviour and tests
};

// What the user makes of a check's findings, in place of the check's own outcome.
enum class CheckLevel { off, warning, error };
using CheckLevels = std::map<std::string, CheckLevel, std::less<>>;  // by check id

// What a recipe requires of each change. Commands may contain {file}, {dir} and {stem}.
struct Criteria {
  std::vector<TestCommand> tests;  // they must pass, and keep each test that they had
  Strings user_checks;             // the commands given with --check
  Strings to_leave_out;            // names of tests that fail already, and need not pass
  std::optional<Seconds> timeout;

  Purpose purpose = Purpose::migration;
  CheckLevels levels;
  bool lands_parts = false;  // a sound change may land although work remains
  bool may_rename_tests = false;

  // For a recipe that runs tests in its own way: the user's plain command for these files of tests.
  std::function<std::string(const Workspace&, const Strings& paths)> command_for_files;

  bool is_repair() const { return purpose == Purpose::repair; }
  bool is_migration() const { return purpose == Purpose::migration; }
  std::optional<CheckLevel> level_of(std::string_view check) const {
    const auto found = levels.find(check);
    return found != levels.end() ? std::optional(found->second) : std::nullopt;
  }
};

enum class Quoting { for_shell, none };

// Replaces {file} with `files`, and {dir} and {stem} with those parts of the first file.
std::string filled_in(std::string_view text, const Strings& files, Quoting quoting);

// Whether the text has {file}, {dir} or {stem}.
inline bool mentions_file(std::string_view text) { return filled_in(text, {}, Quoting::none) != text; }

// The path of a task's file after `change`. If the change removes it and adds exactly one file, it has moved there.
std::string new_place_of(const std::string& path, const ChangeSet& change);

// `command` for a task whose {file} stands for `paths`.
TestCommand command_for_task(const TestCommand& command, const Project& project, const Strings& paths,
                             const ChangeSet& change);

}  // namespace regreen
