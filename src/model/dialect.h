#pragma once

// Everything that differs between APIs: how a request is written, and how its reply is read.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/history.h"
#include "model/model.h"
#include "model/prices.h"
#include "model/wire_json.h"

namespace regreen {

// Gathers one reply from the events of its stream.
class ReplyReader {
 public:
  virtual ~ReplyReader() = default;

  // Returns whether more events are expected.
  virtual bool take(WireView event) = 0;

  // Returns nullopt unless the stream marked the reply as finished. The caller fills in the usage.
  virtual std::optional<Reply> reply(CallIds ids) const = 0;

  // The token counts reported so far.
  virtual ReportedUsage reported_usage() const = 0;
};

struct Dialect {
  WireJson (*write)(const Request& request, const std::string& model);
  std::unique_ptr<ReplyReader> (*new_reader)();
};

WireJson write_messages(const Request& request, const std::string& model);
std::unique_ptr<ReplyReader> new_messages_reader();

WireJson write_responses(const Request& request, const std::string& model);
std::unique_ptr<ReplyReader> new_responses_reader();

WireJson write_chat(const Request& request, const std::string& model);
std::unique_ptr<ReplyReader> new_chat_reader();

// OpenRouter's form of chat asks for caching, and reports what it charged.
WireJson write_openrouter(const Request& request, const std::string& model);
std::unique_ptr<ReplyReader> new_openrouter_reader();

constexpr std::int64_t kMaxOutputTokens = 64'000;

// The output token limit to send, clamped to the range that the services accept.
inline std::int64_t output_limit(const Request& request) {
  constexpr std::int64_t kMinOutputTokens = 16;
  return std::clamp(request.max_output_tokens.value_or(kMaxOutputTokens), kMinOutputTokens, kMaxOutputTokens);
}

}  // namespace regreen
