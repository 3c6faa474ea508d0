#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace regreen {

// A run of bytes in a text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool holds(Span other) const { return begin <= other.begin && other.end <= end; }
  bool operator==(const Span&) const = default;
};

struct Edit {
  Span span;
  std::string text;
};

using Edits = std::vector<Edit>;

// Of two edits that overlap, only the one that starts first is made.
std::string apply_edits(std::string_view text, Edits edits);

// The lines that `span` touches, with the last one's ending.
Span whole_lines(std::string_view text, Span span);

// From 1.
int line_at(std::string_view text, std::size_t offset);

// The white space that a line starts with.
std::string_view indentation_of(std::string_view line);

// `text` with the indentation `from` turned to `to` on each line that has it.
std::string reindent(std::string_view text, std::string_view from, std::string_view to);

}  // namespace regreen
