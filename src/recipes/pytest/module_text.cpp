#include "recipes/pytest/module_text.h"

#include "base/line_pairs.h"

namespace regreen::pytest {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string with_lf(std::string_view bytes) { return replace_all(bytes, "\r\n", "\n"); }

}  // namespace

ReadModule module_reader(LazyReader& files, const FileOverlay& overlay) {
  return [&files, &overlay](const std::string& path) -> Content {
    Content bytes = files.read(path, overlay);
    if (bytes && bytes->starts_with(kByteOrderMark)) bytes->erase(0, kByteOrderMark.size());
    return bytes ? Content(with_lf(*bytes)) : std::nullopt;
  };
}

std::string saved_like(std::string_view text, std::string_view original) {
  std::string saved(original.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  if (!contains(original, "\r\n")) return saved.append(text);
  const std::string plain = with_lf(original);
  const auto old_lines = lines_of(original), lines = lines_of(text);
  const auto pairs = pair_lines(lines_of(plain), lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view old = old_lines[pairs[i].value_or(0)];
    const bool had_lf = old.ends_with('\n') && !old.ends_with("\r\n");
    saved += had_lf ? std::string(lines[i]) : replace_all(lines[i], "\n", "\r\n");
  }
  return saved;
}

}  // namespace regreen::pytest
