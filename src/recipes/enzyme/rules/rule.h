#pragma once

// The rules, and the pieces that they build on. rule_list.cpp names each rule, and says where it applies.

#include "recipes/enzyme/rules/locator.h"
#include "recipes/enzyme/rules/rewriter.h"
#include "recipes/enzyme/wrapper_matchers.h"

namespace regreen::enzyme {

// The elements that one recorded use found, or was called on.
QueryMatches matches_of(const Rewriter& rewriter, const Uses& uses, std::vector<TreeNode> WrapperAccess::* nodes);

// The reason why a use has no DOM, if any execution has none.
Rewrite check_rendered(const Access& access);

// The statement for an action such as simulate(), without its result.
Rewrite action(Rewriter& rewriter, const Access& access);

// renderings.cpp

bool renders(const Rewriter& rewriter, const Call& call);

// The render call that replaces `mount`, `shallow`, `render` or a helper from another file.
Rewrite rendering(Rewriter& rewriter, const Call& call);

// The result of Testing Library's `render` that replaces a root wrapper.
Rewrite view_of(Rewriter& rewriter, const Node& root);

// The same for the wrapper of `access`, as a result of renderComponent().
Rewrite controlled_view_of(Rewriter& rewriter, const Access& access);

// The wrapper that a chain of calls starts from, and whether that is a root.
std::pair<Node, bool> start_of_chain(const Rewriter& rewriter, const Access& access);

// Hoists what evaluating the wrapper of `access` does, for code that does not mention that wrapper.
Rewrite keep_effects(Rewriter& rewriter, const Access& access);

Rewrite drop_update(Rewriter& rewriter, const Access& access);
Rewrite unmount(Rewriter& rewriter, const Access& access);
Rewrite rendering_of_prop(Rewriter& rewriter, const Access& access, const std::string& arguments);
Rewrite function_that_renders_prop(Rewriter& rewriter, const Access& access);

// rerender.cpp
// A member of an object of props, as an attribute.
Rewrite attribute_code(Rewriter& rewriter, const Node& member);
Rewrite rerender_with_element(Rewriter& rewriter, const Access& access);
Rewrite set_on_view(Rewriter& rewriter, const Access& access);

// selections.cpp

// The DOM elements of the wrapper that `access` is on.
Rewrite receiver(Rewriter& rewriter, const Access& access, Wanted wanted = {});

// The DOM elements of the wrapper that `access` returns.
Rewrite selection(Rewriter& rewriter, const Access& access, Wanted wanted);

// A selection that is stored, returned or passed on, in the form that its later uses need.
Rewrite kept_selection(Rewriter& rewriter, const Access& access);

Rewrite select_same_nodes(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_by_position(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_by_relation(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_by_callback(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_by_path(Rewriter& rewriter, const Access& access, Wanted wanted);

// Code for a list of elements, as an array.
std::string as_array(const std::string& list);

// Code for an element that TypeScript takes for possibly null, as an element.
std::string as_element(const Rewriter& rewriter, const std::string& code, std::string_view type = "HTMLElement");

// searches.cpp
Rewrite select_by_accessible_query(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_stubs(Rewriter& rewriter, const Access& access, Wanted wanted);
Rewrite select_by_selector(Rewriter& rewriter, const Access& access, Wanted wanted);

// A query on the whole document that finds just these elements.
Rewrite accessible_query(Rewriter& rewriter, const Access& access, const QueryMatches& matches, Wanted wanted);

// reads.cpp
Rewrite read_length(Rewriter& rewriter, const Access& access);
Rewrite read_existence(Rewriter& rewriter, const Access& access);
Rewrite read_element(Rewriter& rewriter, const Access& access);
Rewrite read_text(Rewriter& rewriter, const Access& access);
Rewrite read_markup(Rewriter& rewriter, const Access& access);
Rewrite read_type(Rewriter& rewriter, const Access& access);
Rewrite read_prop_from_dom(Rewriter& rewriter, const Access& access);
Rewrite iterate(Rewriter& rewriter, const Access& access);

// The element that has the wrapper's text. Shallow rendering prints <Child /> in place of a child's text, so unless
// `is_whole`, a shallow wrapper's text need not equal the element's.
Rewrite element_with_text(Rewriter& rewriter, const Access& access, bool is_whole = true);

// If the DOM serialises the same markup differently, `expected` is set to the DOM's version.
Rewrite markup_of(Rewriter& rewriter, const Access& access, std::string* expected);

// The value of the prop in one execution of `prop(name)` or `props().name`.
Value prop_in(const Access& access, const WrapperAccess& use);

// The attribute that matched the prop in every execution, or an empty string.
std::string attribute_for(const Rewriter& rewriter, const Access& access);

// The argument of hasClass(), which some matchers write with a dot.
Rewrite class_name_in(Rewriter& rewriter, const Access& access);

// components.cpp

// All the props of the component that the wrapper is on.
Rewrite props_of(Rewriter& rewriter, const Access& access);

// The mounted copies of the component that the wrapper has selected, where it has selected all of them.
Rewrite copies_of(Rewriter& rewriter, const Access& access);

// The React elements that a shallow wrapper holds.
Rewrite output_of(Rewriter& rewriter, const Access& access);

Rewrite read_props(Rewriter& rewriter, const Access& access);
Rewrite read_react_element(Rewriter& rewriter, const Access& access);
Rewrite read_from_react_elements(Rewriter& rewriter, const Access& access);
Rewrite read_instance(Rewriter& rewriter, const Access& access);
Rewrite read_state(Rewriter& rewriter, const Access& access);
Rewrite set_state(Rewriter& rewriter, const Access& access);

// events.cpp
Rewrite user_event(Rewriter& rewriter, const Access& access);
Rewrite dom_event(Rewriter& rewriter, const Access& access);
Rewrite simulated_by_react(Rewriter& rewriter, const Access& access);
Rewrite call_handler_of_child(Rewriter& rewriter, const Access& access);

// A call of an element's handler, as in `wrapper.prop("onClick")()`.
Rewrite event_for_handler(Rewriter& rewriter, const Access& prop, const Call& call);

// assertions.cpp

// `expect(subject)` with a matcher of Jest or jest-dom.
std::string expect_code(const std::string& subject, bool is_positive, const std::string& matcher);

// The claim, as it was made, about another subject.
Rewrite claim_about(Rewriter& rewriter, const std::string& subject, const Claim& claim);

// The boolean that the claim expects, or nothing if it does not test for truth.
std::optional<bool> expected_truth(const Claim& claim);

// Whether the claim expects a value other than null and undefined, or nothing if it does not test for that.
std::optional<bool> expects_a_value(const Claim& claim);

// A matcher for exactly this text, unless the text has irregular white space, which jest-dom collapses.
std::optional<std::string> exact_text_matcher(const std::string& text);

Rewrite assert_count(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_count_of_copies(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_existence(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_wrapper_is_there(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_emptiness(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_text(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_class(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_markup(Rewriter& rewriter, const Access& access, const Claim& claim);

// prop_assertions.cpp
Rewrite assert_class_name(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_field_state(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_attribute(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_prop_as_text(Rewriter& rewriter, const Access& access, const Claim& claim);

// tree_assertions.cpp
Rewrite assert_dom_snapshot(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_tree_snapshot(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_contains_stub(Rewriter& rewriter, const Access& access, const Claim& claim);
Rewrite assert_contains_markup(Rewriter& rewriter, const Access& access, const Claim& claim);

}  // namespace regreen::enzyme
