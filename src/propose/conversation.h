#pragma once

#include <functional>
#include <string>

#include "model/model.h"
#include "propose/draft.h"
#include "propose/proposer.h"
#include "propose/seen_lines.h"
#include "propose/tools.h"

namespace regreen {

enum class Protocol { tools, text };

// `max_attempts` is for each conversation, and `restarts` is how many new conversations may follow the first.
struct ConversationOptions {
  Protocol protocol = Protocol::tools;
  int max_attempts = 5;
  int restarts = 2;
};

// What a recipe tells a model.
struct PromptSpec {
  Draft draft;
  std::string instructions;  // the reply format is explained at %{protocol}, or else at the end

  // Builds the first message, in about `byte_budget` bytes, from the current `draft` and its `findings`.
  std::function<Result<std::string>(const Draft& draft, const Findings& findings, std::size_t byte_budget)>
      first_message;

  // Empty if the recipe does not offer that tool.
  DebugTest debug_test;

  // What {file} stands for in an agent's command, in place of the first target. Call it after first_message.
  std::function<std::string()> likeliest_file;

  // The asset that explains the text protocol to the model.
  static constexpr std::string_view kUsualTextProtocol = "prompts/text.md";
  std::string_view text_protocol = kUsualTextProtocol;
};

// Proposes a model's edits. The history is only appended to, and the conversation restarts when progress stops.
class Conversation final : public Proposer {
 public:
  Conversation(Model& model, PromptSpec prompt_spec, ConversationOptions options, Emit emit);

  std::string_view name() const override { return "model"; }
  Result<std::optional<ChangeSet>> next(const Attempt& best, const Attempt& last) override;
  bool uses_workspace() const override { return false; }
  Finding stop_reason() const override { return {gave_up_ ? "gave-up" : "model", stop_reason_}; }

 private:
  // The state of the current conversation.
  struct History {
    Request request;
    UserTurn unsent;  // the next message to the model
    SeenLines seen;
    Findings findings;  // the judge's findings on the current draft
    std::string report;
    std::size_t length = 0;  // in bytes
    int attempts = 0;
    int repeats = 0;     // consecutive attempts with the same findings
    int idle_turns = 0;  // consecutive replies that edited nothing
    int unusable_replies = 0;
    bool awaits_verdict = false;
  };

  Result<> start(const Attempt& best);
  Result<Reply> ask();
  void receive_verdict(const Verdict& verdict);
  void act_on(const Reply& reply);
  // Counts the reply as unusable, and makes `what` the next message to the model.
  void reject_reply(std::string_view what);
  std::optional<std::string> reason_to_restart() const;

  Model& model_;
  PromptSpec prompt_spec_;
  ConversationOptions options_;
  Emit emit_;
  Draft draft_;
  std::optional<History> history_;
  int conversations_ = 0;
  std::size_t byte_budget_;
  Strings failures_;  // a line for each attempt so far
  std::string stop_reason_;
  bool gave_up_ = false;
};

}  // namespace regreen
