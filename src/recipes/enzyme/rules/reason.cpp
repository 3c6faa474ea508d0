#include "recipes/enzyme/rules/reason.h"

namespace regreen::enzyme {

std::string_view text_of(Cause cause) {
  switch (cause) {
    case Cause::no_rule:
      return "no rule covers a call";
    case Cause::no_query:
      return "no query finds the same elements";
    case Cause::not_in_dom:
      return "the DOM does not show what the test reads";
    case Cause::does_not_render:
      return "the component does not render in full";
    case Cause::never_ran:
      return "some of its code never ran";
    case Cause::foreign_code:
      return "a helper in another file uses Enzyme";
    case Cause::shared_wrapper:
      return "tests share a wrapper";
    case Cause::waits:
      return "waits for another test";
    case Cause::event:
      return "the DOM has no such event";
    case Cause::rewrite_fails:
      return "the rewritten test fails";
    case Cause::rewrite_is_weaker:
      return "the rewritten test is weaker";
    case Cause::rewrite_fails_lint:
      return "a rule of the project's ESLint forbids the rewritten test";
    case Cause::rewrite_is_rejected:
      break;
  }
  return "another check rejects the rewritten test";
}

}  // namespace regreen::enzyme
