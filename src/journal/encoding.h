#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "journal/events.h"

namespace regreen {

struct EncodedEvent {
  std::string kind;
  std::string data;
};

EncodedEvent encode(const Event& event);
Result<Event> decode(const EncodedEvent& encoded);

std::string name_of(Status status);

}  // namespace regreen
