#pragma once

#include <map>

#include "base/result.h"
#include "base/text.h"

namespace regreen {

// The lines that a model has been sent, or has written, in one conversation.
class SeenLines {
 public:
  void add(std::string_view text);

  // Fails if `after` drops or alters a line of `before` that the model has not seen. Otherwise records the new lines as
  // seen.
  Result<> check_replacement(std::string_view path, std::string_view before, std::string_view after);

  // Records the new lines without checking, for an edit that quotes the text that it replaces.
  void add_new_lines(std::string_view before, std::string_view after);

 private:
  std::map<std::string, int, std::less<>> counts_;
};

}  // namespace regreen
