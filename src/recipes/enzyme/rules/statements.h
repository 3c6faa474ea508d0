#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// For a function's body of the form `if (!cached) { cached = value; } return cached;`, returns `value`.
Node memoised_in(const Node& body);

// Such a body without its cache, since Testing Library unmounts the cached result after each test.
Rewrite without_cache(Rewriter& rewriter, const Node& body);

// The declaration that replaces an assignment, where a variable is shared only so that a hook can unmount it.
std::optional<Rewrite> as_local_variable(Rewriter& rewriter, const Node& assignment);

// `text`, which is the rewritten statement, within act() if it makes a component render again by other means than
// Enzyme.
std::string within_act_if_needed(Rewriter& rewriter, const Node& statement, const std::string& text);

// A call of act() with one statement.
std::string act_code(const Rewriter& rewriter, const Node& place, const std::string& code);

// The statement in an afterEach or afterAll hook that contains `node`, if that statement only unmounts a wrapper.
Node cleanup_around(const TestFile& file, const Node& node);

}  // namespace regreen::enzyme
