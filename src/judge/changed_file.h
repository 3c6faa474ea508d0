#pragma once

#include <string_view>
#include <vector>

#include "journal/records.h"
#include "syntax/source.h"

namespace regreen {

// Both versions of a file, parsed. One that does not exist is empty.
struct ChangedFile {
  Source before;
  Source after;

  const std::string& path() const { return after.path(); }

  // What the change brought in, apart from tests that it added. Code that only moved is not new.
  Matches added(std::string_view role) const;
  Literals added_literals() const;
  std::vector<Node> added_comments() const;
};

using ChangedFiles = std::vector<ChangedFile>;

ChangedFiles parse_change(const ChangeSet& change);

// A node's tokens with one space between them, so that layout and comments make no difference.
std::string canonical(const Node& node);

}  // namespace regreen
