#include "report/summary.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/printable.h"
#include "base/regex.h"
#include "journal/encoding.h"

namespace regreen {
namespace {

constexpr std::string_view kTestsCheck = "tests";
constexpr std::string_view kTogetherCheck = "together";

// The check ids under which a model or an agent says that it has stopped.
const Strings kProposerChecks = {"model", "agent"};

// Events list questions together with the work that is left, which in a whole diff only these checks report.
const Strings kChecksWithWorkLeft = {"tests", "check"};

// A message without the names and numbers that differ from file to file.
std::string pattern_of(std::string message) {
  static const Regex particular(R"(`[^`]*`|(^|\s)'[^\n]*'|"[^"]*"|\S*[/_:.]\w\S*|\d+)");
  particular.replace_all(message, " ");
  return message;
}

// The first error message in a test's or command's output. It groups failures better than the test's name does.
std::string error_in(const std::string& detail) {
  std::string error;
  return Regex(R"((\b\w*(?:Error|Exception)\b[^\n]*|\berror\b[^\n]*))").search(detail, &error) ? error : "";
}

class Grouping {
 public:
  void add(const std::string& check, const std::string& key, const std::string& message, const std::string& target) {
    const auto [place, is_new] = places_.emplace(check + pattern_of(key), groups_.size());
    if (is_new) groups_.push_back({check, excerpt(trim(message), 300)});
    Strings& targets = groups_[place->second].targets;
    if (targets.empty() || targets.back() != target) targets.push_back(target);
  }

  std::vector<Cause> most_common_first() {
    std::ranges::stable_sort(groups_, std::greater(), [](const Cause& cause) { return cause.targets.size(); });
    return groups_;
  }

 private:
  std::vector<Cause> groups_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace

void Summary::add(const Entry& entry) {
  Task unlisted;
  const auto place = places.find(entry.target);
  Task& task = place != places.end() ? tasks[place->second] : unlisted;
  const auto spend = [&](const Usage& spent) {
    usage += spent;
    task.usage += spent;
  };
  std::visit(
      Overloaded{
          [&](const RunStarted& started) {
            recipe = started.recipe;
            model = started.model;
            can_resume = started.arguments.empty() || started.arguments.front() != "verify";
            is_whole_diff = judges_whole_diff(started);
            is_brief = started.is_brief;
            if (skipped.empty()) skipped = started.skipped;
            for (const auto& target : started.targets) {
              if (places.emplace(target, tasks.size()).second) tasks.push_back({target});
            }
          },
          [&](const BaselineTaken& baseline) {
            task.attempts.clear();
            task.failing_before = baseline.remaining;
          },
          [&](const Answered& answered) { spend(answered.reply.usage); },
          [&](const Judged& judged) {
            task.unsettled = judged.remaining;
            task.attempts.push_back(judged.by + ": " +
                                    excerpt(verdict_line(judged.objections, judged.remaining, judged.tests), 300));
          },
          [&](const TaskEnded& ended) {
            task.result = ended;
            spend(ended.spent_elsewhere);
          },
          [](const auto& /*other*/) {},
      },
      entry.event);
}

std::map<Status, int> Summary::statuses() const {
  std::map<Status, int> counts;
  for (const auto& task : tasks) ++counts[task.result.status];
  return counts;
}

int Summary::exit_status() const {
  const auto counts = statuses();
  if (counts.contains(Status::error)) return 3;
  if (counts.contains(Status::paused)) return 4;
  const auto has_failed = [](const auto& count) {
    return needs_attention(count.first) && count.first != Status::review;
  };
  if (std::ranges::any_of(counts, has_failed)) return 1;
  return counts.contains(Status::review) ? 4 : 0;
}

bool judges_whole_diff(const RunStarted& started) {
  const Strings& words = started.arguments;
  return !words.empty() && words.front() == "verify" && (words.size() == 1 || words[1].starts_with("--"));
}

bool is_question(const Summary::Task& task, const Finding& reason) {
  if (task.result.status == Status::review) return true;
  return std::ranges::count(task.unsettled, reason) > 0 && !has(kChecksWithWorkLeft, reason.check);
}

bool needs_attention(Status status) { return status != Status::accepted && status != Status::unchanged; }

const Finding* main_reason(const TaskEnded& result) {
  // That the attempts ran out says less than why they were rejected.
  const auto is_specific = [&](const Finding& reason) {
    return reason.check != kTogetherCheck && (result.attempts == 0 || !has(kProposerChecks, reason.check));
  };
  const auto found = std::ranges::find_if(result.reasons, is_specific);
  return found != result.reasons.end() ? &*found : result.reasons.empty() ? nullptr : &result.reasons.front();
}

std::string brief_text(const Finding& finding) {
  static const Regex later_sentences(R"((?s)(\.\s+[A-Z].*|\n.*|[.:]\s*$))");
  // Any other first word may be a name, which keeps its case.
  static const Regex starts_with_article(R"(^(An?|The|This|These|There|No) )");
  std::string text = finding.message;
  later_sentences.replace_first(text, "");
  if (starts_with_article.search(text)) text.replace(0, 1, lowercase(text.substr(0, 1)));
  text = excerpt(text, 200);
  if (finding.path.empty() || (finding.line == 0 && contains(text, finding.path))) return text;
  return fmt::format("{} ({}{})", text, finding.path, finding.line > 0 ? fmt::format(":{}", finding.line) : "");
}

std::vector<Cause> causes_in(const Summary& summary) {
  Grouping causes;
  for (const auto& task : summary.tasks) {
    if (!needs_attention(task.result.status)) continue;
    const Finding* found = main_reason(task.result);
    const Finding reason = found != nullptr ? *found : Finding{"pending", "The run stopped before this task."};
    const std::string first_line = reason.message.substr(0, reason.message.find('\n'));
    const std::string error = error_in(reason.detail);
    causes.add(reason.check, error.empty() ? first_line : error, fmt::format("{} {}", first_line, error), task.target);
  }
  return causes.most_common_first();
}

std::vector<Cause> caveats_in(const Summary& summary) {
  Grouping caveats;
  for (const auto& task : summary.tasks) {
    // What follows a colon is the detail of one file.
    for (const auto& caveat : task.result.caveats)
      caveats.add("", caveat.substr(0, caveat.find(": ")), caveat, task.target);
  }
  return caveats.most_common_first();
}

std::optional<CaseTotals> case_totals_in(const Summary& summary) {
  CaseTotals totals;
  bool counts_cases = false;
  for (const auto& task : summary.tasks) {
    const TaskEnded& result = task.result;
    if (!result.figures.contains("cases_left") || !result.figures.contains("cases_migrated")) {
      totals.files_not_counted += result.status == Status::error || result.status == Status::pending ? 1 : 0;
      continue;
    }
    counts_cases = true;
    // The figures describe the change, which may have been refused after it was judged.
    const bool is_kept = result.landed || result.status == Status::accepted || result.status == Status::partial;
    (is_kept ? totals.migrated : totals.left) += result.figures.at("cases_migrated");
    totals.left += result.figures.at("cases_left");
    for (const auto& reason : result.reasons) {
      if (reason.cause.empty()) continue;
      auto group = std::ranges::find(totals.causes, reason.cause, &CaseTotals::Cause::cause);
      if (group == totals.causes.end()) group = totals.causes.insert(group, {reason.cause});
      ++group->cases;
      if (!has(group->targets, task.target)) group->targets.push_back(task.target);
    }
  }
  std::ranges::stable_sort(totals.causes, std::greater(), [](const CaseTotals::Cause& group) {
    return std::pair(group.cause.starts_with("waits for"), group.cases);
  });
  return counts_cases ? std::optional(totals) : std::nullopt;
}

int TimeSaved::runs_to_break_even() const { return static_cast<int>(std::ceil(cost_seconds / seconds)); }

std::optional<TimeSaved> time_saved_in(const Summary& summary) {
  TimeSaved saved;
  for (const auto& task : summary.tasks) {
    const Figures& figures = task.result.figures;
    saved.cost_seconds += task.result.seconds;
    saved.is_upper_bound |= task.result.status == Status::accepted && !task.result.landed;
    if (task.result.status == Status::accepted && figures.contains("milliseconds_before") &&
        figures.contains("milliseconds_after"))
      saved.seconds += (figures.at("milliseconds_before") - figures.at("milliseconds_after")) / 1000.0;
  }
  return saved.seconds > 0 ? std::optional(saved) : std::nullopt;
}

std::string text_of(const TimeSaved& saved) {
  return fmt::format(
      "This saves {} {:.2f} s in each run of these tests. The tasks took {:.0f} s, which is the saving of {}.",
      saved.is_upper_bound ? "at most" : "about", saved.seconds, saved.cost_seconds,
      count_of(saved.runs_to_break_even(), "run"));
}

std::string text_of(const CaseTotals& totals) {
  std::string text = fmt::format("{}: {} migrated, {} left", count_of(totals.migrated + totals.left, "case"),
                                 totals.migrated, totals.left);
  if (totals.files_not_counted > 0)
    text += fmt::format(" ({} not counted)", count_of(totals.files_not_counted, "file"));
  return text;
}

std::string text_of(const Tally& tally) {
  std::string text = fmt::format("{} passed", tally.passed);
  if (tally.failed > 0) text += fmt::format(", {} failed", tally.failed);
  if (tally.skipped > 0) text += fmt::format(", {} skipped", tally.skipped);
  return text;
}

std::string tests_text(const Tally& tally, const Findings& findings) {
  // Each failed test has one finding. Failures of the run as a whole are listed before those.
  if (std::ranges::count(findings, kTestsCheck, &Finding::check) <= tally.failed) return text_of(tally);
  const std::string& path = std::ranges::find(findings, kTestsCheck, &Finding::check)->path;
  return text_of(tally) + (path.empty() ? ", and an error outside any test" : ", and an error in " + path);
}

std::string tests_before_and_after(const Summary::Task& task) {
  const TaskEnded& result = task.result;
  if (!result.before || !result.after || result.diff.empty()) return "";
  return fmt::format("{} (before: {})", text_of(*result.after), tests_text(*result.before, task.failing_before));
}

std::string text_of(const Usage& usage) {
  const std::string cached = usage.cached_tokens > 0 ? fmt::format(" ({} cached)", usage.cached_tokens) : "";
  const std::string cost = usage.cost_usd ? fmt::format("${:.4f}", *usage.cost_usd) : "cost unknown";
  if (usage.input_tokens + usage.output_tokens == 0) return count_of(usage.requests, "request");
  return fmt::format("{}, {} tokens in{}, {} out, {}", count_of(usage.requests, "request"), usage.input_tokens, cached,
                     usage.output_tokens, cost);
}

std::string text_of(const std::map<Status, int>& statuses) {
  Strings counts;
  for (const auto& [status, count] : statuses) counts.push_back(fmt::format("{} {}", count, name_of(status)));
  return join(counts, ", ");
}

std::string verdict_line(const Findings& objections, const Findings& remaining, const std::optional<Tally>& tests) {
  if (!objections.empty()) return "rejected: " + objections.front().message;
  const bool has_test_failures = std::ranges::count(remaining, kTestsCheck, &Finding::check) > 0;
  if (tests && (remaining.empty() || tests->failed > 0 || has_test_failures)) return tests_text(*tests, remaining);
  if (tests && remaining.size() > 1) return fmt::format("{}, with {} things to do", text_of(*tests), remaining.size());
  return remaining.empty() ? "the checks pass" : remaining.front().message;
}

}  // namespace regreen
