#include "propose/agent.h"

#include "base/assets.h"
#include "base/shell.h"
#include "propose/external_edit.h"
#include "propose/prompt.h"

namespace regreen {
namespace {

// The prompt is small, since an agent can read the files itself.
constexpr std::size_t kAgentPromptBytes = 24'000;
constexpr TimeLimits kLimits{Seconds(1800)};

}  // namespace

Agent::Agent(std::string command, Workspace& workspace, PromptSpec prompt_spec, int max_attempts,
             std::function<Result<>()> reserve_request, Emit emit)
    : command_(std::move(command)),
      workspace_(workspace),
      prompt_spec_(std::move(prompt_spec)),
      max_attempts_(max_attempts),
      reserve_request_(std::move(reserve_request)),
      emit_(std::move(emit)) {}

Result<std::optional<ChangeSet>> Agent::next(const Attempt& best, const Attempt& last) {
  if (attempts_ == max_attempts_) {
    stop_reason_ = fmt::format("Stopped: {} of the agent did not pass.", count_of(attempts_, "run"));
    return std::nullopt;
  }
  const Attempt& from = attempts_++ == 0 ? best : last;
  const Draft draft = prompt_spec_.draft.with(from.change);
  const std::string prompt = TRY(prompt_for(draft, from.verdict));
  TRY(reserve_request_());
  TRY(emit_(Asked{.text = prompt}));
  TRY(emit_(Progress{"running the agent"}));
  const std::string main_file = prompt_spec_.likeliest_file ? prompt_spec_.likeliest_file() : draft.first_target();
  const std::string file = main_file.empty() ? "" : shell_path(main_file);
  const ExternalEdit edit =
      TRY(edit_by_command(workspace_, draft, replace_all(command_, "{file}", file), prompt, kLimits));
  TRY(emit_(Answered{{.text = excerpt(edit.exit.output, 20'000), .usage = {.requests = 1, .cost_usd = std::nullopt}}}));

  discarded_ = edit.discarded;
  if (edit.change != from.change || !discarded_.empty()) return edit.change;
  if (!edit.exit.ok()) {
    return fail(ErrorKind::environment, "the agent {}, so its edits were discarded:\n{}",
                edit.exit.timed_out ? "ran out of time" : fmt::format("exited with {}", edit.exit.status),
                excerpt(edit.exit.output, 1500));
  }
  gave_up_ = true;
  stop_reason_ = "The agent changed nothing. It said: " + excerpt(trim(edit.exit.output), 600);
  return std::nullopt;
}

Result<std::string> Agent::prompt_for(const Draft& draft, const Verdict& verdict) const {
  std::string prompt = with_protocol(prompt_spec_.instructions, asset("prompts/agent.md")) + "\n" +
                       TRY(prompt_spec_.first_message(draft, verdict.feedback(), kAgentPromptBytes)) +
                       report_section(verdict.report);
  if (attempts_ > 1)
    prompt += "\nThe files hold your last attempt, and the findings above are the results of checking it.\n";
  if (!discarded_.empty())
    prompt += fmt::format("Your edits to {} were discarded: those files may not change.\n", join(discarded_, ", "));
  return prompt;
}

}  // namespace regreen
