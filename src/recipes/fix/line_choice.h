#pragma once

#include <set>

#include "syntax/source.h"

namespace regreen {

// The lines of a file that are chosen to be shown. Ranges include their last line.
class LineChoice {
 public:
  LineChoice(Source source, std::size_t byte_budget)
      : source_(std::move(source)), all_(lines_of(source_.text())), byte_budget_(byte_budget) {}

  void add_lines(const std::set<int>& lines);
  void add_if_it_fits(int first, int last);
  void add_if_it_fits(const Node& node);

  // Adds the range if it takes `limit` bytes at most. Otherwise adds its first line, and as many lines around the
  // `key_lines` as fit in the limit, the earlier of these first.
  void add_whole_or_around(int first, int last, const std::vector<int>& key_lines, std::size_t limit);

  // What the range would add.
  std::size_t cost_of(int first, int last) const;

  const Source& source() const { return source_; }
  const std::set<int>& lines() const { return chosen_; }
  int line_count() const { return static_cast<int>(all_.size()); }
  std::size_t bytes() const { return bytes_; }
  std::string text() const;

 private:
  void add(int first, int last);

  Source source_;
  std::vector<std::string_view> all_;
  std::size_t byte_budget_;
  std::set<int> chosen_;
  std::size_t bytes_ = 0;
};

}  // namespace regreen
