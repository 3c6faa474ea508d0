#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/rule.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {
namespace {

// Whether the assertion takes a snapshot of the wrapper, directly or through a serializer of Enzyme's.
bool is_snapshot(const Rewriter& rewriter, const Access& access, const Claim& claim) {
  return js::is_one_of(claim.matcher, {"toMatchSnapshot", "toMatchInlineSnapshot"}) &&
         (access.name != "argument" || rewriter.file.comes_from_enzyme(js::call_at(access.node).callee));
}

// The props of an element that is written out, as an object.
Rewrite props_in(Rewriter& rewriter, const Node& element) {
  Strings members;
  for (const auto& attribute : js::opening_of(element).named_children()) {
    const Nodes parts = attribute.named_children();
    if (attribute.kind() == "jsx_expression") members.push_back(TRY(rewriter.print(parts.front())));
    if (attribute.kind() != "jsx_attribute") continue;
    const std::string name(parts.front().text());
    const Node value = parts.back().kind() == "jsx_expression" ? parts.back().named_children().front() : parts.back();
    members.push_back(fmt::format("{}: {}", js::is_identifier(name) ? name : rewriter.context.quoted(name),
                                  parts.size() == 1 ? "true" : TRY(rewriter.print(value))));
  }
  return members.empty() ? "{}" : "{ " + join(members, ", ") + " }";
}

}  // namespace

Rewrite assert_dom_snapshot(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (!is_snapshot(rewriter, access, claim)) return other_form();
  const auto shows_all = [&](const WrapperAccess& use) {
    return !use.is_shallow || (use.is_plain_markup && !rewriter.task.renderings.stubbed.contains(use.root_site));
  };
  if (!access.always(shows_all))
    return cannot(Cause::not_in_dom, "its snapshot holds props that the DOM does not show");
  const Call expect = access.name == "expect" ? js::call_at(access.node) : js::call_taking(access.node);
  const std::string subject =
      access.is_on_root() ? TRY(view_of(rewriter, access.object)) + ".container" : TRY(receiver(rewriter, access));
  for (const auto& candidate : rewriter.context.original.recording.snapshot_candidates) {
    if (candidate.site != site_of(expect.callee)) continue;
    const std::string& text = access.is_on_root() ? candidate.container : candidate.element;
    if (claim.matcher == "toMatchSnapshot") {
      rewriter.needs.snapshots[candidate.key] = text;
      continue;
    }
    const std::string margin = rewriter.indentation_at(js::statement_around(access.node));
    const std::string literal = escaped_for_template(indent(text, margin + rewriter.context.indent_unit));
    return expect_code(subject, true, fmt::format("toMatchInlineSnapshot(`\n{}\n{}`)", literal, margin));
  }
  return claim_about(rewriter, subject, claim);
}

// The component's own output prints as Enzyme's tree did, so the stored snapshot stays as it is.
Rewrite assert_tree_snapshot(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (!is_snapshot(rewriter, access, claim) || !access.always(&WrapperAccess::is_shallow)) return other_form();
  return claim_about(rewriter, fmt::format("{}({})", rewriter.helper("treeOf"), TRY(output_of(rewriter, access))),
                     claim);
}

Rewrite assert_contains_stub(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto truth = expected_truth(claim);
  const Node element = js::unwrapped(access[0]);
  const Node name = js::opening_of(element).field("name");
  const Value& given = access.uses.front()->arguments.at(0);
  const bool is_of_component = given.type == "element" && !given.text.empty();
  if (!truth || !is_of_component || !access.always(&WrapperAccess::is_shallow)) return other_form();
  if (!access.always(
          [&](const WrapperAccess& use) { return rewriter.task.renderings.stubbed.contains(use.root_site); }))
    return cannot(Cause::not_in_dom, "it compares React elements, which the DOM does not show");
  const bool is_written_out = element.kind() == "jsx_self_closing_element";
  const std::string whole =
      js::is_jsx(element) ? "(" + TRY(rewriter.print(element)) + ")" : TRY(rewriter.print(element));
  const std::string type = js::is_jsx(element) ? std::string(name.text()) : whole + ".type";
  std::string props = is_written_out ? TRY(props_in(rewriter, element)) : whole + ".props";
  if (contains(lowercase(access.name), "match")) props = fmt::format("expect.objectContaining({})", props);
  const std::string scope = access.is_on_root()
                                ? TRY(view_of(rewriter, access.object)) + ".container"
                                : as_element(rewriter, TRY(receiver(rewriter, access)) + ".parentElement");
  return expect_code(
      fmt::format("{}({}, {}).map({})", rewriter.helper("stubsOf"), type, scope, rewriter.helper("propsOf")), *truth,
      fmt::format("toContainEqual({})", props));
}

Rewrite assert_contains_markup(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto truth = expected_truth(claim);
  const std::string& html = access.uses.front()->argument_html;
  const bool is_whole = !access.name.starts_with("contains");
  const auto agrees = [&](const WrapperAccess& use) {
    const std::string& shown = access.is_on_root() ? use.inner_html : use.outer_html;
    return use.argument_html == html &&
           (is_whole ? shown == html : contains(shown, html)) == (use.value.text == "true");
  };
  if (!truth || access.uses.front()->arguments.at(0).type != "element") return other_form();
  if (html.empty() || !access.always(agrees))
    return cannot(Cause::not_in_dom, "it compares React elements, which the DOM does not show");
  const std::string element = access.is_on_root() ? TRY(view_of(rewriter, access.object)) + ".container"
                                                  : TRY(receiver(rewriter, access, {Shape::element, Purpose::text}));
  const std::string quoted = rewriter.context.quoted(html);
  if (!is_whole) return expect_code(element, *truth, fmt::format("toContainHTML({})", quoted));
  return expect_code(element + (access.is_on_root() ? ".innerHTML" : ".outerHTML"), *truth,
                     fmt::format("toBe({})", quoted));
}

}  // namespace regreen::enzyme
