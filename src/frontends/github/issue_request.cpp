#include "frontends/github/issue_request.h"

#include <map>

#include "app/recipes.h"
#include "base/printable.h"
#include "base/regex.h"
#include "judge/file_roles.h"

namespace regreen::github {
namespace {

// Removes HTML comments, since the person who approves an issue by labelling it does not see them.
std::string visible_text(std::string_view text) {
  std::string seen = replace_all(text, "\r\n", "\n");
  Regex("(?s)<!--.*?(-->|$)").replace_all(seen, "");
  return printable(seen);
}

// The fields of an issue form, keyed by their headings in lower case.
std::map<std::string, std::string> fields_in(const std::string& body) {
  std::map<std::string, std::string> fields;
  std::string label;
  for (bool is_fenced = false; const auto line : lines_of(body)) {
    if (line.starts_with("```")) {
      is_fenced = !is_fenced;
    } else if (!is_fenced && line.starts_with("### ")) {
      label = lowercase(trim(line.substr(4)));
    } else if (trim(line) != "_No response_") {
      fields[label] += line;
    }
  }
  return fields;
}

std::string undecorated(std::string_view word) {
  std::string path(trim(word));
  Regex(R"(^([-*] +)?[`"'(<\[]*(https?://\S+/(blob|tree)/[^/]+/)?|(#L[\dL-]+|:\d+)?[`"')>\],;:!?]*\.?$)")
      .replace_all(path, "");
  return path;
}

struct Mentions {
  Strings paths;
  std::string rest;
};

// Splits `text` into existing paths and other words. If `is_strict`, a word like dir/name.ext must be an existing path.
Result<Mentions> paths_among(const std::string& text, const Project& project, bool is_strict) {
  static const Regex word_or_code(R"((`[^`\n]+`|[^\s,]+))");
  Mentions mentions;
  std::string_view rest = text;
  for (std::string word; word_or_code.find_next(rest, &word);) {
    const std::string name = undecorated(word);
    const bool may_be = Regex(R"(/|\w\.\w)").search(name) && !contains(name, "://");
    const Result<std::string> path = may_be ? checked_path(name, project) : fail(ErrorKind::usage, "");
    if (!path && may_be && is_strict && Regex(R"(\w/.*\.\w+$)").search(name)) return tl::unexpected(path.error());
    if (path && !has(mentions.paths, *path)) mentions.paths.push_back(*path);
    if (!path) mentions.rest += word + " ";
  }
  return mentions;
}

// A line is a path, which may have spaces in it, or else a list of them.
Result<Strings> listed_paths(const std::string& text, const Project& project) {
  Strings paths;
  for (const auto& line : split(text, '\n')) {
    const bool is_single_path = checked_path(trim(line), project) || checked_path(undecorated(line), project);
    for (const auto& word : is_single_path ? Strings{line} : split(replace_all(line, ",", " "), ' ')) {
      const auto exact = checked_path(trim(word), project);
      if (word != "-" && !trim(word).empty())
        paths.push_back(exact ? *exact : TRY(checked_path(undecorated(word), project)));
    }
  }
  return paths;
}

// Reads a form field as a list of paths or, if it also holds remarks, picks out the paths.
Result<Strings> paths_in_field(const std::string& text, const Project& project) {
  Result<Strings> listed = listed_paths(text, project);
  if (listed) return listed;
  const Strings named = TRY(paths_among(text, project, true)).paths;
  return named.empty() ? listed : named;
}

// Drops files that do not look like the recipe's targets, since prose also names the code that a test uses.
Strings likely_targets(Strings paths, const std::string& recipe, const Project& project) {
  const app::RecipeTraits& traits = app::traits_of(recipe);
  const Regex pattern(std::string(traits.target_pattern));
  std::erase_if(paths, [&](const std::string& path) {
    // A recipe that finds the code by itself is told which tests fail.
    if (!traits.needs_path && (is_test_file(path) || is_test_file(path + "/"))) return true;
    return is_file(project.folder / path) && !pattern.search(path);
  });
  return paths;
}

bool only_asks_for_more(const std::string& words) {
  static const Regex asking(
      R"((?i)(\W|\b(please|pls|can|could|would|you|also|too|as|well|and|now|next|then|do|add|include|try|retry|again|)"
      R"(refactor|optimi[sz]e|speed|up|migrate|convert|fix|handle|process|work|run|on|for|with|in|the|same|it|this|)"
      R"(these|that|an?other|one|more|a|files?|specs?|tests?|folders?|thanks?)\b)*)");
  return asking.matches(words);
}

// The path to revert need not exist, since a recipe may have moved the file.
Strings paths_to_revert(const std::string& text, const Project& project) {
  if (const auto listed = listed_paths(text, project)) return *listed;
  const Strings named = paths_among(text, project, false).value_or(Mentions()).paths;
  return named.empty() ? Strings{undecorated(text)} : named;
}

}  // namespace

bool covers(const std::string& path, const std::string& target) {
  return path == "." || is_within(target, path) || has(split(target, ' '), path);
}

bool IssueRequest::is_reverted(const std::string& target) const {
  const auto specificity = [&](const Strings& some) {
    std::size_t longest = 0;
    for (const auto& path : some) longest = covers(path, target) ? std::max(longest, path.size()) : longest;
    return longest;
  };
  return specificity(reverted) > specificity(paths);
}

Result<std::string> checked_path(std::string_view given, const Project& project) {
  const auto path = given.empty() || given.starts_with('-') || given.starts_with('/') ? fail(ErrorKind::usage, "")
                                                                                      : project.resolve(given);
  if (path && (is_file(project.root / *path) || is_folder(project.root / *path)) &&
      !project.shown(*path).starts_with('-'))
    return project.shown(*path);
  return fail(ErrorKind::usage, "There is no file or folder `{}` in this repository.", excerpt(given, 200));
}

std::string recipe_in(std::string_view body) { return undecorated(fields_in(visible_text(body))["recipe"]); }

Result<IssueRequest> read_issue(std::string_view body, const std::string& recipe, const Project& project) {
  const std::string visible = visible_text(body);
  auto fields = fields_in(visible);
  IssueRequest request{recipe};
  for (const char* label : {"file path", "file paths", "paths", "files"})
    append(request.paths, TRY(paths_in_field(fields[label], project)));
  if (const auto instruction = trim(fields["instructions"]); !instruction.empty())
    request.extra_instructions.emplace_back(instruction);
  if (request.paths.empty())
    request.paths = likely_targets(TRY(paths_among(visible, project, false)).paths, recipe, project);
  return request;
}

std::optional<std::string> command_in(std::string_view comment) {
  std::string command;
  if (!Regex(R"((?s)\s*/regreen(?:[\s:,]+(.*))?)").matches(visible_text(comment), &command)) return std::nullopt;
  return std::string(trim(command));
}

Result<SlashCommand> parse_command(std::string_view command, const std::string& recipe, const Project& project) {
  std::string verb, rest;
  Regex(R"((?s)(\w+)[.,:!?]?(?:\s+(.*))?)").matches(command, &verb, &rest);
  verb = lowercase(verb);
  if (command.empty() || (rest.empty() && has({"add", "revert", "help"}, verb)))
    return fail(ErrorKind::usage,
                "Say `/regreen add PATH`, `/regreen retry`, `/regreen revert PATH`, or `/regreen` and an instruction.");
  if (verb == "revert") return SlashCommand{SlashCommand::Kind::revert, paths_to_revert(rest, project)};
  if (verb == "add" || verb == "retry") {
    const auto listed = listed_paths(rest, project);
    if (listed) return SlashCommand{verb == "add" ? SlashCommand::Kind::add : SlashCommand::Kind::retry, *listed};
    // A mistyped path must not pass for an instruction, which would have everything done again.
    if (!contains(rest, " ") && !only_asks_for_more(rest)) return tl::unexpected(listed.error());
  }

  const Mentions mentions = TRY(paths_among(std::string(command), project, true));
  if (!only_asks_for_more(mentions.rest))
    return SlashCommand{SlashCommand::Kind::instruction, likely_targets(mentions.paths, recipe, project),
                        std::string(command)};
  if (!mentions.paths.empty()) return SlashCommand{SlashCommand::Kind::add, mentions.paths};
  if (Regex("(?i)retry|again").search(command)) return SlashCommand{SlashCommand::Kind::retry};
  return fail(ErrorKind::usage, "That names no file or folder of this repository.");
}

void apply_command(IssueRequest& request, const SlashCommand& slash_command) {
  const bool reverts = slash_command.kind == SlashCommand::Kind::revert;
  for (const auto& path : slash_command.paths) {
    std::erase_if(request.paths, [&](const auto& known) { return reverts ? covers(path, known) : known == path; });
    std::erase(request.reverted, path);
    (reverts ? request.reverted : request.paths).push_back(path);
  }
  if (slash_command.kind == SlashCommand::Kind::instruction)
    request.extra_instructions.push_back(slash_command.instruction);
}

}  // namespace regreen::github
