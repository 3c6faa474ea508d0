#pragma once

#include <string_view>
#include <vector>

#include "journal/records.h"
#include "syntax/source.h"

namespace regreen {

// Both versions of a file, parsed. A version that does not exist is empty.
struct ChangedFile {
  Source before;
  Source after;
  bool holds_tests = true;     // if false, a function named like test_connection() is not a test
  bool runs_examples = false;  // whether the examples in its documentation run as tests

  const std::string& path() const { return after.path(); }
  bool is_in_a_test(const Source& version, Span span) const;

  // What the change added, outside any new tests. Code that only moved is not new.
  Matches added(std::string_view role) const;
  Literals added_literals() const;
  std::vector<Node> added_comments() const;
  Matches added_equality_methods() const;

  // Grammars reject some valid code, so ignore this if the real compiler or interpreter accepted the file.
  std::optional<Finding> new_syntax_error() const;
};

using ChangedFiles = std::vector<ChangedFile>;

ChangedFiles parse_change(const ChangeSet& change);

// A node's tokens with one space between them, so that layout and comments make no difference.
std::string canonical(const Node& node);

// A node's first line, in backticks.
std::string quoted(const Node& node);

}  // namespace regreen
