#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace regreen {

// Finds the lines of a stream that tell of a failure, and the lines around them, in bounded memory.
class FailureLines {
 public:
  explicit FailureLines(std::size_t limit) : limit_(limit) {}

  void append(std::string_view bytes);

  // The most telling lines that lie between two offsets and fit in the limit, by their offsets.
  std::map<std::size_t, std::string> between(std::size_t from, std::size_t to) const;

 private:
  // In the order in which lines get room.
  enum Rank { failure, near_failure, hint, near_hint, rank_count };

  struct Line {
    std::size_t offset = 0;
    std::string text;  // only the start of a long line
  };

  void end_line();
  void keep(const Line& line, Rank rank);

  std::size_t limit_;
  std::size_t size_ = 0;
  Line line_;
  std::deque<Line> before_;
  std::size_t lines_after_failure_ = 0, lines_after_hint_ = 0;  // that are still to keep
  std::map<std::string, int> repeats_;                          // by a line's text without its digits
  std::array<std::vector<Line>, rank_count> kept_;
  std::array<std::size_t, rank_count> bytes_kept_{};
};

// Keeps about `limit` bytes of a command's output: its start, its end, and the failures in between.
class BoundedOutput {
 public:
  explicit BoundedOutput(std::size_t limit) : limit_(limit), failures_(limit * 3 / 5) {}

  void append(std::string_view bytes);
  std::string text() const;

 private:
  std::size_t limit_;
  std::size_t size_ = 0;
  std::string head_, tail_;  // each holds all of the output until that passes the limit
  FailureLines failures_;
};

// As excerpt(), for a command's output.
std::string excerpt_of_output(std::string_view bytes, std::size_t limit);

}  // namespace regreen
