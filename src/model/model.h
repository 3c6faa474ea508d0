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

// One result for each call of the reply before it, and words of its own. Either part may be empty.
struct UserTurn {
  std::vector<ToolResult> results;
  std::string text;
};

// Applies a cap on cost to each try at a request, since a try that fails may be billed too.
class Meter {
 public:
  virtual ~Meter() = default;

  // Before a try. Gives the limit on output that must be sent, at most `most_tokens`, or nothing if no cap applies.
  virtual Result<std::optional<std::int64_t>> reserve(std::int64_t most_tokens) = 0;

  // After the try, with nothing if the service may bill for more than it reported.
  virtual void settle(const std::optional<Usage>& usage) = 0;
};

struct Request {
  std::string system;
  std::vector<ToolSpec> tools;
  std::vector<std::variant<UserTurn, Reply>> turns;  // by turns, starting and ending with the user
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

  // A reply that is cut off or refused, or a conversation that is too long, is a Reply with that Ending. An error
  // means that asking again will not help: passing faults have been retried already. Only a complete reply
  // has calls, and each has an id of its own.
  virtual ReplyResult ask(const Request& request) = 0;

  // For a request with that many input tokens, since some prices rise with them.
  virtual std::optional<Price> price(std::int64_t input_tokens) const = 0;

  // Whether requests may be billed to the user even though no price is known.
  virtual bool is_hosted() const { return false; }
};

}  // namespace regreen
