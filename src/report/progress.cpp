#include "report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <ranges>

#include "report/summary.h"

namespace regreen {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

void write_error(const std::string& text) { write_to(stderr, text); }

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressDisplay::ProgressDisplay() : style_(Style::of(STDERR_FILENO)) { resume(); }

void ProgressDisplay::expect(std::size_t total, std::size_t to_do, const Usage& spent) {
  const std::scoped_lock guard(mutex_);
  total_ = total;
  to_do_ = to_do;
  usage_ = spent;
}

void ProgressDisplay::add(const Entry& entry) {
  if (const auto* note = std::get_if<Notice>(&entry.event)) return notice(note->text);
  const std::scoped_lock guard(mutex_);
  const std::string& target = entry.target;
  if (!target.empty()) running_.erase("");
  std::visit(Overloaded{
                 // A whole diff is judged once, and its result would repeat each step.
                 [&](const RunStarted& started) {
                   prints_steps_ = !judges_whole_diff(started);
                   is_brief_ = started.is_brief;
                 },
                 [&](const Progress& progress) { running_[target].activity = progress.text; },
                 [&](const Answered& answered) { usage_ += answered.reply.usage; },
                 [&](const BaselineTaken& baseline) {
                   if (!is_brief_) step(target, "before: " + verdict_line({}, baseline.remaining, baseline.tests));
                 },
                 [&](const Judged& judged) {
                   const int attempt = ++running_[target].attempts;
                   if (is_brief_ && judged.objections.empty() && judged.remaining.empty()) return;
                   step(target, fmt::format("attempt {}: {}", attempt,
                                            verdict_line(judged.objections, judged.remaining, judged.tests)));
                 },
                 [&](const PendingChange& /*to land later*/) { end(target); },
                 [&](const TaskEnded& /*ended*/) { end(target); },
                 [](const auto& /*other*/) {},
             },
             entry.event);
}

void ProgressDisplay::notice(std::string_view text) {
  const std::scoped_lock guard(mutex_);
  write_error(fmt::format("{}{}\n", style_.is_terminal() ? kEraseLine : "", style_(text, Color::yellow)));
}

void ProgressDisplay::finish() {
  if (!ticker_.joinable()) return;
  is_ticking_ = false;
  ticker_.join();
  write_error(kEraseLine);
}

void ProgressDisplay::resume() {
  if (!style_.is_terminal() || is_ticking_.exchange(true)) return;
  ticker_ = std::thread([this] {
    for (; is_ticking_; std::this_thread::sleep_for(Seconds(0.05))) draw();
  });
}

void ProgressDisplay::step(const std::string& target, const std::string& text) {
  if (prints_steps_ && !style_.is_terminal()) write_error(style_(target + ": " + text) + "\n");
}

void ProgressDisplay::end(const std::string& target) {
  running_.erase(target);
  done_.insert(target);
}

std::string ProgressDisplay::figures() const {
  const double elapsed = watch_.elapsed().count();
  const std::size_t done = std::min(done_.size(), to_do_);
  Strings parts = {duration_text(elapsed)};
  if (total_ > 1) parts.push_back(fmt::format("{} of {} done", total_ - to_do_ + done, total_));
  if (running_.size() > 1) parts.push_back(fmt::format("{} running", running_.size()));
  if (running_.size() == 1 && running_.begin()->second.attempts > 0)
    parts.push_back(count_of(running_.begin()->second.attempts, "attempt"));
  if (usage_.cost_usd > 0) parts.push_back(fmt::format("${:.2f}", *usage_.cost_usd));
  if (!usage_.cost_usd) parts.push_back(count_of(usage_.requests, "request"));
  if (done > 0 && done < to_do_)
    parts.push_back("about " + duration_text(elapsed / static_cast<double>(done) * static_cast<double>(to_do_ - done)) +
                    " left");
  return join(parts, ", ");
}

void ProgressDisplay::draw() {
  constexpr int kMaxNamed = 4;
  const std::scoped_lock guard(mutex_);
  Strings activities;
  for (const auto& [target, running] : running_ | std::views::take(kMaxNamed))
    activities.push_back(target.empty() ? running.activity : target + ": " + running.activity);
  // With wrapping off, the terminal cuts a line that is too long.
  write_error(fmt::format("{}\x1b[?7l{} {}\x1b[?7h", kEraseLine, style_("[" + figures() + "]", Color::dim),
                          style_(replace_all(join(activities, " · "), "\n", " "))));
}

}  // namespace regreen
