#include "propose/saved_text.h"

#include <algorithm>
#include <map>

#include "base/printable.h"
#include "base/text.h"

namespace regreen {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view ending_of(std::string_view line) {
  return line.ends_with("\r\n") ? "\r\n" : line.ends_with('\n') ? "\n" : "";
}

std::string_view body_of(std::string_view line) { return line.substr(0, line.size() - ending_of(line).size()); }

}  // namespace

Result<> check_editable(std::string_view name, std::string_view bytes) {
  if (contains(bytes, {"\0", 1})) return fail(Fault::usage, "{} is binary or UTF-16; save it as UTF-8", name);
  if (contains(bytes, "\r") && !contains(bytes, "\n")) {
    return fail(Fault::usage, "{} ends its lines with CR alone; save it with LF or CRLF", name);
  }
  return {};
}

std::string as_shown(std::string_view bytes) { return printable(without_mark(bytes)); }

Result<std::string> as_saved(std::string_view text, std::string_view original) {
  const auto old_lines = lines_of(without_mark(original));
  const auto crlf_lines = static_cast<std::size_t>(std::ranges::count(old_lines, "\r\n", ending_of));
  const std::string_view usual_ending = crlf_lines > 0 && 2 * crlf_lines + 1 >= old_lines.size() ? "\r\n" : "\n";
  std::map<std::string, std::vector<std::size_t>, std::less<>> shown_at;
  for (std::size_t i = 0; i < old_lines.size(); ++i) shown_at[printable(body_of(old_lines[i]))].push_back(i);

  std::string saved(original.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  std::size_t next = 0;
  for (const auto line : lines_of(without_mark(text))) {
    std::string_view body = body_of(line);
    std::string_view ending = usual_ending;
    if (const auto known = shown_at.find(body); known != shown_at.end()) {
      // Lines that look alike may differ in their bytes, so take them in order.
      const auto later = std::ranges::lower_bound(known->second, next);
      const std::size_t index = later != known->second.end() ? *later : known->second.back();
      if (!trim(body).empty() || index == next) next = index + 1;
      body = body_of(old_lines[index]);
      if (!ending_of(old_lines[index]).empty()) ending = ending_of(old_lines[index]);
    } else {
      for (const std::string_view stand_in : {"\uFFFD", "[hidden]"}) {
        if (!contains(body, stand_in) || contains(original, stand_in)) continue;
        return fail(Fault::usage,
                    "'{}' stands for bytes that cannot be shown; leave the lines that hold it as they are", stand_in);
      }
    }
    saved.append(body).append(ending_of(line).empty() ? "" : ending);
  }
  return saved;
}

}  // namespace regreen
