#include "base/bounded_output.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxFailureLineBytes = 400;
constexpr std::size_t kLinesBeforeFailure = 3;
constexpr std::size_t kLinesAfterFailure = 12;
constexpr std::size_t kLinesAfterHint = 2;
constexpr int kMaxRepeats = 5;  // so that a message in a loop leaves room for others
constexpr std::size_t kGapMarkBytes = 32;

enum class Sign { none, hint, failure };

Sign sign_in(std::string_view line) {
  static const Regex hint(R"((?i)fail|error|exception|expected|mismatch|wrong|fatal|panic|abort|assert|not ok|)"
                          R"(traceback|segmentation|timed out|\xE2\x9C[\x95-\x98]|\xE2\x9D\x8C)",
                          Regex::bytes);
  // A passing test's name may hold any word.
  static const Regex success(R"(^\W*(ok|OK|PASS(ED)?|pass(ed)?)\b|\xE2\x9C[\x93\x94]|(\.\.\.|:) *(ok|OK|passed)\s*$|)"
                             R"(\bPASS(ED)?\s*$)",
                             Regex::bytes);
  static const Regex failure(R"(\b(FAIL(ED|URE)?|not ok|Traceback|Segmentation fault|panicked|\w+(Error|Exception):)|)"
                             R"(^\W*(?i:fail(ed|ure)?|panic|fatal)\b|\berror(\[\w+\])?:|^Error:|[Aa]ssertion.*fail|)"
                             R"(\xE2\x9C[\x95-\x98]|\xE2\x9D\x8C)",
                             Regex::bytes);
  if (!hint.search(line)) return Sign::none;
  const std::string plain = line.find('\x1b') == std::string_view::npos ? std::string(line) : printable(line);
  if (success.search(plain)) return Sign::none;
  return failure.search(plain) ? Sign::failure : Sign::hint;
}

}  // namespace

void FailureLines::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    line_.text.append(part.substr(0, kMaxFailureLineBytes - line_.text.size()));
    size_ += part.size();
    bytes.remove_prefix(part.size());
    if (part.ends_with('\n')) end_line();
  }
}

void FailureLines::end_line() {
  Sign sign = sign_in(line_.text);
  const Rank rank = sign == Sign::failure ? failure : hint;
  if (sign != Sign::none) {
    std::string shape = line_.text;
    std::erase_if(shape, [](char each) { return each >= '0' && each <= '9'; });
    if (bytes_kept_.at(rank) >= limit_ || ++repeats_[shape] > kMaxRepeats) sign = Sign::none;
  }
  if (lines_after_failure_ > 0) {
    --lines_after_failure_;
    keep(line_, near_failure);
  }
  if (lines_after_hint_ > 0) {
    --lines_after_hint_;
    keep(line_, near_hint);
  }
  if (sign == Sign::none) {
    before_.push_back(std::move(line_));
    if (before_.size() > kLinesBeforeFailure) before_.pop_front();
  } else {
    keep(line_, rank);
    for (const Line& line : before_) keep(line, rank == failure ? near_failure : near_hint);
    before_.clear();
    if (rank == failure) lines_after_failure_ = kLinesAfterFailure;
    if (rank == hint) lines_after_hint_ = kLinesAfterHint;
  }
  line_ = {.offset = size_};
}

void FailureLines::keep(const Line& line, Rank rank) {
  if (bytes_kept_.at(rank) >= limit_) return;
  bytes_kept_.at(rank) += line.text.size();
  kept_.at(rank).push_back(line);
}

std::map<std::size_t, std::string> FailureLines::between(std::size_t from, std::size_t to) const {
  std::map<std::size_t, std::string> lines;
  std::size_t bytes = 0;
  for (const Rank rank : {failure, near_failure, hint, near_hint}) {
    // A long list of failures must leave room to explain the first ones.
    const std::size_t room = rank == failure ? limit_ / 2 : limit_;
    for (const auto& [offset, text] : kept_.at(rank)) {
      if (offset + text.size() <= from || offset >= to || lines.contains(offset)) continue;
      const std::size_t cost = text.size() + (rank == failure || rank == hint ? kGapMarkBytes : 0);
      if (bytes + cost > room) break;
      bytes += cost;
      lines.emplace(offset, text);
    }
  }
  return lines;
}

void BoundedOutput::append(std::string_view bytes) {
  // Most output fits, and is never searched.
  if (size_ <= limit_ && size_ + bytes.size() > limit_) failures_.append(head_);
  size_ += bytes.size();
  if (size_ > limit_) failures_.append(bytes);
  head_.append(bytes.substr(0, limit_ - head_.size()));
  tail_.append(bytes);
  // Trimming only at twice the size keeps the cost linear.
  if (tail_.size() > 2 * limit_) tail_.erase(0, tail_.size() - limit_);
}

std::string BoundedOutput::text() const {
  if (size_ <= limit_) return head_;
  const std::size_t least_head = limit_ / 10;
  std::map<std::size_t, std::string> parts = failures_.between(least_head, size_ - limit_ * 3 / 10);
  std::size_t room = limit_;
  for (const auto& [offset, line] : parts) room -= line.size();
  const std::size_t tail_bytes = std::max(room / 2, limit_ * 3 / 10);
  parts[0] = head_.substr(0, std::max(room - tail_bytes, parts.contains(0) ? parts[0].size() : 0));
  parts[size_ - tail_bytes] = tail_.substr(tail_.size() - tail_bytes);

  std::string text;
  std::size_t end = 0;
  for (const auto& [offset, part] : parts) {
    if (offset > end)
      text += fmt::format("{}[... {} bytes left out ...]\n", text.ends_with('\n') ? "" : "\n", offset - end);
    if (offset + part.size() <= end) continue;
    text += part.substr(std::max(offset, end) - offset);
    end = offset + part.size();
  }
  return text;
}

std::string excerpt_of_output(std::string_view bytes, std::size_t limit) {
  BoundedOutput output(limit);
  output.append(with_short_lines(bytes, limit));
  return printable(output.text());  // a cut may split a character
}

}  // namespace regreen
