#include "strict_rules.h"

#include <set>
#include <stdexcept>

#include "base/json.h"
#include "base/regex.h"

namespace regreen {
namespace {

void require(bool condition, const std::string& objection) {
  if (!condition) throw std::invalid_argument(objection);
}

void require_only(const Json& object, const std::set<std::string>& known) {
  for (const auto& [key, value] : object.items()) require(known.contains(key), "unknown parameter " + key);
}

void require_text(const Json& text) { require(!trim(text.get<std::string>()).empty(), "blank text"); }

// Every call has a legal name, an id of its own and one result, which comes before anything else is said.
class Calls {
 public:
  void make(const std::string& id, const std::string& name, const Json& arguments) {
    require(!id.empty() && made_.insert(id).second, "a missing or repeated id");
    require(Regex(R"([\w-]{1,64})").matches(name), "an illegal name");
    require(arguments.is_object(), "arguments that are not an object");
    open_.insert(id);
  }
  void answer(const std::string& id) { require(open_.erase(id) == 1, "a result without a call"); }
  void require_answered() const { require(open_.empty(), "a call without a result"); }

 private:
  std::set<std::string> made_, open_;
};

void check_messages(const Received& request, const Json& body) {
  require(request.target == "/v1/messages", "no such path");
  require(request.headers.contains("anthropic-version"), "no version");
  require(request.headers.contains("x-api-key") != request.headers.contains("authorization"), "not one key");
  require_only(body, {"model", "max_tokens", "system", "messages", "tools", "stream", "cache_control"});
  require(body.at("max_tokens") >= 1 && body.at("max_tokens") <= 64'000, "max_tokens out of range");
  for (const Json& block : body.value("system", Json::array())) require_text(block.at("text"));
  for (const Json& tool : body.value("tools", Json::array())) require(tool.at("input_schema").is_object(), "no schema");
  Calls calls;
  bool users_turn = true;
  for (const Json& message : body.at("messages")) {
    require(message.at("role") == (users_turn ? "user" : "assistant"), "roles must alternate");
    require(!message.at("content").empty(), "an empty message");
    require(message.at("content").back().at("type") != "thinking", "a message that ends in thinking");
    for (const Json& block : message.at("content")) {
      const std::string type = block.at("type");
      if (type == "text") require_text(block.at("text"));
      if (type == "text" && users_turn) calls.require_answered();
      if (type == "thinking") require_text(block.at("signature"));
      if (type == "tool_use") calls.make(block.at("id"), block.at("name"), block.at("input"));
      if (type == "tool_result") calls.answer(block.at("tool_use_id"));
      if (block.value("is_error", false)) require_text(block.at("content"));
    }
    if (users_turn) calls.require_answered();
    users_turn = !users_turn;
  }
  require(!users_turn, "prefill is not supported");
}

void check_responses(const Received& request, const Json& body) {
  require(request.target == "/responses", "no such path");
  require_only(body, {"model", "instructions", "input", "tools", "max_output_tokens", "store", "include", "stream",
                      "prompt_cache_key"});
  require(body.value("max_output_tokens", 16) >= 16, "max_output_tokens below the minimum");
  for (const Json& tool : body.value("tools", Json::array())) {
    require(tool.contains("name") && tool.at("strict") == false, "a tool that is not flat, or is strict");
  }
  Calls calls;
  bool after_reasoning = false;
  for (const Json& item : body.at("input")) {
    const std::string type = item.value("type", "message");
    const bool from_user = item.value("role", "") == "user";
    require(!after_reasoning || !(from_user || type == "function_call_output"), "reasoning without its following item");
    after_reasoning = type == "reasoning";
    if (type == "reasoning") require(item.contains("encrypted_content") && item.contains("summary"), "item not found");
    if (type == "function_call") {
      calls.make(item.at("call_id"), item.at("name"), parse_json(item.at("arguments").get<std::string>()));
    }
    if (type == "function_call_output") calls.answer(item.at("call_id"));
    if (from_user) calls.require_answered();
  }
  calls.require_answered();
}

void check_chat(const std::string& provider, const Received& request, const Json& body) {
  require(request.target == (provider == "ollama" ? "/v1/chat/completions" : "/chat/completions"), "no such path");
  require_only(body, {"model", "messages", "tools", "max_tokens", "stream", "stream_options", "cache_control"});
  require(provider == "openrouter" || !body.contains("cache_control"), "unknown parameter cache_control");
  require(!body.contains("tools") || body.at("tools").at(0).at("function").contains("parameters"), "no schema");
  Calls calls;
  for (const Json& message : body.at("messages")) {
    if (message.at("role") == "tool") calls.answer(message.at("tool_call_id"));
    if (message.at("role") != "tool") calls.require_answered();
    if (!message.contains("tool_calls")) {
      require_text(message.at("content"));
      continue;
    }
    const Json& made = message.at("tool_calls");
    require(!made.empty(), "empty tool_calls");
    require(provider != "gemini" || made.front().contains("extra_content"), "a missing thought_signature");
    for (const Json& call : made) {
      const Json& function = call.at("function");
      require(call.at("type") == "function" && !call.contains("index"), "a fragment of a call");
      calls.make(call.at("id"), function.at("name"), parse_json(function.at("arguments").get<std::string>()));
    }
  }
  calls.require_answered();
  require(body.at("messages").back().at("role") != "assistant", "prefill");
}

}  // namespace

std::string objection_of(const std::string& provider, const Received& request) {
  try {
    const Json body = Json::parse(request.body);
    require(request.method == "POST" && request.headers.at("content-type") == "application/json", "not a JSON post");
    require(body.at("model").is_string() && body.at("stream") == true, "no model, or no stream");
    if (provider == "anthropic") {
      check_messages(request, body);
    } else if (provider == "openai") {
      check_responses(request, body);
    } else {
      check_chat(provider, request, body);
    }
    return "";
  } catch (const std::exception& objection) {
    return objection.what();
  }
}

}  // namespace regreen
