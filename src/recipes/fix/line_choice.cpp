#include "recipes/fix/line_choice.h"

#include <algorithm>

#include "syntax/statements.h"

namespace regreen {

void LineChoice::add(int first, int last) {
  bytes_ += cost_of(first, last);
  for (int line = std::max(first, 1); line <= std::min(last, line_count()); ++line) chosen_.insert(line);
}

void LineChoice::add_lines(const std::set<int>& lines) {
  constexpr std::size_t kLongestLine = 1000;
  for (const int line : lines) {
    if (cost_of(line, line) <= kLongestLine) add(line, line);
  }
}

void LineChoice::add_if_it_fits(int first, int last) {
  if (bytes_ + cost_of(first, last) <= byte_budget_) add(first, last);
}

void LineChoice::add_if_it_fits(const Node& node) {
  const auto [first, last] = line_range_of(node);
  add_if_it_fits(first, last);
}

void LineChoice::add_whole_or_around(int first, int last, const std::vector<int>& key_lines, std::size_t limit) {
  constexpr int kLinesBefore = 8, kLinesAfter = 5;
  if (cost_of(first, last) <= limit) return add(first, last);
  const std::size_t end = bytes_ + limit;
  for (const int line : key_lines) {
    const int from = std::max(first, line - kLinesBefore), to = std::min(last, line + kLinesAfter);
    if (bytes_ + cost_of(from, to) <= end) add(from, to);
  }
  if (!key_lines.empty()) add_lines({first});
}

std::size_t LineChoice::cost_of(int first, int last) const {
  std::size_t cost = 0;
  for (int line = std::max(first, 1); line <= std::min(last, line_count()); ++line)
    cost += chosen_.contains(line) ? 0 : all_[line - 1].size();
  return cost;
}

std::string LineChoice::text() const {
  std::string text;
  for (const int line : chosen_) text += all_[line - 1];
  return text;
}

}  // namespace regreen
