#include "propose/seen_lines.h"

namespace regreen {
namespace {

std::map<std::string_view, int> count_lines(std::string_view text) {
  std::map<std::string_view, int> counts;
  for (const auto line : lines_of(text)) ++counts[trim(line)];
  counts.erase("");
  return counts;
}

}  // namespace

void SeenLines::add(std::string_view text) { add_new_lines("", text); }

void SeenLines::add_new_lines(std::string_view before, std::string_view after) {
  auto old_counts = count_lines(before);
  for (const auto& [line, count] : count_lines(after)) {
    if (count > old_counts[line]) counts_[std::string(line)] += count - old_counts[line];
  }
}

Result<> SeenLines::check_replacement(std::string_view path, std::string_view before, std::string_view after) {
  auto old_counts = count_lines(before), new_counts = count_lines(after);
  std::map<std::string_view, int> occurrences_so_far;
  for (int number = 1; const auto whole : lines_of(before)) {
    const std::string_view line = trim(whole);
    const auto seen = counts_.find(line);
    // It is unknown which of several identical lines was dropped, so the model must have seen them all.
    if (new_counts[line] < old_counts[line] &&
        ++occurrences_so_far[line] > (seen != counts_.end() ? seen->second : 0)) {
      return fail(ErrorKind::usage,
                  "this would replace text of {} that you have not been shown, from line {} on. Change only what you "
                  "need with modify_code, or read the text with see_file first",
                  path, number);
    }
    ++number;
  }
  add_new_lines(before, after);
  return {};
}

}  // namespace regreen
