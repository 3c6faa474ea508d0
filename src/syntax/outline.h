#pragma once

#include <set>

#include "syntax/source.h"

namespace regreen {

// A part of a file that can be read by itself: a named function, or a statement outside any such function.
struct Section {
  std::string name;    // with its class or the like, as in "Cart.total". Empty for a statement that defines nothing
  Node node;           // null in a file with no grammar, whose sections are runs of lines
  int first_line = 0;  // of the comments and decorators above the node, if any
  int last_line = 0;
  bool is_function = false;

  bool holds(int line) const { return first_line <= line && line <= last_line; }
  std::string_view short_name() const { return std::string_view(name).substr(name.rfind('.') + 1); }
};

// In the order of the file, without imports and docstrings. A nested function follows the function that holds it.
std::vector<Section> sections_of(const Source& source);

// The first line of each class, function, group of tests or other statement around `node`.
std::set<int> opening_lines_around(const Node& node);

// "Cart.total 12-20, TAX 22", for those of the sections that have a name.
std::string outline_of(const std::vector<Section>& sections);

}  // namespace regreen
