#include "github/commission.h"

#include <re2/re2.h>

#include <map>

#include "base/printable.h"

namespace regreen::github {
namespace {

// Whoever labels an issue does not see its HTML comments.
std::string as_seen(std::string_view text) {
  std::string seen = replace_all(text, "\r\n", "\n");
  RE2::GlobalReplace(&seen, "(?s)<!--.*?(-->|$)", "");
  return printable(seen);
}

// By label, in lower case.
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
  RE2::GlobalReplace(
      &path, R"(^([-*] +)?[`"'(<\[]*(https?://\S+/(blob|tree)/[^/]+/)?|(#L[\dL-]+|:\d+)?[`"')>\],;:!?]*\.?$)", "");
  return path;
}

struct Mentions {
  Strings paths;
  std::string rest;
};

// A word with a folder and an extension is meant as a path, and is an error if there is none.
Result<Mentions> paths_among(const std::string& text, const Project& project, bool is_strict) {
  static const RE2 word_or_code(R"((`[^`\n]+`|[^\s,]+))");
  Mentions mentions;
  re2::StringPiece rest = text;
  for (std::string word; RE2::FindAndConsume(&rest, word_or_code, &word);) {
    const std::string name = undecorated(word);
    const bool may_be = RE2::PartialMatch(name, R"(/|\w\.\w)") && !contains(name, "://");
    const Result<std::string> path = may_be ? checked_path(name, project) : fail(Fault::usage, "");
    if (!path && may_be && is_strict && RE2::PartialMatch(name, R"(\w/.*\.\w+$)")) return tl::unexpected(path.error());
    if (path && !has(mentions.paths, *path)) mentions.paths.push_back(*path);
    if (!path) mentions.rest += word + " ";
  }
  return mentions;
}

// A line is a path, which may have spaces in it, or else a list of them.
Result<Strings> listed_paths(const std::string& text, const Project& project) {
  Strings paths;
  for (const auto& line : split(text, '\n')) {
    const bool is_one = checked_path(trim(line), project) || checked_path(undecorated(line), project);
    for (const auto& word : is_one ? Strings{line} : split(replace_all(line, ",", " "), ' ')) {
      const auto exact = checked_path(trim(word), project);
      if (word != "-" && !trim(word).empty())
        paths.push_back(exact ? *exact : TRY(checked_path(undecorated(word), project)));
    }
  }
  return paths;
}

bool only_asks_for_more(const std::string& words) {
  static const RE2 asking(
      R"((?i)(\W|\b(please|pls|can|could|would|you|also|too|as|well|and|now|next|then|do|add|include|try|refactor|optimi[sz]e|speed|up|)"
      R"(migrate|convert|fix|handle|process|work|run|on|for|with|in|the|same|this|these|that|an?other|one|more|a|files?|specs?|tests?|folders?|thanks?)\b)*)");
  return RE2::FullMatch(words, asking);
}

}  // namespace

Result<std::string> checked_path(std::string_view given, const Project& project) {
  const auto path = given.empty() || given.starts_with('-') || given.starts_with('/') ? fail(Fault::usage, "")
                                                                                      : project.resolve(given);
  if (path && (is_file(project.root / *path) || is_folder(project.root / *path)) &&
      !project.shown(*path).starts_with('-'))
    return project.shown(*path);
  return fail(Fault::usage, "There is no file or folder `{}` in this repository.", excerpt(given, 200));
}

std::string recipe_in(std::string_view body) { return undecorated(fields_in(as_seen(body))["recipe"]); }

Result<Commission> read_issue(std::string_view body, const Project& project) {
  const std::string seen = as_seen(body);
  auto fields = fields_in(seen);
  Commission commission{recipe_in(body)};
  for (const char* label : {"file path", "file paths", "paths", "files"})
    append(commission.paths, TRY(listed_paths(fields[label], project)));
  if (const auto wish = trim(fields["instructions"]); !wish.empty()) commission.wishes.emplace_back(wish);
  if (commission.paths.empty()) commission.paths = TRY(paths_among(seen, project, false)).paths;
  return commission;
}

std::optional<std::string> command_in(std::string_view comment) {
  std::string command;
  if (!RE2::FullMatch(as_seen(comment), R"((?s)\s*/regreen(?:[\s:,]+(.*))?)", &command)) return std::nullopt;
  return std::string(trim(command));
}

Result<Order> read_order(std::string_view command, const Project& project) {
  std::string verb, rest;
  RE2::FullMatch(command, R"((?s)(\w*)\s*(.*))", &verb, &rest);
  verb = lowercase(verb);
  if (command.empty() || (verb == "revert" && rest.empty()))
    return fail(Fault::usage,
                "Say `/regreen add PATH`, `/regreen retry`, `/regreen revert PATH`, or `/regreen` and an instruction.");
  // A file that a recipe has moved away is no longer there.
  if (verb == "revert")
    return Order{Order::Kind::revert, listed_paths(rest, project).value_or(Strings{undecorated(rest)})};
  if (const auto listed = listed_paths(rest, project);
      listed && (verb == "retry" || (verb == "add" && !listed->empty())))
    return Order{verb == "retry" ? Order::Kind::retry : Order::Kind::add, *listed};

  const Mentions mentions = TRY(paths_among(std::string(command), project, true));
  if (!only_asks_for_more(mentions.rest)) return Order{Order::Kind::wish, mentions.paths, std::string(command)};
  if (mentions.paths.empty()) return fail(Fault::usage, "That names no file or folder of this repository.");
  return Order{Order::Kind::add, mentions.paths};
}

void follow(Commission& commission, const Order& order) {
  for (const auto& path : order.paths) {
    std::erase(commission.paths, path);
    if (order.kind != Order::Kind::revert) commission.paths.push_back(path);
  }
  if (order.kind == Order::Kind::wish) commission.wishes.push_back(order.wish);
}

}  // namespace regreen::github
