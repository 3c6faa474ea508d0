#include "report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "report/terminal.h"

namespace regreen {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

void write_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string gist_of(const Findings& objections, const Findings& remaining, const std::optional<Tally>& tests) {
  if (!objections.empty()) return "turned away: " + objections.front().message;
  if (tests && (remaining.empty() || tests->failed > 0)) return text_of(*tests);
  if (tests && remaining.size() > 1) return fmt::format("{}, with {} things to do", text_of(*tests), remaining.size());
  return remaining.empty() ? "the tests pass" : remaining.front().message;
}

}  // namespace

ProgressDisplay::ProgressDisplay() : style_(Style::of(STDERR_FILENO)) {
  if (!style_.is_terminal()) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(Seconds(0.05))) draw();
  });
}

void ProgressDisplay::add(const Entry& entry) {
  if (const auto* note = std::get_if<Notice>(&entry.event)) return notice(note->text);
  const std::scoped_lock guard(mutex_);
  std::visit(Overloaded{
                 [&](const Progress& progress) { activity_ = entry.target + ": " + progress.text; },
                 [&](const Answered& answered) { usage_ += answered.reply.usage; },
                 [&](const BaselineTaken& baseline) {
                   attempts_ = 0;
                   step(entry.target, "before: " + gist_of({}, baseline.remaining, baseline.tests));
                 },
                 [&](const Judged& judged) {
                   step(entry.target, fmt::format("attempt {}: {}", ++attempts_,
                                                  gist_of(judged.objections, judged.remaining, judged.tests)));
                 },
                 [](const auto& /*other*/) {},
             },
             entry.event);
}

void ProgressDisplay::notice(std::string_view text) {
  const std::scoped_lock guard(mutex_);
  write_error(fmt::format("{}{}\n", style_.is_terminal() ? kEraseLine : "", style_(text, Ink::yellow)));
}

void ProgressDisplay::finish() {
  if (!ticker_.joinable()) return;
  ticker_ = {};
  write_error(kEraseLine);
}

void ProgressDisplay::step(const std::string& target, const std::string& text) {
  if (!style_.is_terminal()) write_error(style_(target + ": " + text) + "\n");
}

void ProgressDisplay::draw() {
  const std::scoped_lock guard(mutex_);
  std::string figures = fmt::format("{:.0f} s", watch_.elapsed().count());
  if (attempts_ > 0) figures += ", " + count_of(attempts_, "attempt");
  if (usage_.cost_usd > 0) figures += fmt::format(", ${:.2f}", *usage_.cost_usd);
  // With wrapping off, the terminal cuts a line that is too long.
  write_error(fmt::format("{}\x1b[?7l{} {}\x1b[?7h", kEraseLine, style_("[" + figures + "]", Ink::dim),
                          style_(replace_all(activity_, "\n", " "))));
}

}  // namespace regreen
