#include "base/printable.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/json.h"
#include "base/regex.h"
#include "base/secrets.h"
#include "base/text.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxLineBytes = 600;

std::string without_middle(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const auto character_start = [&](std::size_t at) {
    while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
    return at;
  };
  const std::size_t from = character_start(limit / 2);
  const std::size_t to = character_start(text.size() - limit / 2);
  return fmt::format("{} [... {} bytes left out ...] {}", text.substr(0, from), to - from, text.substr(to));
}

}  // namespace

std::string printable(std::string_view bytes) {
  static const Regex control(R"(\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*\x07|[\x00-\x08\x0b-\x1f\x7f-\x{9f}])");
  auto text = parse_json(to_text(bytes)).get<std::string>();
  control.replace_all(text, "");
  return redact(text);
}

std::string with_short_lines(std::string_view bytes, std::size_t limit) {
  std::string text = printable(bytes);
  if (text.size() <= limit) return text;
  std::string shorter;
  for (const auto line : lines_of(text)) shorter += without_middle(line, kMaxLineBytes);
  return shorter;
}

std::string excerpt(std::string_view bytes, std::size_t limit) {
  return without_middle(with_short_lines(bytes, limit), limit);
}

void BoundedText::append(std::string_view bytes) {
  const std::size_t head_bytes = std::min(half_ - head_.size(), bytes.size());
  head_.append(bytes.substr(0, head_bytes));
  tail_.append(bytes.substr(head_bytes));
  // Trimming only at twice the size keeps the cost linear.
  if (tail_.size() > 2 * half_) {
    dropped_ += tail_.size() - half_;
    tail_.erase(0, tail_.size() - half_);
  }
}

std::string BoundedText::text() const {
  const std::size_t excess = tail_.size() - std::min(tail_.size(), half_);
  if (dropped_ + excess == 0) return head_ + tail_;
  return fmt::format("{}\n[... {} bytes left out ...]\n{}", head_, dropped_ + excess, tail_.substr(excess));
}

}  // namespace regreen
