#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace regreen {

// Converts any bytes to text that is safe in a terminal, a prompt or a log: valid UTF-8 with no secret, no escape
// sequence and no control character but tab and line feed.
std::string printable(std::string_view bytes);

// Printable text. If it is over `limit` bytes, the middle of each long line is cut out.
std::string with_short_lines(std::string_view bytes, std::size_t limit);

// Printable text of about `limit` bytes at most. Cuts the middle out of long lines first, and then out of the whole
// text.
std::string excerpt(std::string_view bytes, std::size_t limit);

// Keeps only the start and the end of a stream.
class BoundedText {
 public:
  explicit BoundedText(std::size_t limit) : half_(limit / 2) {}

  void append(std::string_view bytes);
  std::string text() const;

 private:
  std::size_t half_;
  std::size_t dropped_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace regreen
