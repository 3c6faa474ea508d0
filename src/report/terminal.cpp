#include "report/terminal.h"

#include <fmt/core.h>

#include <ranges>

#include "base/json.h"
#include "base/printable.h"
#include "base/shell.h"
#include "journal/encoding.h"

namespace regreen {
namespace {

std::string diff_text(std::string_view diff, const Style& style) {
  std::string text;
  for (const auto line : lines_of(diff)) {
    Ink ink = line.starts_with('+') ? Ink::green : line.starts_with('-') ? Ink::red : Ink::plain;
    if (line.starts_with("@@")) ink = Ink::cyan;
    if (line.starts_with("--- ") || line.starts_with("+++ ")) ink = Ink::bold;
    text += style(line.substr(0, line.find('\n')), ink) + "\n";
  }
  return text;
}

std::string finding_text(const Finding& finding, bool with_detail, const Style& style, bool is_fault = true) {
  std::string place = contains(finding.message, finding.path) ? "" : finding.path;
  if (!place.empty()) place += finding.line > 0 ? fmt::format(":{}: ", finding.line) : ": ";
  const std::string line =
      fmt::format("  {} {}\n", is_fault ? style("✗", Ink::red) : style("·", Ink::dim), style(place + finding.message));
  return with_detail && !finding.detail.empty() ? line + style(indent(trim(finding.detail), "      "), Ink::dim) + "\n"
                                                : line;
}

std::string task_text(const std::string& target, const TaskEnded& result, const Style& style, bool with_diff = true) {
  constexpr std::size_t kMostReasons = 6;
  const bool good = result.status == Status::accepted || result.status == Status::unchanged;
  const std::string& diff = result.exhibit.empty() ? result.diff : result.exhibit;
  std::string text = diff.empty() || !with_diff ? "" : diff_text(diff, style) + "\n";
  text += style(name_of(result.status), good                               ? Ink::green
                                        : result.status == Status::partial ? Ink::yellow
                                                                           : Ink::red) +
          " " + style(target, Ink::bold);
  if (result.by != "user" && result.attempts > 0) text += " after " + count_of(result.attempts, "attempt");
  if (result.before && result.after && !result.diff.empty()) {
    text += fmt::format(": {} (before: {})", text_of(*result.after), text_of(*result.before));
  } else if (result.before) {
    text += ": " + text_of(*result.before);
  }
  text += "\n";

  for (const auto& line : result.evidence) text += fmt::format("  {} {}\n", style("✓", Ink::green), style(line));
  bool detailed = false;
  // What a partial result leaves is the user's list of work.
  const std::size_t most = result.status == Status::partial ? result.reasons.size() : kMostReasons;
  for (std::size_t i = 0; result.status != Status::error && i < std::min(result.reasons.size(), most); ++i) {
    Finding reason = result.reasons[i];
    reason.detail = excerpt(reason.detail, 800);
    text += finding_text(reason, !detailed && result.status != Status::partial, style, !good);
    detailed |= !reason.detail.empty();
  }
  if (result.reasons.size() > most && result.status != Status::error) {
    text += fmt::format("    and {} more\n", result.reasons.size() - most);
  }
  for (const auto& line : result.caveats) text += fmt::format("  {} {}\n", style("!", Ink::yellow), style(line));
  if (!result.patch.empty())
    text += style(fmt::format("  Nothing was changed. The diff is kept in {}\n", result.patch));
  return text;
}

std::string groups_text(const std::vector<Cause>& groups, const Style& style) {
  constexpr std::size_t kMostGroups = 8;
  std::string text;
  for (const auto& group : groups | std::views::take(kMostGroups))
    text += style(fmt::format("{:5}  {} ", group.targets.size(), group.message)) +
            style("(" + group.targets.front() + ")", Ink::dim) + "\n";
  if (groups.size() > kMostGroups) text += fmt::format("       and {} more kinds\n", groups.size() - kMostGroups);
  return text;
}

std::string skipped_text(const Strings& skipped, const Style& style) {
  constexpr std::size_t kMostNamed = 20;
  std::string text;
  for (const auto& why : skipped | std::views::take(kMostNamed)) text += style("Skipped: " + why, Ink::yellow) + "\n";
  if (skipped.size() > kMostNamed)
    text += fmt::format("And {} more, which `regreen report --json` names.\n", skipped.size() - kMostNamed);
  return text;
}

std::string totals_text(const Summary& summary, const Style& style) {
  const auto statuses = summary.statuses();
  const std::vector<Cause> causes = causes_in(summary);
  std::string text =
      style(fmt::format("{}: {}", count_of(summary.tasks.size(), "file"), text_of(statuses)), Ink::bold) + "\n" +
      groups_text(causes, style);
  const auto has_caveat = [](const Summary::Task& task) { return !task.result.caveats.empty(); };
  if (const auto count = std::ranges::count_if(summary.tasks, has_caveat); count > 0)
    text +=
        style(count_of(count, "file") + " with caveats", Ink::yellow) + "\n" + groups_text(caveats_in(summary), style);
  if (causes.empty()) return text;
  const bool is_unfinished = statuses.contains(Status::pending) || statuses.contains(Status::error);
  return text + style(is_unfinished ? "`regreen resume` goes on with these.\n"
                                    : "`regreen resume --retry` tries only these again.\n",
                      Ink::dim);
}

// With each text argument as it reads, and not as JSON escapes it.
std::string call_text(const ToolCall& call) {
  const Json arguments = parse_json(call.arguments);
  if (!arguments.is_object()) return fmt::format("{} {}\n", call.name, call.arguments);
  std::string text = call.name + "\n";
  for (const auto& [name, value] : arguments.items()) {
    const std::string shown = value.is_string() ? value.get<std::string>() : to_text(value);
    text += contains(shown, "\n") ? fmt::format("  {}:\n{}\n", name, indent(shown, "    "))
                                  : fmt::format("  {}: {}\n", name, shown);
  }
  return text;
}

}  // namespace

std::string results_text(const Summary& summary, const Style& style) {
  // What has landed in many files is better read with git, and what has become of very many in a report.
  constexpr std::size_t kMostDiffs = 3;
  constexpr std::size_t kMostTasks = 25;
  if (summary.tasks.empty()) return skipped_text(summary.skipped, style) + "There is nothing to do in these paths.\n";
  std::string text;
  bool landed = false;
  for (const auto& task : summary.tasks) {
    landed |= task.result.landed;
    if (summary.tasks.size() > kMostTasks) continue;
    if (!text.empty()) text += "\n";
    text += task_text(task.target, task.result, style, summary.tasks.size() <= kMostDiffs || !task.result.landed);
  }
  if (summary.tasks.size() > 1) text += (text.empty() ? "" : "\n") + totals_text(summary, style);
  text += skipped_text(summary.skipped, style);
  if (summary.usage.requests == 0 && !landed && summary.tasks.size() <= kMostTasks) return text;
  const std::string usage = summary.usage.requests > 0 ? text_of(summary.usage) + ". " : "";
  const char* details = summary.tasks.size() > kMostTasks ? "report --html FILE" : "show";
  return text +
         style(fmt::format("{}`regreen {}` has the details{}.", usage, details,
                           landed ? "; `regreen undo` takes the change back" : ""),
               Ink::dim) +
         "\n";
}

Strings errors_in(const Summary& summary) {
  constexpr std::size_t kMostErrors = 10;
  Strings errors, causes;
  for (const auto& task : summary.tasks) {
    if (task.result.status != Status::error || errors.size() == kMostErrors) continue;
    const std::string& cause = task.result.reasons.front().message;
    if (!has(causes, cause)) errors.push_back(summary.tasks.size() > 1 ? task.target + ": " + cause : cause);
    if (!has(causes, cause)) causes.push_back(cause);
  }
  return errors;
}

std::string transcript_text(const std::vector<Entry>& entries, const Style& style) {
  std::string text;
  const auto heading = [&](const std::string& words) { text += "\n" + style("── " + words, Ink::cyan) + "\n"; };
  const auto body = [&](std::string_view words) { text += trim(words).empty() ? "" : style(trim(words)) + "\n"; };
  const auto findings = [&](const Findings& all) {
    for (const auto& finding : all) text += finding_text(finding, true, style);
  };
  const auto tally = [](const std::optional<Tally>& tests) { return tests ? ": " + text_of(*tests) : ""; };
  for (const auto& entry : entries) {
    std::visit(Overloaded{
                   [&](const RunStarted& run) {
                     body(fmt::format("regreen {}\nmodel: {}", shell_command(run.arguments), run.model));
                   },
                   [&](const Progress& /*not stored*/) {},
                   [&](const PendingChange& /*the result repeats it*/) {},
                   [&](const Unusable& /*the next request says why*/) { heading("that reply could not be used"); },
                   [&](const Notice& notice) { heading(notice.text); },
                   [&](const BaselineTaken& baseline) {
                     heading("baseline of " + entry.target + tally(baseline.tests));
                     findings(baseline.remaining);
                   },
                   [&](const ConversationStarted& conversation) {
                     heading(conversation.tools.empty() ? "instructions"
                                                        : "instructions, with " + join(conversation.tools, ", "));
                     body(conversation.system);
                   },
                   [&](const Asked& asked) {
                     heading("request");
                     for (const auto& result : asked.results) body(result);
                     body(asked.text);
                   },
                   [&](const Answered& answered) {
                     constexpr std::array kEndings = {"", ", cut off", ", refused", ", over the context's limit"};
                     heading(fmt::format("reply{}: {}", kEndings.at(static_cast<std::size_t>(answered.reply.ending)),
                                         text_of(answered.reply.usage)));
                     body(answered.reply.text);
                     for (const auto& call : answered.reply.calls) body(call_text(call));
                   },
                   [&](const Judged& judged) {
                     const char* word = !judged.objections.empty() ? "turned away"
                                        : judged.remaining.empty() ? "passes"
                                                                   : "work remains";
                     heading(fmt::format("verdict, {}{}", word, tally(judged.tests)));
                     text += diff_text(judged.diff, style);
                     findings(judged.objections);
                     findings(judged.remaining);
                   },
                   [&](const TaskEnded& ended) {
                     heading("result");
                     text += task_text(entry.target, ended, style);
                     if (ended.status == Status::error) findings({ended.reasons.front()});
                   },
               },
               entry.event);
  }
  return text;
}

}  // namespace regreen
