#include "report/markdown.h"

#include <fmt/core.h>
#include <algorithm>
#include <ranges>

#include "base/printable.h"
#include "base/regex.h"
#include "journal/encoding.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxListedForVerify = 100;
constexpr std::size_t kLongestDiff = 20'000;
constexpr std::size_t kLastLineBytes = 100;

std::string on_one_line(std::string_view text) { return replace_all(printable(text), "\n", " "); }

// A backslash stops markup, but GitHub looks for mentions, issues and addresses afterwards.
std::string escaped(std::string text) {
  Regex(R"(([\\`*_\[\]<>&|~#$!]))").replace_all(text, R"(\\\1)");
  Regex(R"((?i)(@|#|\bGH-|\bwww)|(:)(//|\w+:))").replace_all(text, R"(\1\2&#8203;\3)");
  return text;
}

std::string groups_markdown(std::string_view heading, const std::vector<Cause>& groups) {
  if (groups.empty()) return "";
  std::string text = fmt::format("{}:\n", heading);
  for (const auto& group : groups | std::views::take(kMaxMarkdownItems))
    text += fmt::format("- {}, such as {}: {}\n", count_of(group.targets.size(), "file"),
                        markdown_code(group.targets.front()), markdown_text(group.message));
  if (groups.size() > kMaxMarkdownItems)
    text += fmt::format("- and {} more kinds\n", groups.size() - kMaxMarkdownItems);
  return text + "\n";
}

std::string case_totals_markdown(const CaseTotals& totals) {
  std::string text = text_of(totals) + "\n";
  for (const auto& [cause, cases, targets] : totals.causes | std::views::take(kMaxMarkdownItems))
    text += fmt::format("- {}, as in {}: {}\n", count_of(cases, "case"), markdown_code(targets.front()),
                        markdown_text(cause));
  if (totals.causes.size() > kMaxMarkdownItems)
    text += fmt::format("- and {} more causes\n", totals.causes.size() - kMaxMarkdownItems);
  return text + "\n";
}

std::string finding_item(const Finding& finding, std::string_view mark) {
  const std::string place = finding.path + (finding.line > 0 ? fmt::format(":{}", finding.line) : "");
  return fmt::format("- {} {}{}\n", mark, finding.path.empty() ? "" : markdown_code(place) + " ",
                     markdown_text(finding.message));
}

// Lists every finding that fits, since GitHub shows only a few annotations.
std::string whole_diff_markdown(const Summary::Task& task, std::size_t max_bytes) {
  const TaskEnded& result = task.result;
  std::string text =
      fmt::format("### regreen verify: {}\n\nJudged {}.", name_of(result.status), markdown_text(task.target));
  if (const std::string tests = tests_before_and_after(task); !tests.empty())
    text += " Tests: " + markdown_text(tests) + ".";
  text += "\n\n";
  Strings items;
  for (const auto& reason : result.reasons) {
    items.push_back(finding_item(reason, is_question(task, reason) ? "❓" : "✗"));
    if (!trim(reason.detail).empty()) items.back() += "\n" + markdown_block(trim(reason.detail), 1500) + "\n";
  }
  for (const auto& line : result.evidence) items.push_back("- ✓ " + markdown_text(line) + "\n");
  for (const auto& line : result.caveats) items.push_back("- ⚠ " + markdown_text(line) + "\n");
  for (std::size_t shown = 0; shown < items.size(); ++shown) {
    if (text.size() + items[shown].size() + kLastLineBytes > max_bytes)
      return text + fmt::format("- and {} more; `regreen verify --json` has all\n", items.size() - shown);
    text += items[shown];
  }
  return text;
}

}  // namespace

std::string markdown_code(std::string_view text) {
  std::string ticks = "`";
  const std::string line = on_one_line(text);
  while (contains(line, ticks)) ticks += '`';
  return fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 || line.empty() ? " " : "", line);
}

std::string markdown_text(std::string_view text) {
  static const Regex span("([^`]*)`([^`]+)`");
  const std::string line = on_one_line(excerpt(text, 1000));
  std::string_view rest = line;
  std::string result;
  // Two spans with nothing between them would read as one run of ticks.
  for (std::string before, code; span.consume(rest, &before, &code);)
    result += (before.empty() && !result.empty() ? " " : escaped(before)) + markdown_code(code);
  return result + (rest.starts_with("`") ? " " : "") + escaped(std::string(rest));
}

std::string markdown_block(std::string_view text, std::size_t max_bytes, std::string_view language) {
  std::string block = fenced(excerpt(text, max_bytes));
  return block.insert(block.find('\n'), language);
}

std::string markdown_of(const Findings& findings, std::string_view mark, std::size_t most) {
  std::string text, detail;
  for (const auto& finding : findings | std::views::take(most)) {
    text += finding_item(finding, mark);
    if (detail.empty()) detail = trim(finding.detail);
  }
  if (findings.size() > most) text += fmt::format("- and {} more\n", findings.size() - most);
  return detail.empty() ? text : text + "\n" + markdown_block(detail, 1500);
}

std::string markdown_of(const Summary::Task& task) {
  const TaskEnded& result = task.result;
  std::string text = fmt::format("#### {}: {}", markdown_code(task.target), name_of(result.status));
  if (!result.by.empty() && result.by != kByUser) text += " (" + markdown_text(result.by) + ")";
  text += "\n";
  if (const std::string tests = tests_before_and_after(task); !tests.empty())
    text += "- Tests: " + markdown_text(tests) + "\n";
  for (const auto& line : result.evidence) text += "- ✓ " + markdown_text(line) + "\n";
  for (const auto& line : result.caveats) text += "- ⚠ " + markdown_text(line) + "\n";
  // For `verify`, the summary holds the findings that GitHub has no annotation left for.
  const std::size_t most = result.by == kByUser ? kMaxListedForVerify : kMaxMarkdownItems;
  if (result.status == Status::paused) return text + markdown_of(result.reasons, "→", most) + "\n";
  if (result.status != Status::review) return text + markdown_of(result.reasons, "✗", most) + "\n";
  text += markdown_of(result.reasons, "❓", most) + "\n";
  // For `verify`, the change is the user's own, so its diff is not repeated.
  if (result.by == kByUser || result.diff.empty()) return text;
  return text + "This change was not applied:\n\n" + markdown_block(result.diff, kLongestDiff, "diff") + "\n";
}

std::string markdown_of(const Summary& summary, std::size_t max_bytes) {
  if (summary.is_whole_diff && !summary.tasks.empty()) return whole_diff_markdown(summary.tasks.front(), max_bytes);
  std::string text = fmt::format("### regreen {}: {}\n\n", markdown_code(summary.recipe),
                                 summary.tasks.empty() ? "nothing to do" : text_of(summary.statuses()));
  if (summary.usage.requests > 0) text += markdown_text(text_of(summary.usage)) + "\n\n";
  if (const auto totals = case_totals_in(summary)) text += case_totals_markdown(*totals);
  if (const auto saved = time_saved_in(summary)) text += text_of(*saved) + "\n\n";
  if (summary.tasks.size() > 1)
    text +=
        groups_markdown("What is left, by cause", causes_in(summary)) + groups_markdown("Caveats", caveats_in(summary));

  if (!summary.skipped.empty()) text += fmt::format("Skipped, {} in all:\n", summary.skipped.size());
  for (const auto& why : summary.skipped | std::views::take(kMaxMarkdownItems))
    text += "- " + markdown_text(why) + "\n";
  if (!summary.skipped.empty()) text += "\n";

  std::vector<const Summary::Task*> tasks;
  for (const auto& task : summary.tasks) tasks.push_back(&task);
  // Tasks that need a review come first, then accepted and partial ones.
  std::ranges::stable_partition(tasks, [](const auto* task) {
    return task->result.status == Status::accepted || task->result.status == Status::partial;
  });
  std::ranges::stable_partition(tasks, [](const auto* task) { return task->result.status == Status::review; });
  for (std::size_t shown = 0; shown < tasks.size(); ++shown) {
    const std::string more = markdown_of(*tasks[shown]);
    if (text.size() + more.size() + kLastLineBytes > max_bytes)
      return text + fmt::format("And {} more, which `regreen report --html` shows.\n", tasks.size() - shown);
    text += more;
  }
  return text;
}

}  // namespace regreen
