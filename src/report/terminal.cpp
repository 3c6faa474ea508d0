#include "report/terminal.h"

#include <fmt/core.h>

#include <ranges>

#include "base/json.h"
#include "base/printable.h"
#include "base/shell.h"
#include "journal/encoding.h"
#include "report/whole_diff.h"

namespace regreen {
namespace {

// Many files in one folder are counted, and not named.
std::string files_text(const Strings& files) {
  constexpr std::size_t kMaxFilesOfFolder = 5;
  std::map<std::string, Strings> folders;
  for (const auto& file : files) folders[file.substr(0, file.rfind('/') + 1)].push_back(file);
  Strings parts;
  for (const auto& [folder, names] : folders) {
    const bool is_counted = names.size() > kMaxFilesOfFolder && !folder.empty();
    append(parts, is_counted ? Strings{fmt::format("{} in {}", names.size(), folder)} : names);
  }
  return join(parts, ", ");
}

std::string diff_text(std::string_view diff, const Style& style) {
  std::string text;
  for (const auto line : lines_of(diff)) {
    Color color = line.starts_with('+') ? Color::green : line.starts_with('-') ? Color::red : Color::plain;
    if (line.starts_with("@@")) color = Color::cyan;
    if (line.starts_with("--- ") || line.starts_with("+++ ")) color = Color::bold;
    text += style(line.substr(0, line.find('\n')), color) + "\n";
  }
  return text;
}

// What a task's reasons are: faults, questions for a person, or remarks on a good result.
std::string reason_mark(Status status, const Style& style) {
  if (status == Status::review) return style("?", Color::yellow);
  if (status == Status::paused) return style("→", Color::yellow);
  return needs_attention(status) ? style("✗", Color::red) : style("·", Color::dim);
}

std::string finding_text(const Finding& finding, bool with_detail, const std::string& mark, const Style& style) {
  std::string place = finding.path.empty() || has_word(finding.message, finding.path) ? "" : finding.path;
  if (!place.empty()) place += finding.line > 0 ? fmt::format(":{}: ", finding.line) : ": ";
  std::string line = fmt::format("  {} {}\n", mark, style(place + finding.message));
  if (!with_detail || finding.detail.empty()) return line;
  return line + style(indent(trim(finding.detail), "      "), Color::dim) + "\n";
}

Color color_of(Status status) {
  if (status == Status::partial || status == Status::review || status == Status::paused) return Color::yellow;
  return needs_attention(status) ? Color::red : Color::green;
}

std::string heading_text(const Summary::Task& task, const Style& style) {
  const TaskEnded& result = task.result;
  std::string text = style(name_of(result.status), color_of(result.status)) + " " + style(task.target, Color::bold);
  if (result.by != kByUser && result.attempts > 0) text += " after " + count_of(result.attempts, "attempt");
  const std::string tests = style(tests_before_and_after(task));
  if (result.status == Status::rejected) {
    if (const Finding* reason = main_reason(result)) text += ": " + style(brief_text(*reason));
    return text + "\n" + (tests.empty() ? "" : "  tests: " + tests + "\n");
  }
  if (!tests.empty()) return text + ": " + tests + "\n";
  return text + (result.before ? ": " + style(tests_text(*result.before, task.failing_before)) : "") + "\n";
}

std::string reasons_text(const TaskEnded& result, const Style& style) {
  constexpr std::size_t kMaxReasons = 6;
  if (result.status == Status::error) return "";
  // The work that a partial result leaves, and the questions of a review, are the user's list of things to do.
  const bool lists_all = result.status == Status::partial || result.status == Status::review;
  const std::size_t most = lists_all ? result.reasons.size() : kMaxReasons;
  std::string text;
  bool shows_detail = result.status != Status::partial;
  for (std::size_t i = 0; i < std::min(result.reasons.size(), most); ++i) {
    Finding reason = result.reasons[i];
    reason.detail = excerpt(reason.detail, 800);
    text += finding_text(reason, shows_detail, reason_mark(result.status, style), style);
    shows_detail &= reason.detail.empty() || result.status == Status::review;
  }
  if (result.reasons.size() > most) text += fmt::format("    and {} more\n", result.reasons.size() - most);
  return text;
}

// `patch` is named from the current folder, and the paths within the patch from the project's root.
std::string apply_command(std::string_view patch) {
  std::string to_root;
  for (; patch.starts_with("../"); patch.remove_prefix(3)) to_root += to_root.empty() ? ".." : "/..";
  return fmt::format("git {}apply {}", to_root.empty() ? "" : "-C " + to_root + " ", shell_path(std::string(patch)));
}

std::string patch_text(const TaskEnded& result) {
  if (result.patch.empty()) return "";
  if (result.status != Status::review)
    return fmt::format("  Nothing was changed. The diff is kept in {}\n", result.patch);
  return fmt::format("  Nothing was changed. Read the patch in {}\n  If it is right, apply it: {}\n", result.patch,
                     apply_command(result.patch));
}

std::string task_text(const Summary::Task& task, const Style& style, bool with_diff = true) {
  const TaskEnded& result = task.result;
  const std::string& diff = result.exhibit.empty() ? result.diff : result.exhibit;
  std::string text = (diff.empty() || !with_diff ? "" : diff_text(diff, style) + "\n") + heading_text(task, style);
  const auto is_in_heading = [&](const std::string& path) { return contains(task.target, path); };
  if (result.by != kByUser && !result.files.empty() && std::ranges::none_of(result.files, is_in_heading))
    text += style("  files: " + files_text(result.files)) + "\n";
  for (const auto& line : result.evidence) text += fmt::format("  {} {}\n", style("✓", Color::green), style(line));
  text += reasons_text(result, style);
  for (const auto& line : result.caveats) text += fmt::format("  {} {}\n", style("!", Color::yellow), style(line));
  return text + style(patch_text(result));
}

std::string groups_text(const std::vector<Cause>& groups, const Style& style) {
  constexpr std::size_t kMaxGroups = 8;
  std::string text;
  for (const auto& group : groups | std::views::take(kMaxGroups))
    text += style(fmt::format("{:5}  {} ", group.targets.size(), group.message)) +
            style("(" + group.targets.front() + ")", Color::dim) + "\n";
  if (groups.size() > kMaxGroups) text += fmt::format("       and {} more kinds\n", groups.size() - kMaxGroups);
  return text;
}

std::string case_totals_text(const CaseTotals& totals, const Style& style) {
  constexpr std::size_t kMaxCauses = 10;
  std::string text = style(text_of(totals), Color::bold) + "\n";
  for (const auto& [cause, cases, targets] : totals.causes | std::views::take(kMaxCauses)) {
    const std::string more = targets.size() > 1 ? fmt::format(" and {} more", targets.size() - 1) : "";
    text +=
        style(fmt::format("{:5}  {} ", cases, cause)) + style("(" + targets.front() + more + ")", Color::dim) + "\n";
  }
  if (totals.causes.size() > kMaxCauses)
    text += fmt::format("       and {} more causes; --json has all\n", totals.causes.size() - kMaxCauses);
  return text;
}

std::string skipped_text(const Strings& skipped, const Style& style) {
  constexpr std::size_t kMaxNamed = 20;
  std::string text;
  for (const auto& why : skipped | std::views::take(kMaxNamed)) text += style("Skipped: " + why, Color::yellow) + "\n";
  if (skipped.size() > kMaxNamed)
    text += fmt::format("And {} more, which `regreen report --json` names.\n", skipped.size() - kMaxNamed);
  return text;
}

std::string totals_text(const Summary& summary, const Style& style) {
  const auto statuses = summary.statuses();
  const std::vector<Cause> causes = causes_in(summary);
  std::string text =
      style(fmt::format("{}: {}", count_of(summary.tasks.size(), "file"), text_of(statuses)), Color::bold) + "\n" +
      groups_text(causes, style);
  const auto has_caveat = [](const Summary::Task& task) { return !task.result.caveats.empty(); };
  if (const auto count = std::ranges::count_if(summary.tasks, has_caveat); count > 0)
    text += style(count_of(count, "file") + " with caveats", Color::yellow) + "\n" +
            groups_text(caveats_in(summary), style);
  if (causes.empty()) return text;
  if (statuses.contains(Status::review))
    text += style(count_of(statuses.at(Status::review), "change") + " to review", Color::yellow) + "\n";
  if (!summary.can_resume) return text;
  const bool is_unfinished = statuses.contains(Status::pending) || statuses.contains(Status::error);
  return text + style(is_unfinished ? "`regreen resume` goes on with these.\n"
                                    : "`regreen resume --retry` tries only these again.\n",
                      Color::dim);
}

// A tool call, with its string arguments as plain text instead of escaped JSON.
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

// Many landed diffs are better read with git, and very many tasks in a report.
constexpr std::size_t kMaxDiffs = 3;
constexpr std::size_t kMaxTasks = 25;

// Questions are always shown.
std::string tasks_text(const Summary& summary, const Style& style) {
  std::string text;
  for (const auto& task : summary.tasks) {
    if (summary.tasks.size() > kMaxTasks && task.result.status != Status::review) continue;
    if (!text.empty()) text += "\n";
    const bool with_diff = summary.tasks.size() <= (task.result.landed ? kMaxDiffs : kMaxTasks);
    text += task_text(task, style, with_diff);
  }
  return text;
}

// The diffs of the tasks that passed, and then each task that leaves the user something to do.
std::string brief_tasks_text(const Summary& summary, const Style& style) {
  std::string text;
  std::size_t diffs = 0;
  for (const auto& task : summary.tasks) {
    const TaskEnded& result = task.result;
    if (needs_attention(result.status) || result.diff.empty()) continue;
    if (++diffs <= kMaxTasks) text += diff_text(result.diff, style);
  }
  if (diffs > kMaxTasks) text += style("And " + count_of(diffs - kMaxTasks, "more diff") + ".", Color::dim) + "\n";
  for (const auto& task : summary.tasks) {
    const Status status = task.result.status;
    // The totals count the tasks that never ended, and errors_in() has the errors.
    if (!needs_attention(status) || status == Status::pending || status == Status::error) continue;
    if (!text.empty()) text += "\n";
    text += task_text(task, style, summary.tasks.size() <= kMaxTasks);
  }
  return text;
}

}  // namespace

std::string results_text(const Summary& summary, const Style& style) {
  if (summary.tasks.empty()) return skipped_text(summary.skipped, style) + "There is nothing to do in these paths.\n";
  if (summary.is_whole_diff)
    return whole_diff_text(summary.tasks.front(), style) + skipped_text(summary.skipped, style);
  std::string text = summary.is_brief ? brief_tasks_text(summary, style) : tasks_text(summary, style);
  const bool landed = std::ranges::any_of(summary.tasks, [](const Summary::Task& task) { return task.result.landed; });
  if (summary.tasks.size() > 1 || summary.is_brief) text += (text.empty() ? "" : "\n") + totals_text(summary, style);
  if (const auto totals = case_totals_in(summary)) text += case_totals_text(*totals, style);
  if (const auto saved = time_saved_in(summary)) text += style(text_of(*saved), Color::bold) + "\n";
  text += skipped_text(summary.skipped, style);
  if (summary.usage.requests == 0 && !landed && summary.tasks.size() <= kMaxTasks) return text;
  const std::string usage = summary.usage.requests > 0 ? text_of(summary.usage) + ". " : "";
  const char* details = summary.tasks.size() > kMaxTasks ? "report --html FILE" : "show";
  return text +
         style(fmt::format("{}`regreen {}` has the details{}.", usage, details,
                           landed ? "; `regreen undo` takes the change back" : ""),
               Color::dim) +
         "\n";
}

Strings errors_in(const Summary& summary) {
  constexpr std::size_t kMaxErrors = 10;
  Strings errors, causes;
  for (const auto& task : summary.tasks) {
    if (task.result.status != Status::error || errors.size() == kMaxErrors) continue;
    const std::string& cause = task.result.reasons.front().message;
    if (!has(causes, cause)) errors.push_back(summary.tasks.size() > 1 ? task.target + ": " + cause : cause);
    if (!has(causes, cause)) causes.push_back(cause);
  }
  return errors;
}

std::string transcript_text(const std::vector<Entry>& entries, const Style& style) {
  std::string text;
  const auto heading = [&](const std::string& words) { text += "\n" + style("── " + words, Color::cyan) + "\n"; };
  const auto body = [&](std::string_view words) { text += trim(words).empty() ? "" : style(trim(words)) + "\n"; };
  const auto findings = [&](const Findings& all) {
    for (const auto& finding : all) text += finding_text(finding, true, style("✗", Color::red), style);
  };
  const auto tally = [](const std::optional<Tally>& tests, const Findings& remaining) {
    return tests ? ": " + tests_text(*tests, remaining) : "";
  };
  std::map<std::string, Findings> failing_before;  // by target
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
                     heading("baseline of " + entry.target + tally(baseline.tests, baseline.remaining));
                     failing_before[entry.target] = baseline.remaining;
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
                     const char* word = !judged.objections.empty() ? "rejected"
                                        : judged.remaining.empty() ? "passes"
                                                                   : "work remains";
                     heading(fmt::format("verdict, {}{}", word, tally(judged.tests, judged.remaining)));
                     text += diff_text(judged.diff, style);
                     findings(judged.objections);
                     findings(judged.remaining);
                   },
                   [&](const TaskEnded& ended) {
                     heading("result");
                     text += task_text(
                         {.target = entry.target, .result = ended, .failing_before = failing_before[entry.target]},
                         style);
                     if (ended.status == Status::error) findings({ended.reasons.front()});
                   },
               },
               entry.event);
  }
  return text;
}

}  // namespace regreen
