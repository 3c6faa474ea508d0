#include "frontends/github/progress_comments.h"

#include <random>

#include "base/printable.h"
#include "base/regex.h"
#include "report/markdown.h"
#include "report/style.h"

namespace regreen::github {
namespace {

// Each new comment notifies people, and GitHub allows 500 writes an hour.
constexpr int kMaxComments = 4;
constexpr Seconds kBetweenEdits{15};

// What a model says before its code.
std::string reasoning_in(const std::string& reply) {
  std::string reasoning = reply;
  Regex(R"((?sm)^\W*(Action:|__BEGIN__|```).*)").replace_first(reasoning, "");
  return std::string(trim(reasoning));
}

// Cutting Markdown could leave a fence open or lift text out of one, so what is too long is shown as plain text.
std::string within_limit(const std::string& markdown) {
  return markdown.size() <= kLongestMarkdown ? markdown : markdown_block(markdown, kLongestMarkdown / 4);
}

void log_if_failed(const Result<>& result) {
  if (!result) write_to(stderr, "regreen: " + printable(result.error().message) + "\n");
}

}  // namespace

void ProgressComments::add(const Entry& entry) {
  const std::string target = markdown_code(entry.target);
  if (const auto* answered = std::get_if<Answered>(&entry.event))
    reasoning_[entry.target] += reasoning_in(answered->reply.text) + "\n";
  if (const auto* baseline = std::get_if<BaselineTaken>(&entry.event);
      baseline != nullptr && !baseline->remaining.empty()) {
    const std::string figures = baseline->report.empty() ? "" : "\n" + markdown_block(baseline->report, 4000);
    add_step(fmt::format("**Baseline** of {}{}\n\n{}{}", target,
                         baseline->tests ? ": " + markdown_text(tests_text(*baseline->tests, baseline->remaining)) : "",
                         markdown_of(baseline->remaining), figures));
  }
  if (const auto* judged = std::get_if<Judged>(&entry.event)) {
    const std::string reasoning(trim(std::exchange(reasoning_[entry.target], "")));
    const char* verdict = !judged->objections.empty() ? "rejected"
                          : judged->remaining.empty() ? "passes"
                                                      : "valid, and work remains";
    add_step(
        fmt::format("**Attempt {}** on {}, by {}: {}\n\n{}{}\n<details><summary>The diff</summary>\n\n{}</details>\n",
                    ++attempts_[entry.target], target, markdown_text(judged->by), verdict,
                    reasoning.empty() ? "" : "> " + markdown_text(reasoning) + "\n\n",
                    markdown_of(judged->objections.empty() ? judged->remaining : judged->objections),
                    markdown_block(judged->diff, 6000, "diff")));
  }
  if (rolling_id_ == 0 || since_flush_.elapsed() > kBetweenEdits) log_if_failed(flush());
}

void ProgressComments::add_step(const std::string& markdown) {
  if (number_ != 0 && rolling_.empty() && posted_++ < kMaxComments) {
    log_if_failed(post(within_limit(markdown)).map([](std::int64_t /*id*/) {}));
    return;
  }
  rolling_.push_back(within_limit(markdown));
  is_flushed_ = false;
  for (; join(rolling_, "\n---\n").size() > kLongestMarkdown; has_dropped_ = true) rolling_.erase(rolling_.begin());
}

Result<> ProgressComments::flush() {
  if (number_ == 0 || std::exchange(is_flushed_, true)) return {};
  since_flush_ = {};
  const std::string text =
      (has_dropped_ ? "Earlier steps are in the job's log.\n\n---\n" : "") + join(rolling_, "\n---\n");
  if (rolling_id_ == 0) return post(text).map([&](std::int64_t id) { rolling_id_ = id; });
  TRY(api_.call("PATCH", fmt::format("/issues/comments/{}", rolling_id_),
                {{"body", fmt::format("{} -->\n{}", kMarker, text)}}));
  return {};
}

Result<std::int64_t> ProgressComments::post(const std::string& markdown) const {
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

Result<> ProgressComments::conclude(const std::string& markdown) {
  if (number_ == 0) return {};
  log_if_failed(flush());
  TRY(post(within_limit(markdown)));
  return {};
}

}  // namespace regreen::github
