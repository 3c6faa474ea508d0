#pragma once

#include "syntax/source.h"

namespace regreen {

// A function, method, type or top-level value: what other code can refer to by name.
struct Definition {
  std::string name;
  std::string label;  // for people, such as "total()"
  Node node;
  Node owner;  // the type or other named block that it is a member of, if any

  std::string_view owner_name() const;

  // Whether the language itself calls this member, as it does a constructor or `__eq__`.
  bool is_special() const;
};

using Definitions = std::vector<Definition>;

// Omits local definitions inside functions.
Definitions definitions_in(const Source& source);

// The identifiers equal to `name`, including identifiers in string interpolations.
std::vector<Node> mentions_of(std::string_view name, const Source& source);

}  // namespace regreen
