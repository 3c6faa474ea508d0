#include "propose/prompt.h"

#include <algorithm>

#include "base/printable.h"
#include "syntax/edit.h"

namespace regreen {

std::string file_section(std::string_view heading, std::string_view text, std::size_t byte_budget) {
  if (text.size() <= byte_budget) return fmt::format("## {}\n{}\n", heading, fenced(text));
  const std::string_view start = text.substr(0, text.rfind('\n', byte_budget) + 1);
  return fmt::format("## {}\n{}These are lines 1 to {} of {}. see_file shows the rest.\n\n", heading, fenced(start),
                     lines_of(start).size(), lines_of(text).size());
}

std::string parts_section(std::string_view heading, std::string_view text, const std::set<int>& lines) {
  constexpr std::size_t kShortGapBytes = 40;  // about the size of a marker
  const std::vector<std::string_view> all = lines_of(text);
  std::string shown, gap;
  bool is_whole = true;
  for (int number = 1; number <= std::ssize(all); ++number) {
    if (!lines.contains(number)) {
      gap += gap.size() <= kShortGapBytes ? all[number - 1] : "";
      continue;
    }
    is_whole &= gap.size() <= kShortGapBytes;
    shown += gap.size() <= kShortGapBytes ? gap : fmt::format("[... line {}:]\n", number);
    shown += all[number - 1];
    gap.clear();
  }
  if (is_whole && gap.size() <= kShortGapBytes) return file_section(heading, text, text.size());
  return fmt::format("## {}, parts of {}\n{}\n", heading, count_of(all.size(), "line"), fenced(shown));
}

std::string with_protocol(std::string_view instructions, std::string_view protocol) {
  if (contains(instructions, "%{protocol}")) return replace_all(instructions, "%{protocol}", trim(protocol));
  return fmt::format("{}\n\n{}\n", trim(instructions), trim(protocol));
}

std::string report_section(const std::string& report) {
  return report.empty() ? "" : "\n## Figures\n" + fenced(printable(report));
}

std::string findings_section(const Findings& findings, const Project& project, std::size_t byte_budget) {
  constexpr std::size_t kMinDetailBytes = 300;
  // Failures with the same first line, such as the cases of a parametrised test, usually share a cause.
  constexpr int kMaxSimilarFindings = 3;
  std::string text;
  std::map<std::string, int> seen;
  std::size_t left_out = 0;
  for (const auto& finding : findings) {
    const std::size_t left = byte_budget - std::min(byte_budget, text.size());
    if (left == 0 || (!finding.detail.empty() &&
                      ++seen[finding.detail.substr(0, finding.detail.find('\n'))] > kMaxSimilarFindings)) {
      ++left_out;
      continue;
    }
    const std::string place = project.shown(finding.path) + (finding.line > 0 ? fmt::format(":{}", finding.line) : "");
    const bool names_place = place.empty() || contains(finding.message, place);
    text += fmt::format("- {}{}\n", names_place ? "" : place + ": ", excerpt(finding.message, 600));
    const std::string detail =
        indent(trim(excerpt(finding.detail, std::max(kMinDetailBytes, left / 2))), "    ") + "\n";
    if (!contains(text, detail)) text += detail;
  }
  if (left_out > 0) text += fmt::format("- And {} more.\n", left_out);
  return printable(text);
}

}  // namespace regreen
