#include "propose/conversation.h"

#include <algorithm>

#include "base/assets.h"
#include "base/printable.h"
#include "base/regex.h"
#include "propose/prompt.h"
#include "propose/text_protocol.h"

namespace regreen {
namespace {

// Every hosted model accepts more, but replies get worse and more expensive well before the context is full.
constexpr std::size_t kFirstMessageBytes = 60'000;
constexpr std::size_t kMinFirstMessageBytes = 4'000;
constexpr std::size_t kMaxHistoryBytes = 300'000;

constexpr int kMaxIdleTurns = 12;
constexpr int kMaxUnusableReplies = 3;
constexpr int kMaxRepeats = 2;

// Ignores memory addresses and durations, which differ from run to run.
bool same_findings(const Findings& a, const Findings& b) {
  static const Regex noise(R"(0x[0-9a-f]+|[\d.]+ ?m?s\b)");
  const auto stable_text = [](const Finding& finding) {
    std::string text = finding.message + finding.detail;
    noise.replace_all(text, "");
    return text;
  };
  return std::ranges::equal(a, b, {}, stable_text, stable_text);
}

// A model can send a whole file only if `message` shows it whole.
std::string request_for_text(const Draft& draft, const std::string& message) {
  const Scope& scope = draft.scope();
  const std::string target = draft.first_target();
  if (target.empty() || !contains(message, printable(draft.peek(target).value_or(""))))
    return std::string(asset("prompts/text-edit.md"));
  const bool several = scope.targets.size() + scope.allowed.size() + scope.folders.size() > 1;
  return fill(asset(several ? "prompts/text-several.md" : "prompts/text-one.md"), {{"file", target}});
}

}  // namespace

Conversation::Conversation(Model& model, PromptSpec prompt_spec, ConversationOptions options, Emit emit)
    : model_(model),
      prompt_spec_(std::move(prompt_spec)),
      options_(options),
      emit_(std::move(emit)),
      draft_(prompt_spec_.draft),
      byte_budget_(kFirstMessageBytes) {}

Result<std::optional<ChangeSet>> Conversation::next(const Attempt& best, const Attempt& last) {
  if (history_ && history_->awaits_verdict) receive_verdict(last.verdict);
  while (stop_reason_.empty()) {
    if (const auto restart_reason = reason_to_restart()) {
      if (conversations_ > options_.restarts) {
        stop_reason_ = fmt::format("Stopped after {}: {}.", count_of(conversations_, "conversation"), *restart_reason);
        break;
      }
      if (history_) TRY(emit_(Notice{"starting a new conversation: " + *restart_reason}));
      TRY(start(best));
    }
    const Reply reply = TRY(ask());
    if (reply.ending == StopReason::overflow) {
      // A first message that does not fit costs nothing, so the message is shortened without using up a restart.
      const bool is_first_request = history_->request.turns.size() <= 2;
      if (is_first_request && byte_budget_ <= kMinFirstMessageBytes)
        return fail(ErrorKind::environment, "the task does not fit the model's context. {}", reply.text);
      byte_budget_ = std::max(kMinFirstMessageBytes, std::min(byte_budget_, history_->length) / 2);
      conversations_ -= is_first_request ? 1 : 0;
      history_->length = kMaxHistoryBytes;
      continue;
    }
    const int unusable = history_->unusable_replies;
    act_on(reply);
    const UserTurn& answer = history_->unsent;
    if (history_->unusable_replies > unusable)
      TRY(emit_(Unusable{answer.results.empty() ? answer.text : answer.results.front().text}));
    if (history_->awaits_verdict) return draft_.change();
  }
  return std::nullopt;
}

std::optional<std::string> Conversation::reason_to_restart() const {
  if (!history_) return "none has begun";
  if (history_->attempts >= options_.max_attempts) return count_of(history_->attempts, "attempt") + " did not pass";
  if (history_->length >= kMaxHistoryBytes) return "the conversation grew too long";
  if (history_->unusable_replies >= kMaxUnusableReplies) {
    const auto calls_a_tool = [](const auto& turn) {
      return std::holds_alternative<Reply>(turn) && !std::get<Reply>(turn).calls.empty();
    };
    // A local server silently drops the tools if the model's chat template does not support them.
    if (options_.protocol == Protocol::tools && std::ranges::none_of(history_->request.turns, calls_a_tool))
      return "the model called no tool. If it cannot, give --protocol text";
    return "the replies held no edit that could be made";
  }
  if (history_->idle_turns >= kMaxIdleTurns) return "the model kept reading without editing";
  if (history_->repeats >= kMaxRepeats && conversations_ <= options_.restarts)
    return "the same findings kept coming back";
  return std::nullopt;
}

Result<> Conversation::start(const Attempt& best) {
  constexpr std::size_t kMaxFailuresListed = 6;
  ++conversations_;
  draft_ = draft_.with(best.change);
  History& history = history_.emplace(History{.findings = best.verdict.feedback(), .report = best.verdict.report});

  const bool by_tools = options_.protocol == Protocol::tools;
  history.request.system =
      with_protocol(prompt_spec_.instructions, asset(by_tools ? "prompts/tools.md" : prompt_spec_.text_protocol));
  if (by_tools) history.request.tools = tools_for(draft_.scope(), prompt_spec_.debug_test != nullptr);

  history.unsent.text =
      TRY(prompt_spec_.first_message(draft_, history.findings, byte_budget_)) + report_section(history.report);
  if (!failures_.empty()) {
    const auto recalled = static_cast<std::ptrdiff_t>(std::min(failures_.size(), kMaxFailuresListed));
    history.unsent.text +=
        fill(asset("prompts/restart.md"), {{"failures", join({failures_.end() - recalled, failures_.end()}, "\n")}});
  }
  if (!by_tools && prompt_spec_.text_protocol == PromptSpec::kUsualTextProtocol)
    history.unsent.text += request_for_text(draft_, history.unsent.text);

  ConversationStarted started{history.request.system};
  for (const auto& tool : history.request.tools) started.tools.push_back(tool.name);
  return emit_(started);
}

Result<Reply> Conversation::ask() {
  UserTurn turn = std::exchange(history_->unsent, {});
  history_->seen.add(turn.text);
  for (const auto& result : turn.results) history_->seen.add(result.text);
  if (options_.protocol == Protocol::text && !history_->request.turns.empty()) {
    std::string observation = "Observation: ";
    for (const auto& result : turn.results) observation += result.text + "\n";
    turn = {.text = observation + turn.text};
  }
  Asked asked{.text = turn.text};
  for (const auto& result : turn.results) asked.results.push_back(result.text);
  history_->request.turns.emplace_back(std::move(turn));

  TRY(emit_(Progress{"asking the model"}));
  Result<Reply> reply = model_.ask(history_->request);
  if (!reply && reply.error().kind == ErrorKind::capped) return reply;
  TRY(emit_(asked));
  TRY(emit_(Answered{TRY(reply)}));
  history_->request.turns.emplace_back(*reply);
  history_->length += asked.text.size() + join(asked.results, "").size() + reply->text.size();
  for (const auto& call : reply->calls) history_->length += call.arguments.size();
  return reply;
}

void Conversation::act_on(const Reply& reply) {
  if (reply.ending == StopReason::cut_off) {
    return reject_reply(
        "Your reply was cut off, and nothing in it was done. Send less: change only the lines that need it.");
  }
  if (reply.ending == StopReason::refused)
    return reject_reply("Your reply was withheld. If you cannot do this task, give up.");
  const bool by_tools = options_.protocol == Protocol::tools;
  const auto calls = by_tools ? reply.calls : calls_in_text(reply.text, draft_);
  if (!calls) return reject_reply("Nothing was changed: " + calls.error().message + ".");
  if (calls->empty()) {
    return reject_reply(
        by_tools ? "Nothing was changed, so the findings still apply. Make the edit by calling a tool, or call give_up."
                 : "Nothing was changed, so the findings still apply. Send the whole file between a line __BEGIN__ and "
                   "a line __END__, or if it was shown in part, an Action.");
  }

  const ChangeSet before = draft_.change();
  Turn turn = use_tools(draft_, history_->seen, *calls, prompt_spec_.debug_test);
  const bool all_failed = std::ranges::all_of(turn.results, &ToolResult::failed);
  history_->unsent.results = std::move(turn.results);
  history_->unusable_replies = all_failed ? history_->unusable_replies + 1 : 0;
  history_->idle_turns = turn.edited ? 0 : history_->idle_turns + 1;
  if (turn.gave_up) {
    gave_up_ = true;
    stop_reason_ = "The model gave up: " + excerpt(*turn.gave_up, 1000);
  } else if (turn.edited) {
    history_->awaits_verdict = true;
    if (draft_.change() == before) history_->unsent.text = "That is what the file held already, so nothing changed. ";
  } else if (turn.asked_for_tests) {
    history_->unsent.text =
        findings_section(history_->findings, draft_.project(), byte_budget_ / 4) + report_section(history_->report);
  }
}

void Conversation::reject_reply(std::string_view what) {
  ++history_->unusable_replies;
  ++history_->idle_turns;
  history_->unsent.text = what;
}

void Conversation::receive_verdict(const Verdict& verdict) {
  const Findings findings = verdict.feedback();
  history_->awaits_verdict = false;
  ++history_->attempts;
  history_->repeats = history_->attempts > 1 && same_findings(findings, history_->findings) ? history_->repeats + 1 : 0;
  history_->findings = findings;
  history_->unsent.text += fmt::format("The change was checked, and {}. Your edits are still in place.\n\n{}",
                                       verdict.sound() ? "work remains" : "cannot be accepted",
                                       findings_section(findings, draft_.project(), byte_budget_ / 6));
  history_->unsent.text += report_section(verdict.report);
  if (!verdict.report.empty()) history_->report = verdict.report;
  const std::string line = findings.empty() ? "" : "- " + excerpt(findings.front().message, 300);
  if (!line.empty() && !has(failures_, line)) failures_.push_back(line);
}

}  // namespace regreen
