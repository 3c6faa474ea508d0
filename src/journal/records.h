#pragma once

// The values that outlive a run. Their names are the journal's format and that of --json.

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
  std::int64_t input_tokens = 0;   // all of them, whether read from a cache, written to one or neither
  std::int64_t cached_tokens = 0;  // the part of input_tokens that was read from a cache
  std::int64_t output_tokens = 0;
  std::optional<double> cost_usd = 0;  // nothing where a price is unknown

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

// Why a reply ended. Only a complete one may be acted on.
enum class Ending {
  complete,
  cut_off,   // the limit on output was reached
  refused,   // by the model or by a filter
  overflow,  // the conversation does not fit the model's context
};

struct Reply {
  std::string text;
  std::vector<ToolCall> calls;
  Ending ending = Ending::complete;
  Usage usage;
  std::string native;  // the provider's own form of this turn, which it needs back unchanged
};

// Something that the judge holds against a change.
struct Finding {
  std::string check;
  std::string message;  // why, and what to do
  std::string path;     // empty where no one file is at fault
  int line = 0;
  std::string detail;  // what a test or a command printed

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

// What a recipe counts, by name.
using Figures = std::map<std::string, int>;

struct FileChange {
  std::optional<std::string> before;  // nothing where the file did not exist
  std::optional<std::string> after;   // nothing where it is removed

  bool operator==(const FileChange&) const = default;
};

// By path from the project's root.
using ChangeSet = std::map<std::string, FileChange>;

enum class Status { accepted, unchanged, partial, rejected, conflict, pending, paused, review, error };

}  // namespace regreen
