#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// The rewrite of an expression that makes or uses a wrapper, by the first rule that succeeds. Nothing for any other
// expression.
std::optional<Rewrite> apply_rules(Rewriter& rewriter, const Node& expression);

// The names of all rules, as Needs::rules has them.
std::set<std::string_view> rule_names();

}  // namespace regreen::enzyme
