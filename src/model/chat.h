#pragma once

#include "journal/records.h"
#include "model/wire_json.h"

namespace regreen {

// The text and calls of `reply` as a Chat Completions message, without server-specific fields.
WireJson chat_message(const Reply& reply);

}  // namespace regreen
