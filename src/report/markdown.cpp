#include "report/markdown.h"

#include <fmt/core.h>
#include <algorithm>
#include <ranges>

#include "base/printable.h"
#include "base/regex.h"
#include "journal/encoding.h"

namespace regreen {
namespace {

constexpr int kMaxListed = 8;
constexpr std::size_t kLongestDiff = 20'000;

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
  for (const auto& group : groups | std::views::take(kMaxListed))
    text += fmt::format("- {}, such as {}: {}\n", count_of(group.targets.size(), "file"),
                        markdown_code(group.targets.front()), markdown_text(group.message));
  if (groups.size() > kMaxListed) text += fmt::format("- and {} more kinds\n", groups.size() - kMaxListed);
  return text + "\n";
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

std::string markdown_of(const Findings& findings, std::string_view mark) {
  std::string text, detail;
  for (const auto& finding : findings | std::views::take(kMaxListed)) {
    const std::string place = finding.path + (finding.line > 0 ? fmt::format(":{}", finding.line) : "");
    text += fmt::format("- {} {}{}\n", mark, finding.path.empty() ? "" : markdown_code(place) + " ",
                        markdown_text(finding.message));
    if (detail.empty()) detail = trim(finding.detail);
  }
  if (findings.size() > kMaxListed) text += fmt::format("- and {} more\n", findings.size() - kMaxListed);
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
  if (result.status != Status::review) return text + markdown_of(result.reasons) + "\n";
  text += markdown_of(result.reasons, "❓") + "\n";
  // For `verify`, the change is the user's own, so its diff is not repeated.
  if (result.by == kByUser || result.diff.empty()) return text;
  return text + "This change was not applied:\n\n" + markdown_block(result.diff, kLongestDiff, "diff") + "\n";
}

std::string markdown_of(const Summary& summary, std::size_t max_bytes) {
  constexpr std::size_t kLastLineBytes = 100;
  std::string text = fmt::format("### regreen {}: {}\n\n", markdown_code(summary.recipe),
                                 summary.tasks.empty() ? "nothing to do" : text_of(summary.statuses()));
  if (summary.usage.requests > 0) text += markdown_text(text_of(summary.usage)) + "\n\n";
  if (summary.tasks.size() > 1)
    text +=
        groups_markdown("What is left, by cause", causes_in(summary)) + groups_markdown("Caveats", caveats_in(summary));

  if (!summary.skipped.empty()) text += fmt::format("Skipped, {} in all:\n", summary.skipped.size());
  for (const auto& why : summary.skipped | std::views::take(kMaxListed)) text += "- " + markdown_text(why) + "\n";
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
