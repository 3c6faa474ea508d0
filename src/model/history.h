#pragma once

// Services refuse a history that holds some of what their own models write. These keep it acceptable.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "journal/records.h"

namespace regreen {

// Makes the calls of one reply, each with an id of its own.
class CallIds {
 public:
  // `turn` is the reply's place in its conversation, which keeps invented ids apart from earlier ones.
  explicit CallIds(std::size_t turn) : turn_(turn) {}

  ToolCall call(std::string_view id, std::string_view name, std::string_view arguments);

 private:
  std::size_t turn_;
  std::set<std::string> taken_;
};

// `call` as it may be sent back: with a legal name, and with arguments that are a JSON object.
ToolCall sendable(ToolCall call);

// `text`, or a stand-in where it is blank.
std::string sendable(std::string_view text);

// Leaves no calls in a reply that is not complete. Such a reply, or an empty one, is later sent back as plain text:
// its native form may end in reasoning or in half a call.
Reply settled(Reply reply);

}  // namespace regreen
