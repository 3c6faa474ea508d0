#pragma once

#include <string>

#include "base/result.h"

namespace regreen::enzyme {

// The kinds of reason why a case stays on Enzyme.
enum class Cause {
  no_rule,
  no_query,
  not_in_dom,
  does_not_render,
  never_ran,
  foreign_code,
  shared_wrapper,
  waits,  // for another case, which the text names
  event,
  rewrite_fails,
  rewrite_is_weaker,
  rewrite_fails_lint,
  rewrite_is_rejected,
};

struct Reason {
  Cause cause = Cause::no_rule;
  std::string text;
};

// The reports rank a cause that starts with these words first.
inline Reason waits_for(std::string_view title) { return {Cause::waits, fmt::format("waits for '{}'", title)}; }

// The cause in words, for totals.
std::string_view text_of(Cause cause);

// The code that replaces a piece of a test, or why there is none.
using Rewrite = tl::expected<std::string, Reason>;

template <class... Arguments>
tl::unexpected<Reason> cannot(Cause cause, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  return tl::unexpected(Reason{cause, fmt::format(text, std::forward<Arguments>(arguments)...)});
}

// The result of a rule for code of another form. Any other rule's reason takes precedence.
inline tl::unexpected<Reason> other_form() { return tl::unexpected(Reason()); }

}  // namespace regreen::enzyme
