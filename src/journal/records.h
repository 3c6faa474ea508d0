#pragma once

// The values that are stored after a run. Their field names are part of the journal's format and of --json.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace regreen {

struct Tally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;

  bool operator==(const Tally&) const = default;
};

struct Usage {
  int requests = 0;
  std::int64_t input_tokens = 0;   // the total, including cache reads and cache writes
  std::int64_t cached_tokens = 0;  // the part of input_tokens that was read from a cache
  std::int64_t output_tokens = 0;
  std::optional<double> cost_usd = 0;  // nullopt if a price is unknown

  Usage& operator+=(const Usage& other) {
    requests += other.requests;
    input_tokens += other.input_tokens;
    cached_tokens += other.cached_tokens;
    output_tokens += other.output_tokens;
    cost_usd = cost_usd && other.cost_usd ? std::optional(*cost_usd + *other.cost_usd) : std::nullopt;
    return *this;
  }
};

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;  // JSON as the model wrote it, which may not parse
};

// Why a reply ended. Only a complete reply may be acted on.
enum class StopReason {
  complete,
  cut_off,   // the limit on output was reached
  refused,   // by the model or by a filter
  overflow,  // the conversation does not fit the model's context
};

struct Reply {
  std::string text;
  std::vector<ToolCall> calls;
  StopReason ending = StopReason::complete;
  Usage usage;
  std::string native;  // this turn in the provider's format, to be sent back unchanged
};

// A problem that the judge found in a change.
struct Finding {
  std::string check;
  std::string message;  // why, and what to do
  std::string path;     // empty if the problem is not in a single file
  int line = 0;
  std::string detail;  // what a test or a command printed
  std::string cause;   // for work that is left: the kind of reason, which many findings share

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

// A recipe's metrics, by name.
using Figures = std::map<std::string, int>;

struct FileChange {
  std::optional<std::string> before;  // nullopt if the file did not exist
  std::optional<std::string> after;   // nullopt if the file is removed

  bool operator==(const FileChange&) const = default;
};

// Keyed by path from the project's root.
using ChangeSet = std::map<std::string, FileChange>;

enum class Status { accepted, unchanged, partial, rejected, conflict, pending, paused, review, error };

}  // namespace regreen
