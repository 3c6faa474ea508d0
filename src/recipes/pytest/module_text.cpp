#include "recipes/pytest/module_text.h"

namespace regreen::pytest {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Mixed line endings stay as they are.
bool has_only_crlf(std::string_view bytes) {
  return contains(bytes, "\n") && !contains(replace_all(bytes, "\r\n", ""), "\n");
}

}  // namespace

ReadModule module_reader(LazyReader& files, const FileOverlay& overlay) {
  return [&files, &overlay](const std::string& path) -> Content {
    Content bytes = files.read(path, overlay);
    if (bytes && bytes->starts_with(kByteOrderMark)) bytes->erase(0, kByteOrderMark.size());
    if (bytes && has_only_crlf(*bytes)) return replace_all(*bytes, "\r\n", "\n");
    return bytes;
  };
}

std::string saved_like(std::string_view text, std::string_view original) {
  return fmt::format("{}{}", original.starts_with(kByteOrderMark) ? kByteOrderMark : "",
                     has_only_crlf(original) ? replace_all(text, "\n", "\r\n") : std::string(text));
}

}  // namespace regreen::pytest
