#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "journal/records.h"

namespace regreen {

// What a model says, before any service has put it in its own form.
struct Said {
  std::string text;
  std::vector<ToolCall> calls;
  StopReason ending = StopReason::complete;
};

// The events in which `provider` streams that, after signed reasoning. They report 1,000 tokens of input, of which
// 600 were read from the cache and 100 written to it, and 50 of output.
std::vector<Json> events_of(const std::string& provider, const Said& said);

std::string event_stream(const std::vector<Json>& events);

}  // namespace regreen
