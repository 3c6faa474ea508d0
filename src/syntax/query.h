#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/language.h"
#include "syntax/node.h"

namespace regreen {

// The arguments of a pattern's (#name! ...), by name.
using Directives = std::map<std::string, Strings, std::less<>>;

// A node captured as @role, with those captured beside it as @role.part.
struct Match {
  Node node;
  std::map<std::string, Node, std::less<>> parts;
  const Directives* directives = nullptr;

  Node operator[](std::string_view part) const {
    const auto found = parts.find(part);
    return found != parts.end() ? found->second : Node();
  }
};

using Matches = std::vector<Match>;
using MatchesByRole = std::map<std::string, Matches, std::less<>>;

// Runs the language's query file in the assets' `folder` on the tree of `text`. Each role's matches are in the order of
// the text.
MatchesByRole run_queries(const Language& language, std::string_view folder, const Node& root, std::string_view text);

}  // namespace regreen
