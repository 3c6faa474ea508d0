#include "service.h"

#include <cstdlib>

#include "strict_rules.h"

namespace regreen {

void clear_provider_variables() {
  for (const auto& name : key_variables()) unsetenv(name.c_str());
  for (const char* name : {"ANTHROPIC_BASE_URL", "ANTHROPIC_VERSION", "OPENAI_BASE_URL", "OPENAI_ORG_ID",
                           "OPENAI_PROJECT_ID", "OPENROUTER_BASE_URL", "OLLAMA_HOST", "ANTHROPIC_WORKSPACE_ID"}) {
    unsetenv(name);
  }
}

Service::Service(const std::string& model)
    : provider_(split(model, '/').front()), server_([this](const Received& received) { return answer_to(received); }) {
  clear_provider_variables();
  for (const auto& name : key_variables()) {
    if (lowercase(name) == (provider_ == "compat" ? "regreen" : provider_) + "_api_key") setenv(name.c_str(), kKey, 1);
  }
  options = {.name = model,
             .base_url = server_.url(),
             .first_retry_wait = Seconds(0),
             .on_notice = [this](const std::string& line) { notices.push_back(line); }};
  request = {.system = "Be brief.",
             .tools = {{"edit", "Edits a file.", R"({"type":"object","properties":{"old":{},"new":{}}})"}},
             .turns = {UserTurn{.text = "Fix it."}}};
}

void Service::will_stream(const std::vector<Json>& events) {
  const bool is_chat = provider_ != "anthropic" && provider_ != "openai";
  will_send({event_stream(events) + (is_chat ? "data: [DONE]\n\n" : "")});
}

Result<Reply> Service::ask() {
  const ReplyResult result = TRY(open_model(options))->ask(request);
  met_outage_ = !result && result.error().is_outage;
  Reply reply = TRY(Result<Reply>(result));
  UserTurn answer{.text = "Go on."};
  for (const auto& call : reply.calls) answer.results.push_back({call.id, "", true});
  request.turns.insert(request.turns.end(), {reply, answer});
  return reply;
}

Answer Service::answer_to(const Received& received) {
  const std::string objection = objection_of(provider_, received);
  if (!objection.empty()) return {to_text({{"error", {{"message", objection}}}}), 400};
  return script_.at(std::min(answered_++, script_.size() - 1));
}

}  // namespace regreen
