#include "syntax/edit.h"

#include <algorithm>

#include "base/text.h"

namespace regreen {

std::string apply_edits(std::string_view text, Edits edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  std::string result;
  std::size_t done = 0;
  for (const auto& edit : edits) {
    if (edit.span.begin < done) continue;
    result.append(text.substr(done, edit.span.begin - done)).append(edit.text);
    done = edit.span.end;
  }
  return result.append(text.substr(done));
}

Span whole_lines(std::string_view text, Span span) {
  const std::size_t last = text.find('\n', span.size() > 0 ? span.end - 1 : span.end);
  return {text.substr(0, span.begin).rfind('\n') + 1, last == std::string_view::npos ? text.size() : last + 1};
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string_view indentation_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

std::string reindent(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (const auto line : lines_of(text)) {
    const bool moves = line.starts_with(from) && !trim(line).empty();
    result.append(moves ? to : "").append(line.substr(moves ? from.size() : 0));
  }
  return result;
}

}  // namespace regreen
