#include "streams.h"

#include "base/text.h"

namespace regreen {
namespace {

Strings pieces_of(const std::string& text) {
  Strings pieces;
  for (std::size_t at = 0; at < text.size(); at += 5) pieces.push_back(text.substr(at, 5));
  return pieces;
}

std::vector<Json> messages_events(const Said& said) {
  std::vector<Json> events = {R"({"type": "message_start", "message": {"content": [], "usage": {"input_tokens": 300,
      "cache_read_input_tokens": 600, "cache_creation_input_tokens": 100, "output_tokens": 1}}})"_json,
                              R"({"type": "ping"})"_json};
  int index = 0;
  const auto add_block = [&](const Json& block, const char* type, const char* key, const std::string& whole) {
    events.push_back({{"type", "content_block_start"}, {"index", index}, {"content_block", block}});
    for (const auto& piece : pieces_of(whole)) {
      events.push_back({{"type", "content_block_delta"}, {"index", index}, {"delta", {{"type", type}, {key, piece}}}});
    }
    events.push_back({{"type", "content_block_stop"}, {"index", index++}});
  };
  add_block({{"type", "thinking"}, {"thinking", ""}}, "signature_delta", "signature", "SIGNATURE");
  add_block({{"type", "text"}, {"text", ""}}, "text_delta", "text", said.text);
  for (const auto& [id, name, arguments] : said.calls) {
    add_block({{"type", "tool_use"}, {"id", id}, {"name", name}, {"input", Json::object()}}, "input_json_delta",
              "partial_json", arguments);
  }
  const Strings reasons = {said.calls.empty() ? "end_turn" : "tool_use", "max_tokens", "refusal",
                           "model_context_window_exceeded"};
  events.push_back({{"type", "message_delta"},
                    {"delta", {{"stop_reason", reasons.at(static_cast<int>(said.ending))}}},
                    {"usage", {{"input_tokens", nullptr}, {"output_tokens", 50}}}});
  events.push_back({{"type", "message_stop"}});
  return events;
}

std::vector<Json> responses_events(const Said& said) {
  std::vector<Json> events = {R"({"type": "response.created", "response": {"error": null}})"_json,
                              R"({"type": "response.output_item.added",
                                  "item": {"type": "reasoning", "encrypted_content": "SIG"}})"_json};
  const auto add_item = [&](const Json& item) {
    events.push_back({{"type", "response.output_item.done"}, {"item", item}});
  };
  add_item(R"({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "SIGNATURE"})"_json);
  if (!said.text.empty()) {
    const Json part = {{"type", "output_text"}, {"text", said.text}};
    add_item({{"type", "message"}, {"role", "assistant"}, {"phase", "commentary"}, {"content", Json::array({part})}});
  }
  for (const auto& [id, name, arguments] : said.calls) {
    add_item({{"type", "function_call"}, {"id", "fc_1"}, {"call_id", id}, {"name", name}, {"arguments", arguments}});
  }
  Json response = R"({"error": null, "usage": {"input_tokens": 1000, "output_tokens": 50,
      "input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100}}})"_json;
  const std::string status = said.ending == StopReason::complete ? "completed" : "incomplete";
  if (said.ending == StopReason::cut_off) response["incomplete_details"]["reason"] = "max_output_tokens";
  if (said.ending == StopReason::refused) response["incomplete_details"]["reason"] = "content_filter";
  response["status"] = status;
  events.push_back({{"type", "response." + status}, {"response", response}});
  return events;
}

std::vector<Json> chat_events(const std::string& provider, const Said& said) {
  std::vector<Json> events;
  const auto add = [&](const Json& delta, const Json& finish = nullptr) {
    events.push_back({{"choices", Json::array({{{"delta", delta}, {"finish_reason", finish}}})}});
  };
  const auto add_in = [&](const char* list, const Json& item) { add({{list, Json::array({item})}}); };
  add({{"role", "assistant"}, {"content", nullptr}});
  if (provider == "openrouter") {
    for (const char* piece : {"Let me ", "think."}) {
      add_in("reasoning_details", {{"type", "reasoning.text"}, {"index", 0}, {"text", piece}});
    }
    add_in("reasoning_details", {{"type", "reasoning.text"}, {"index", 0}, {"signature", "SIGNATURE"}});
  } else if (provider != "gemini") {
    for (const char* piece : {"SIGN", "ATURE"})
      add({{provider == "ollama" ? "reasoning" : "reasoning_content", piece}});
  }
  for (const auto& piece : pieces_of(said.text)) add({{"content", piece}});
  for (int index = 0; const auto& [id, name, arguments] : said.calls) {
    Json call = {{"id", id}, {"type", "function"}, {"function", {{"name", name}, {"arguments", ""}}}};
    if (provider == "gemini") {
      call["function"]["arguments"] = arguments;
      if (index == 0) call["extra_content"]["google"]["thought_signature"] = "SIGNATURE";
      add_in("tool_calls", call);
    } else {
      call["index"] = index;
      add_in("tool_calls", call);
      for (const auto& piece : pieces_of(arguments)) {
        add_in("tool_calls", {{"index", index}, {"function", {{"arguments", piece}}}});
      }
    }
    ++index;
  }
  const Strings reasons = {said.calls.empty() || provider == "gemini" ? "stop" : "tool_calls", "length",
                           "content_filter"};
  add(Json::object(), reasons.at(static_cast<int>(said.ending)));
  events.push_back(R"({"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050,
      "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100}}})"_json);
  if (provider == "gemini") events.back()["usage"]["completion_tokens"] = 20;
  return events;
}

}  // namespace

std::vector<Json> events_of(const std::string& provider, const Said& said) {
  if (provider == "anthropic") return messages_events(said);
  return provider == "openai" ? responses_events(said) : chat_events(provider, said);
}

std::string event_stream(const std::vector<Json>& events) {
  std::string stream = ": keep-alive\n\n";
  for (const Json& event : events) stream += "event: named\r\ndata: " + to_text(event) + "\r\n\r\n";
  return stream;
}

}  // namespace regreen
