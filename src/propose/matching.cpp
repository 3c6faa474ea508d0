#include "propose/matching.h"

#include <algorithm>
#include <tuple>

#include "base/printable.h"
#include "base/text.h"
#include "syntax/edit.h"

namespace regreen {
namespace {

struct Line {
  Span span;
  std::string normalized;
};

// The lines that are not blank, with their white space collapsed.
std::vector<Line> non_blank_lines(std::string_view text) {
  std::vector<Line> lines;
  std::size_t at = 0;
  for (const auto line : lines_of(text)) {
    std::string normalized = join(split(replace_all(trim(line), "\t", " "), ' '), " ");
    if (!normalized.empty()) lines.push_back({{at, at + line.size()}, std::move(normalized)});
    at += line.size();
  }
  return lines;
}

std::vector<Span> exact_matches(std::string_view text, std::string_view wanted) {
  std::vector<Span> found;
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at)
    found.push_back({at, at + wanted.size()});
  return found;
}

std::vector<Span> loose_matches(const std::vector<Line>& lines, const std::vector<Line>& wanted) {
  std::vector<Span> found;
  const auto same = [](const Line& a, const Line& b) { return a.normalized == b.normalized; };
  for (std::size_t at = 0; at + wanted.size() <= lines.size(); ++at) {
    if (std::equal(wanted.begin(), wanted.end(), &lines[at], same)) {
      found.push_back({lines[at].span.begin, lines[at + wanted.size() - 1].span.end});
    }
  }
  return found;
}

std::string nearest_lines(std::string_view text, const std::vector<Line>& lines, const std::vector<Line>& wanted) {
  constexpr std::size_t kLinesCompared = 4;
  constexpr std::size_t kBytesCompared = 120;
  if (lines.empty()) return "the file is empty";
  std::size_t best = 0;
  std::size_t best_distance = std::string::npos;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    std::size_t distance = 0;
    for (std::size_t i = 0; i < std::min(wanted.size(), kLinesCompared); ++i) {
      const std::string_view line = at + i < lines.size() ? std::string_view(lines[at + i].normalized) : "";
      distance += edit_distance(line.substr(0, kBytesCompared),
                                std::string_view(wanted[i].normalized).substr(0, kBytesCompared));
    }
    if (distance < best_distance) std::tie(best, best_distance) = std::pair(at, distance);
  }
  const std::size_t begin = lines[best].span.begin;
  const std::size_t end = lines[std::min(best + wanted.size(), lines.size() - 1)].span.end;
  return fmt::format("the nearest lines, from line {}, are:\n{}", line_at(text, begin),
                     excerpt(text.substr(begin, end - begin), 2000));
}

// Reindents `new_text` to match the depth and indentation style of the lines that it replaces.
std::string reindented_to_match(std::string_view new_text, std::string_view old_text, std::string_view found) {
  std::vector<std::pair<std::string_view, std::string_view>> depths;
  const std::vector<Line> written = non_blank_lines(old_text);
  const std::vector<Line> real = non_blank_lines(found);
  for (std::size_t i = 0; i < written.size(); ++i) {
    depths.emplace_back(indentation_of(old_text.substr(written[i].span.begin)),
                        indentation_of(found.substr(real[i].span.begin)));
  }
  std::ranges::stable_sort(depths, std::greater(), [](const auto& pair) { return pair.first.size(); });
  std::string result;
  for (const auto line : lines_of(new_text)) {
    const auto depth = std::ranges::find_if(depths, [&](const auto& pair) { return line.starts_with(pair.first); });
    result += depth != depths.end() ? reindent(line, depth->first, depth->second) : std::string(line);
  }
  if (found.ends_with('\n') && !result.empty() && !result.ends_with('\n')) result += '\n';
  return result;
}

}  // namespace

Result<std::string> replace_once(std::string_view text, std::string_view old_text, std::string_view new_text) {
  const std::vector<Line> wanted = non_blank_lines(old_text);
  if (wanted.empty()) return fail(ErrorKind::usage, "`old` is empty; quote the lines to replace, or use write_file");
  const std::vector<Line> lines = non_blank_lines(text);
  const std::vector<Span> exact = exact_matches(text, old_text);
  const std::vector<Span> loose = loose_matches(lines, wanted);

  const std::vector<Span>& found = exact.empty() ? loose : exact;
  if (found.empty()) return fail(ErrorKind::usage, "`old` is not in the file; {}", nearest_lines(text, lines, wanted));
  if (found.size() > 1) {
    return fail(ErrorKind::usage, "`old` is in {} places, such as lines {} and {}; quote more of what is around it",
                found.size(), line_at(text, found[0].begin), line_at(text, found[1].begin));
  }
  if (!exact.empty()) return apply_edits(text, {{exact[0], std::string(new_text)}});
  return apply_edits(
      text, {{loose[0], reindented_to_match(new_text, old_text, text.substr(loose[0].begin, loose[0].size()))}});
}

}  // namespace regreen
