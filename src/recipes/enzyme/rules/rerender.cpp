#include <algorithm>
#include <utility>

#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

// Pairs of a name and source text. A spread has an empty name.
using Attributes = std::vector<std::pair<std::string, std::string>>;

void set_attribute(Attributes& attributes, const std::string& name, const std::string& text) {
  const auto old =
      name.empty() ? attributes.end() : std::ranges::find(attributes, name, &Attributes::value_type::first);
  if (old != attributes.end() &&
      std::none_of(old, attributes.end(), [](const auto& later) { return later.first.empty(); })) {
    old->second = text;
    return;
  }
  if (old != attributes.end()) attributes.erase(old);
  attributes.emplace_back(name, text);
}

// Whether writing the element again at `place` gives the same props.
bool can_repeat(const TestFile& file, const Node& element, const Node& place) {
  const auto is_visible = [&](const Node& name) {
    const Binding* binding = file.binding_of(name);
    const auto is_later = [&](const Node& assignment) { return assignment.span().begin > element.span().end; };
    return binding == nullptr || element.holds(binding->name) ||
           (file.bindings().visible(name.text(), place) == binding &&
            std::ranges::none_of(binding->assignments, is_later));
  };
  return js::is_jsx(element) && js::calls_in(element).empty() && std::ranges::all_of(js::names_in(element), is_visible);
}

// The calls of setProps on a rendering up to `access`, if they all stand in the same block and run once.
std::optional<std::vector<Access>> changes_up_to(const Rewriter& rewriter, const Access& access) {
  const WrapperAccess& own = *access.uses.front();
  std::vector<Access> changes;
  const Node block = js::statement_around(access.node).parent();
  for (const auto& call : js::calls_in(block)) {
    const auto other = call.name == "setProps" ? rewriter.access_at(call.node) : std::nullopt;
    if (!other || other->uses.front()->root_site != own.root_site) continue;
    if (js::statement_around(call.node).parent() != block || other->uses.size() != access.uses.size())
      return std::nullopt;
    changes.push_back(*other);
  }
  const auto is_change = [&](const WrapperAccess* use) {
    return use->member == "setProps" && use->root_site == own.root_site && use->index == own.index;
  };
  if (std::cmp_not_equal(std::ranges::count_if(rewriter.context.uses.alongside(own), is_change), changes.size()))
    return std::nullopt;
  std::erase_if(changes, [&](const Access& other) { return other.node.span().end > access.node.span().end; });
  return changes;
}

Rewrite element_with(Rewriter& rewriter, const Node& element, const Attributes& attributes) {
  const Node tag = js::opening_of(element);
  const std::string margin = "\n" + rewriter.indentation_at(element);
  const bool is_multiline = contains(tag.text(), "\n");
  std::string text = "<" + std::string(tag.field("name").text());
  for (const auto& [name, code] : attributes)
    text.append(is_multiline ? margin + rewriter.context.indent_unit : " ").append(code);
  text += (is_multiline ? margin : tag == element ? " " : "") + (tag == element ? "/>" : ">");
  return text + std::string(rewriter.file.source().text({tag.span().end, element.span().end}));
}

}  // namespace

Rewrite attribute_code(Rewriter& rewriter, const Node& member) {
  const std::string name = js::key_of(member);
  const Node value = js::value_of(member);
  if (member.kind() == "spread_element") return "{" + TRY(rewriter.print(member)) + "}";
  if (!js::is_identifier(name) || name == "children" || !js::calls_in(value).empty()) return other_form();
  if (const auto text = js::string_value(value); text && text->find_first_of("\"&\\\n") == std::string::npos)
    return fmt::format("{}=\"{}\"", name, *text);
  return value.text() == "true" ? name : fmt::format("{}={{{}}}", name, TRY(rewriter.print(value)));
}

// `setProps` takes only the changed props, and `rerender` takes the whole element.
Rewrite rerender_with_element(Rewriter& rewriter, const Access& access) {
  const int site = access.uses.front()->root_site;
  const Renderings& renderings = rewriter.task.renderings;
  const Call rendered = rewriter.context.uses.rendering_at(site);
  const Node element = js::unwrapped(rendered[0]);
  const Binding* renderer = rewriter.file.binding_of(rendered.callee);
  const auto is_plain = [&](const WrapperAccess& use) { return use.root_site == site && use.dived_into.empty(); };
  const auto changes = changes_up_to(rewriter, access);
  if (!changes || !access.always(is_plain) || renderings.stubbed.contains(site) || renderings.observed.contains(site) ||
      renderings.controlled.contains(site) || (renderer != nullptr && !is_enzyme_package(renderer->module())) ||
      !can_repeat(rewriter.file, element, access.node))
    return other_form();

  Attributes attributes;
  if (renderings.refs.contains(site)) attributes.emplace_back("ref", "ref={" + renderings.refs.at(site) + "}");
  for (const auto& attribute : js::opening_of(element).named_children()) {
    if (!js::is_one_of(attribute.kind(), {"jsx_attribute", "jsx_expression"})) continue;
    const std::string name(attribute.kind() == "jsx_attribute" ? attribute.named_children().front().text() : "");
    set_attribute(attributes, name, TRY(rewriter.print(attribute)));
  }
  // An object or a function that is written out again would be a changed prop.
  const auto is_made_anew = [&](const Node& attribute) {
    const Nodes values =
        attribute.kind() == "jsx_attribute" ? attribute.named_children().back().named_children() : Nodes();
    const auto is_changed = [&](const Node& member) {
      return js::key_of(member) == attribute.named_children().front().text();
    };
    return !values.empty() && js::is_one_of(values.front().kind(), {"object", "array", "arrow_function"}) &&
           std::ranges::none_of(access[0].named_children(), is_changed);
  };
  if (std::ranges::any_of(js::opening_of(element).named_children(), is_made_anew)) return other_form();
  for (const auto& change : *changes) {
    if (change[0].kind() != "object" || change[1]) return other_form();
    for (const auto& member : change[0].named_children())
      set_attribute(attributes, js::key_of(member), TRY(attribute_code(rewriter, member)));
  }

  const std::string view = TRY(view_of(rewriter, access.object));
  const std::string text = TRY(element_with(rewriter, element, attributes));
  if (!contains(text, "\n")) return fmt::format("{}.rerender({})", view, text);
  const std::string outer = rewriter.indentation_at(access.node);
  const std::string inner = outer + rewriter.context.indent_unit;

  return fmt::format("{}.rerender(\n{}{}{}\n{})", view, inner, reindent(text, rewriter.indentation_at(element), inner),
                     rewriter.context.has_trailing_commas ? "," : "", outer);
}

Rewrite set_on_view(Rewriter& rewriter, const Access& access) {
  if (!access.is_on_root()) return cannot(Cause::no_rule, "it calls {} on a child that it has dived into", access.name);
  if (access[1]) return cannot(Cause::no_rule, "it gives {} a callback", access.name);
  return fmt::format("{}.{}{}", TRY(controlled_view_of(rewriter, access)), access.name,
                     TRY(rewriter.print_children(access.node.field("arguments"))));
}

}  // namespace regreen::enzyme
