#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/result.h"
#include "journal/records.h"

namespace regreen {

struct ToolSpec {
  std::string name;
  std::string description;
  std::string schema;  // JSON Schema of the arguments
};

struct ToolResult {
  std::string call_id;
  std::string text;
  bool failed = false;
};

// A result for each call in the previous reply, and a text message. Either part may be empty.
struct UserTurn {
  std::vector<ToolResult> results;
  std::string text;
};

// Applies the cost cap to each attempt at a request, since a failed attempt may be billed too.
class Meter {
 public:
  virtual ~Meter() = default;

  // Call before an attempt. Returns the output token limit to send, at most `most_tokens`, or nullopt if no cap
  // applies.
  virtual Result<std::optional<std::int64_t>> reserve(std::int64_t most_tokens) = 0;

  // Call after the attempt. Pass nullopt if the service may bill for more than it reported.
  virtual void settle(const std::optional<Usage>& usage) = 0;
};

struct Request {
  std::string system;
  std::vector<ToolSpec> tools;
  std::vector<std::variant<UserTurn, Reply>> turns;  // alternating, starting and ending with the user
  std::optional<std::int64_t> max_output_tokens;     // can only lower the model's own limit
  Meter* meter = nullptr;
};

// In US dollars for a million tokens.
struct Price {
  double input = 0;
  double cache_write = 0;
  double cache_read = 0;
  double output = 0;
};

struct ModelError : Error {
  // Implicit, so that TRY can pass any Error on.
  ModelError(Error error, bool outage = false)  // NOLINT(google-explicit-constructor)
      : Error(std::move(error)), is_outage(outage) {}

  bool is_outage;  // other requests would fail too: a refused key, no credit, an unknown model or a dead service
};

using ReplyResult = tl::expected<Reply, ModelError>;

// Several threads may ask at once.
class Model {
 public:
  virtual ~Model() = default;

  // A reply that is cut off or refused, or a conversation that is too long, is a Reply with that StopReason. An error
  // means that asking again will not help: transient errors have already been retried. Only a complete reply has calls,
  // and each call has a unique id.
  virtual ReplyResult ask(const Request& request) = 0;

  // For a request with that many input tokens, since some models charge more for long inputs.
  virtual std::optional<Price> price(std::int64_t input_tokens) const = 0;

  // Whether requests may be billed to the user even though no price is known.
  virtual bool is_hosted() const { return false; }
};

}  // namespace regreen
