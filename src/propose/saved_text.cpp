#include "propose/saved_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/json.h"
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

bool is_control(unsigned char byte) { return (byte < 0x20 && byte != '\t' && byte != '\n') || byte == 0x7F; }

// Unicode's sign for a control character, such as U+241B for escape.
std::string picture_of(unsigned char control) {
  return {'\xE2', '\x90', static_cast<char>(0x80 + (control == 0x7F ? 0x21 : control))};
}

// printable() would drop control characters, and an edit of their line would then lose them.
std::string shown_text(std::string_view bytes) {
  static const RE2 has_no_picture(R"([\x{80}-\x{9f}])");
  std::string text;
  for (const char byte : replace_all(bytes, "\r\n", "\n")) {
    text += is_control(byte) ? picture_of(byte) : std::string(1, byte);
  }
  RE2::GlobalReplace(&text, has_no_picture, "\uFFFD");
  return printable(text);
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

// Turns a line that a model wrote into the bytes of one file.
class Encoder {
 public:
  explicit Encoder(std::string_view original) {
    static const RE2 declaration(R"(\A(?:.*\n)?\s*(?:#|<\?xml).*coding[:=] *["']?([\w-]+))");
    const std::string shown = shown_text(original);
    for (const std::string stand_in : {"\uFFFD", "[hidden]"}) {
      const bool only_its_own =
          contains(original, stand_in) && occurrences(shown, stand_in) == occurrences(original, stand_in);
      if (!only_its_own) lossy_.push_back(stand_in);
    }
    const std::string with_lf = replace_all(original, "\r\n", "\n");
    for (const char byte : std::set(with_lf.begin(), with_lf.end())) {
      if (!is_control(byte)) continue;
      controls_ += byte;
      if (contains(original, picture_of(byte))) lossy_.push_back(picture_of(byte));
    }
    std::string declared;
    const bool declares_another =
        RE2::PartialMatch(original, declaration, &declared) && !lowercase(declared).starts_with("utf");
    is_utf8_ = !declares_another && parse_json(to_text(original)).get<std::string>() == original;
  }

  Result<std::string> bytes_of(std::string_view line) const {
    for (const auto& stand_in : lossy_) {
      if (!contains(line, stand_in)) continue;
      return fail(Fault::usage, "'{}' stands for bytes that cannot be shown; leave the lines that hold it as they are",
                  stand_in);
    }
    std::string bytes(line);
    for (const char control : controls_) bytes = replace_all(bytes, picture_of(control), {&control, 1});
    if (!is_utf8_ && std::ranges::any_of(bytes, [](unsigned char byte) { return byte >= 0x80; }))
      return fail(Fault::usage,
                  "this file is not in UTF-8, so new lines must be ASCII; write other characters as escapes");
    return bytes;
  }

 private:
  Strings lossy_;  // what is shown in place of bytes that cannot be worked out from it
  std::string controls_;
  bool is_utf8_ = true;
};

}  // namespace

Result<> check_editable(std::string_view name, std::string_view bytes) {
  if (contains(bytes, {"\0", 1})) return fail(Fault::usage, "{} is binary or UTF-16; save it as UTF-8", name);
  if (contains(bytes, "\r") && !contains(bytes, "\n")) {
    return fail(Fault::usage, "{} ends its lines with CR alone; save it with LF or CRLF", name);
  }
  return {};
}

std::string as_shown(std::string_view bytes) { return shown_text(without_mark(bytes)); }

Result<std::string> as_saved(std::string_view text, std::string_view original) {
  const auto old_lines = lines_of(without_mark(original));
  const auto crlf_lines = static_cast<std::size_t>(std::ranges::count(old_lines, "\r\n", ending_of));
  const std::string_view usual_ending = crlf_lines > 0 && 2 * crlf_lines + 1 >= old_lines.size() ? "\r\n" : "\n";
  std::map<std::string, std::vector<std::size_t>, std::less<>> shown_at;
  for (std::size_t i = 0; i < old_lines.size(); ++i) shown_at[shown_text(body_of(old_lines[i]))].push_back(i);

  std::string saved(original.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  const Encoder encoder(original);
  std::size_t next = 0;
  for (const auto line : lines_of(without_mark(text))) {
    std::string body(body_of(line));
    std::string_view ending = usual_ending;
    if (const auto known = shown_at.find(body); known != shown_at.end()) {
      // Lines that look alike may differ in their bytes, so take them in order.
      const auto later = std::ranges::lower_bound(known->second, next);
      const std::size_t index = later != known->second.end() ? *later : known->second.back();
      if (!trim(body).empty() || index == next) next = index + 1;
      body = body_of(old_lines[index]);
      if (!ending_of(old_lines[index]).empty()) ending = ending_of(old_lines[index]);
    } else {
      body = TRY(encoder.bytes_of(body));
    }
    saved.append(body).append(ending_of(line).empty() ? "" : ending);
  }
  return saved;
}

}  // namespace regreen
