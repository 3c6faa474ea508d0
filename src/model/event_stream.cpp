#include "model/event_stream.h"

#include <utility>

namespace regreen {

Strings EventStream::feed(std::string_view bytes) {
  if (form_ == Form::unknown && !trim(bytes).empty()) {
    form_ = contains("{[<", trim(bytes).substr(0, 1)) ? Form::document : Form::events;
  }
  if (form_ == Form::document) {
    data_ += bytes;
    return {};
  }
  Strings events;
  for (const auto piece : lines_of(bytes)) {
    line_ += piece;
    if (!piece.ends_with('\n')) break;
    if (trim(line_).empty() && !data_.empty()) events.emplace_back(trim(std::exchange(data_, "")));
    take_line(std::exchange(line_, ""));
  }
  return events;
}

std::string EventStream::finish() {
  take_line(std::exchange(line_, ""));
  return std::string(trim(std::exchange(data_, "")));
}

void EventStream::take_line(std::string_view line) {
  // Every service repeats an event's name in its data. Older builds of llama-server report errors as "error:".
  if (line.starts_with("data:")) data_.append(trim(line.substr(5))) += '\n';
  if (line.starts_with("error:")) data_.append("{\"error\":").append(line.substr(6)) += '}';
}

}  // namespace regreen
