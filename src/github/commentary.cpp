#include "github/commentary.h"

#include <random>

#include "base/printable.h"
#include "base/regex.h"
#include "report/markdown.h"
#include "report/style.h"

namespace regreen::github {
namespace {

// Each new comment notifies people, and GitHub allows 500 writes an hour.
constexpr int kMostComments = 4;
constexpr Seconds kBetweenEdits{15};

// What a model says before its code.
std::string thought_in(const std::string& reply) {
  std::string thought = reply;
  Regex(R"((?sm)^\W*(Action:|__BEGIN__|```).*)").replace_first(thought, "");
  return std::string(trim(thought));
}

// Cutting Markdown could leave a fence open or lift text out of one, so what is too long is shown as plain text.
std::string within_limit(const std::string& markdown) {
  return markdown.size() <= kLongestMarkdown ? markdown : markdown_block(markdown, kLongestMarkdown / 4);
}

void log_if_failed(const Result<>& told) {
  if (!told) write_to(stderr, "regreen: " + printable(told.error().message) + "\n");
}

}  // namespace

void Commentary::add(const Entry& entry) {
  const std::string target = markdown_code(entry.target);
  if (const auto* answered = std::get_if<Answered>(&entry.event))
    reasoning_[entry.target] += thought_in(answered->reply.text) + "\n";
  if (const auto* baseline = std::get_if<BaselineTaken>(&entry.event);
      baseline != nullptr && !baseline->remaining.empty()) {
    const std::string figures = baseline->report.empty() ? "" : "\n" + markdown_block(baseline->report, 4000);
    tell(fmt::format("**Baseline** of {}{}\n\n{}{}", target, baseline->tests ? ": " + text_of(*baseline->tests) : "",
                     markdown_of(baseline->remaining), figures));
  }
  if (const auto* judged = std::get_if<Judged>(&entry.event)) {
    const std::string thought(trim(std::exchange(reasoning_[entry.target], "")));
    const char* verdict = !judged->objections.empty() ? "turned away"
                          : judged->remaining.empty() ? "passes"
                                                      : "sound, and work remains";
    tell(fmt::format("**Attempt {}** on {}, by {}: {}\n\n{}{}\n<details><summary>The diff</summary>\n\n{}</details>\n",
                     ++attempts_[entry.target], target, markdown_text(judged->by), verdict,
                     thought.empty() ? "" : "> " + markdown_text(thought) + "\n\n",
                     markdown_of(judged->objections.empty() ? judged->remaining : judged->objections),
                     markdown_block(judged->diff, 6000, "diff")));
  }
  if (rolling_id_ == 0 || since_flush_.elapsed() > kBetweenEdits) log_if_failed(flush());
}

void Commentary::tell(const std::string& markdown) {
  if (number_ != 0 && rolling_.empty() && posted_++ < kMostComments) {
    log_if_failed(post(within_limit(markdown)).map([](std::int64_t /*id*/) {}));
    return;
  }
  rolling_.push_back(within_limit(markdown));
  is_flushed_ = false;
  for (; join(rolling_, "\n---\n").size() > kLongestMarkdown; has_dropped_ = true) rolling_.erase(rolling_.begin());
}

Result<> Commentary::flush() {
  if (number_ == 0 || std::exchange(is_flushed_, true)) return {};
  since_flush_ = {};
  const std::string text =
      (has_dropped_ ? "Earlier steps are in the job's log.\n\n---\n" : "") + join(rolling_, "\n---\n");
  if (rolling_id_ == 0) return post(text).map([&](std::int64_t id) { rolling_id_ = id; });
  TRY(api_.call("PATCH", fmt::format("/issues/comments/{}", rolling_id_),
                {{"body", fmt::format("{} -->\n{}", kMarker, text)}}));
  return {};
}

Result<std::int64_t> Commentary::post(const std::string& markdown) const {
  std::random_device random;
  const std::string marker = fmt::format("{} {:08x}{:08x} -->", kMarker, random(), random());
  const std::string path = fmt::format("/issues/{}/comments", number_);
  const auto find = [&]() -> Result<std::optional<Json>> {
    for (const auto& comment : TRY(api_.list(path))) {
      if (text_at(comment, "/body").starts_with(marker)) return std::optional<Json>(std::in_place, comment);
    }
    return std::nullopt;
  };
  const Response response = TRY(api_.create(path, {{"body", marker + "\n" + markdown}}, find));
  if (response.ok()) return number_at(response.body, "/id");
  return refusal("a comment", response);
}

Result<> Commentary::conclude(const std::string& markdown) {
  if (number_ == 0) return {};
  log_if_failed(flush());
  TRY(post(within_limit(markdown)));
  return {};
}

}  // namespace regreen::github
