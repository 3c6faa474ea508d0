#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/text.h"

namespace regreen {

// Splits server-sent events out of bytes that arrive in pieces of any size.
class EventStream {
 public:
  // The data of each event that these bytes complete.
  Strings feed(std::string_view bytes);

  // The data of an unterminated final event, or the whole body if the server did not stream.
  std::string finish();

  // The size of the event that is still arriving.
  std::size_t pending() const { return line_.size() + data_.size(); }

 private:
  void take_line(std::string_view line);

  enum class Form { unknown, events, document };

  Form form_ = Form::unknown;
  std::string line_;
  std::string data_;
};

}  // namespace regreen
