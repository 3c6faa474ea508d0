#include "recipes/enzyme/rules/rewriter.h"

#include <algorithm>

#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/rule_list.h"
#include "recipes/enzyme/rules/statements.h"

namespace regreen::enzyme {

void Renderings::add(const Renderings& more) {
  stubbed.insert(more.stubbed.begin(), more.stubbed.end());
  fully_stubbed.insert(more.fully_stubbed.begin(), more.fully_stubbed.end());
  without_refs.insert(more.without_refs.begin(), more.without_refs.end());
  observed.insert(more.observed.begin(), more.observed.end());
  controlled.insert(more.controlled.begin(), more.controlled.end());
  refs.insert(more.refs.begin(), more.refs.end());
}

void Needs::add(const Needs& more) {
  helpers.insert(more.helpers.begin(), more.helpers.end());
  imports.insert(more.imports.begin(), more.imports.end());
  mocks.insert(more.mocks.begin(), more.mocks.end());
  spies.insert(more.spies.begin(), more.spies.end());
  snapshots.insert(more.snapshots.begin(), more.snapshots.end());
  renderings.add(more.renderings);
  groups_read.insert(more.groups_read.begin(), more.groups_read.end());
  groups_without_query.insert(more.groups_without_query.begin(), more.groups_without_query.end());
  rules.insert(more.rules.begin(), more.rules.end());
}

bool Access::always(const std::function<bool(const WrapperAccess&)>& holds) const {
  return std::ranges::all_of(uses, [&](const WrapperAccess* use) { return holds(*use); });
}

bool Access::is_on(const std::function<bool(const TreeNode&)>& holds) const {
  return always([&](const WrapperAccess& use) { return use.receiver.size() == 1 && holds(use.receiver.front()); });
}

Rewrite Rewriter::print(const Node& node) {
  std::optional<Rewrite> text = replace(node);
  return text ? std::move(*text) : print_children(node);
}

Rewrite Rewriter::print_children(const Node& node) {
  std::optional<Reason> reason;
  std::string text = node.rewritten([&](const Node& inner) -> std::optional<std::string> {
    const std::optional<Rewrite> rewrite = reason ? Rewrite("") : replace(inner);
    if (rewrite && !*rewrite) reason = rewrite->error();
    return rewrite ? std::optional(rewrite->value_or("")) : std::nullopt;
  });
  if (reason) return tl::unexpected(*reason);
  return text;
}

Rewrite Rewriter::print_list(const Nodes& nodes) {
  Strings texts;
  for (const auto& node : nodes) texts.push_back(TRY(print(node)));
  return join(texts, ", ");
}

std::optional<Rewrite> Rewriter::replace(const Node& node) {
  if (node.is_comment() || !node.named()) return {};
  const Node parent = node.parent();
  if (parent.kind() == "statement_block") return statement(node);
  if (const Node value = memoised_in(node); value && context.touches_wrappers(value)) return without_cache(*this, node);
  const bool is_body = parent.kind() == "arrow_function" && parent.field("body") == node;
  return is_body && node.kind() != "statement_block" ? expression_body(node) : expression(node);
}

std::optional<Rewrite> Rewriter::expression(const Node& node) {
  const Binding* binding = file.bindings().of(node);
  if (const auto renamed = task.new_names.find(binding); renamed != task.new_names.end())
    return node.kind().starts_with("shorthand_property_identifier")
               ? fmt::format("{}: {}", node.text(), renamed->second)
               : renamed->second;
  if (node.kind() == "identifier" && file.comes_from_enzyme(node))
    return cannot(
        is_enzyme_package(binding != nullptr ? binding->module() : "enzyme") ? Cause::no_rule : Cause::foreign_code,
        "no rule covers {}", node.text());
  if (node.kind() == "assignment_expression") return as_local_variable(*this, node);
  if (!js::is_one_of(node.kind(), {"call_expression", "member_expression", "subscript_expression"})) return {};
  return apply_rules(*this, node);
}

Rewrite Rewriter::statement(const Node& node) {
  hoisted_.lines.emplace_back();
  const Rewrite printed = print_children(node);
  Strings lines = std::move(hoisted_.lines.back());
  hoisted_.lines.pop_back();
  const std::string text = within_act_if_needed(*this, node, TRY(printed));
  const bool is_removed = text == kRemoved || text == std::string(kRemoved) + ";";
  for (auto& line : lines) line += context.semicolon;
  if (!is_removed || lines.empty()) lines.push_back(is_removed ? std::string(kRemoved) : text);
  return join(lines, "\n" + indentation_at(node));
}

Rewrite Rewriter::expression_body(const Node& node) {
  hoisted_.lines.emplace_back();
  const std::optional<Rewrite> rewritten = expression(node);
  const Rewrite printed = rewritten ? *rewritten : print_children(node);
  Strings lines = std::move(hoisted_.lines.back());
  hoisted_.lines.pop_back();
  const std::string text = TRY(printed);
  if (lines.empty()) return text == kRemoved ? "{}" : text;
  if (text != kRemoved) lines.push_back("return " + text);
  const std::string outer = indentation_at(node.parent());
  const std::string inner = "\n" + outer + context.indent_unit;
  return fmt::format("{{{}{}{}\n{}}}", inner, join(lines, context.semicolon + inner), context.semicolon, outer);
}

Uses Rewriter::uses_at(const Node& member_or_callee) const {
  return context.uses.at(site_of(member_or_callee), task.cases, task.renderings.stubbed);
}

std::optional<Access> Rewriter::access_at(const Node& expression) const {
  const Node node = js::unwrapped(expression);
  const Call call = js::call_at(node);
  if (!call && !js::is_one_of(node.kind(), {"member_expression", "subscript_expression"})) return {};
  if (const auto props = call || js::property_of(node).empty() ? std::nullopt : access_at(node.field("object"));
      props && props->name == "props")
    return Access{node, props->object, "prop", {}, js::property_of(node), props->uses};

  const Node member = call ? call.callee : node;
  const bool is_callee = !call && js::with_wrappers(node).parent().field("function") == js::with_wrappers(node);
  if (is_callee || js::call_at(member) || member.kind() == "subscript_expression") return {};
  const Uses uses = uses_at(member);
  if (uses.empty() || js::is_one_of(uses.front()->member, {"mount", "expect"})) return {};
  // A method that is passed on, and not called here, has no rule.
  if (!call && uses.front()->member != "length" && !uses.front()->arguments.empty())
    return Access{node, member.field("object"), "bind", {}, "", uses};
  if (uses.front()->member == "argument")
    return Access{node, call[std::stoul(uses.front()->arguments.at(0).text)], "argument", {}, "", uses};
  return Access{
      node, member.field("object"), uses.front()->member, call.arguments, js::string_value(call[0]).value_or(""), uses};
}

Rewrite Rewriter::attempt(const std::function<Rewrite()>& rule) {
  Hoisted hoisted = hoisted_;
  Needs earlier = needs;
  Rewrite result = rule();
  if (result) return result;
  hoisted_ = std::move(hoisted);
  needs = std::move(earlier);
  return result;
}

Rewrite Rewriter::hoist(const Node& key, const std::function<Rewrite()>& statement) {
  if (hoisted_.lines.empty()) return cannot(Cause::shared_wrapper, "it renders outside any test or hook");
  if (!hoisted_.by_end.emplace(key.span().end, "").second) return "";
  const std::string text = TRY(statement());
  if (text != kRemoved)
    hoisted_.lines.back().push_back(reindent(text, indentation_at(key), indentation_at(js::statement_around(key))));
  return "";
}

Rewrite Rewriter::hoist_value(const Node& expression, const std::string& stem) {
  // Each call of a memoised helper gave the same wrapper.
  const Call call = js::call_at(expression);
  const Binding* function = file.binding_of(call.callee);
  const Node cached = function != nullptr ? memoised_in(js::unwrapped(function->initial()).field("body")) : Node();
  const Node key = cached ? cached : expression;
  TRY(hoist(key, [&]() -> Rewrite {
    const std::string name = hoisted_.by_end[key.span().end] = fresh_name(stem, expression);
    const std::optional<Rewrite> text = this->expression(expression);
    return fmt::format("const {} = {}", name, TRY(text ? *text : print_children(expression)));
  }));
  return hoisted_.by_end.at(key.span().end);
}

std::string Rewriter::fresh_name(const std::string& stem, const Node& place) {
  const auto is_taken = [&](const std::string& name) {
    return file.bindings().visible(name, place) != nullptr || !hoisted_.names.insert(name).second ||
           std::ranges::any_of(task.new_names, [&](const auto& entry) { return entry.second == name; });
  };
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = stem + std::to_string(number);
  return name;
}

std::string Rewriter::helper(const std::string& name) {
  needs.helpers.insert(name);
  return context.local_name_of_helper(name);
}

}  // namespace regreen::enzyme
