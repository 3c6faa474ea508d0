#pragma once

// Edits that save creates in the set-up which a plan leaves to each example.

#include "recipes/speedup/rules/example_scope.h"

namespace regreen::speedup {

// Gives a factory's associations one shared record, in the outermost groups where each example makes at most one.
void add_factory_defaults(Plan& plan, const std::vector<ExampleScope>& scopes, const StateTraps& state,
                          const Constraints& constraints);

// Has a let build a stubbed record where none of its examples needs the database.
void add_stubbed_records(Plan& plan, const std::vector<ExampleScope>& scopes, const StateTraps& state,
                         const Constraints& constraints);

}  // namespace regreen::speedup
