#pragma once

// Parses issues and comments. Their text can choose files, a recipe and instructions, but never a shell command.

#include <optional>

#include "workspace/project.h"

namespace regreen::github {

struct IssueRequest {
  std::string recipe;
  Strings paths;  // from the current folder
  Strings extra_instructions;
  Strings reverted;

  bool operator==(const IssueRequest&) const = default;

  // Of the paths that cover a target, the most specific decides whether it has been reverted.
  bool is_reverted(const std::string& target) const;
};

// Whether `path` is the target, a folder above it, or one of the files that make it up.
bool covers(const std::string& path, const std::string& target);

// From an issue form, or else from whatever paths the text names. Fails for a path that is not in the project.
Result<IssueRequest> read_issue(std::string_view body, const std::string& recipe, const Project& project);

// The issue's Recipe field alone. It is needed to name the branch, before that branch's files are checked out.
std::string recipe_in(std::string_view body);

struct SlashCommand {
  enum class Kind { add, retry, revert, instruction };

  Kind kind = Kind::add;
  Strings paths;
  std::string instruction;
};

// What follows /regreen at the start of a comment.
std::optional<std::string> command_in(std::string_view comment);

Result<SlashCommand> parse_command(std::string_view command, const std::string& recipe, const Project& project);

// Updates `request` as the command asks.
void apply_command(IssueRequest& request, const SlashCommand& slash_command);

// `given` as a path from the current folder. Fails if it is missing, is outside the project, or looks like a flag.
Result<std::string> checked_path(std::string_view given, const Project& project);

}  // namespace regreen::github
