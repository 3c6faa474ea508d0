#include <algorithm>
#include <utility>

#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"
#include "recipes/enzyme/rules/statements.h"

namespace regreen::enzyme {
namespace {

// The expression that a search named the component by, in this chain or in the variable that it starts from.
Node component_searched_by(const Rewriter& rewriter, const Node& wrapper) {
  constexpr int kMaxSteps = 10;  // variables may refer to each other in a cycle
  Node expression = wrapper;
  for (int steps = 0; steps < kMaxSteps && expression; ++steps) {
    const auto access = rewriter.access_at(expression);
    if (access && access->name == "find")
      return access->uses.front()->arguments.at(0).type == "function" ? (*access)[0] : Node();
    const Binding* binding = rewriter.file.binding_of(expression);
    expression = access                                                ? access->object
                 : binding != nullptr && binding->values().size() == 1 ? binding->values().front()
                                                                       : Node();
  }
  return {};
}

bool is_mocked(const TestFile& file, const std::string& module) {
  return std::ranges::any_of(js::calls_in(file.root()), [&](const Call& call) {
    return call.is("jest", "mock") && js::string_value(call[0]) == module;
  });
}

// Puts a spy on a component of a mounted tree, and returns the component's name in the test file.
Rewrite spied_component(Rewriter& rewriter, const Access& access, const TreeNode& node) {
  const Node searched = access.name == "exists" && access[0] && access.key.empty()
                            ? access[0]
                            : component_searched_by(rewriter, access.object);
  const Nodes names = js::names_in(searched);
  const Binding* binding = rewriter.file.binding_of(names.empty() ? Node() : names.front());
  const bool is_imported =
      binding != nullptr && binding->scope == rewriter.file.root() && js::calls_in(searched).empty();
  std::string name = is_imported ? std::string(searched.text()) : node.name;
  Regex(R"(^(?:Memo|ForwardRef)\((\w+)\)$)").replace_first(name, R"(\1)");
  const auto import = js::is_identifier(name) ? rewriter.context.import_of(name) : std::nullopt;
  if (!is_imported && !import) return cannot(Cause::not_in_dom, "it looks into {}, which it cannot import", name);
  if (!is_imported) rewriter.needs.imports.insert(*import);
  if (node.kind != "function") {
    rewriter.needs.spies.insert(name);
  } else if (import && import->exported != "*" && !is_mocked(rewriter.file, import->module) &&
             rewriter.context.original.packages.react >= PackageVersion{16, 8}) {
    rewriter.needs.mocks.insert(*import);
  } else {
    return cannot(Cause::not_in_dom, "it looks into {}, which cannot be mocked", name);
  }
  TRY(keep_effects(rewriter, access));
  return name;
}

// The mounted copy of the component that the wrapper is on, which has its `props` and its `instance`.
Rewrite copy_of(Rewriter& rewriter, const Access& access) {
  const WrapperAccess& first = *access.uses.front();
  if (first.receiver.size() != 1) return cannot(Cause::not_in_dom, "it reads {} of no single node", access.name);
  const TreeNode& node = first.receiver.front();
  if (node.is_host()) return cannot(Cause::not_in_dom, "it reads a prop of <{}> that the DOM does not show", node.name);
  if (first.is_shallow) return cannot(Cause::not_in_dom, "it looks into {}, which has no stub", node.name);
  if (!access.is_on([&](const TreeNode& other) { return other.name == node.name; }))
    return cannot(Cause::not_in_dom, "it looks into different components from call to call");
  const std::string name = TRY(spied_component(rewriter, access, node));
  if (access.is_on([](const TreeNode& other) { return other.copies == 1; }))
    return fmt::format("{}({})", rewriter.helper("latestCopyOf"), name);
  std::string index = std::to_string(node.position);
  if (!access.is_on([&](const TreeNode& other) { return other.position == node.position; })) {
    const auto at = rewriter.access_at(access.object);
    const auto is_position = [](const WrapperAccess& use) {
      return use.selected.size() == 1 && use.arguments.at(0).text == std::to_string(use.selected[0].position);
    };
    if (!at || at->name != "at" || !at->always(is_position))
      return cannot(Cause::not_in_dom, "it looks into different copies of {} from call to call", node.name);
    index = TRY(rewriter.print((*at)[0]));
  }
  return fmt::format("{}({})[{}]", rewriter.helper("copiesOf"), name, index);
}

// Whether the React elements behind the wrapper can be read. The rendering then keeps them.
bool observe_elements(Rewriter& rewriter, const Access& access) {
  const auto can_keep_them = [&](const WrapperAccess& use) {
    return use.is_shallow ? rewriter.task.renderings.stubbed.contains(use.root_site)
                          : !use.is_root && use.root_site != 0 && std::ranges::all_of(use.receiver, &TreeNode::is_own);
  };
  if (!access.always(can_keep_them)) return false;
  for (const WrapperAccess* use : access.uses) rewriter.needs.renderings.observed.insert(use->root_site);
  return true;
}

Rewrite latest_render_of_dive(Rewriter& rewriter, const Access& access) {
  const std::string& name = access.uses.front()->dived_into;
  if (!observe_elements(rewriter, access) ||
      !access.always([&](const WrapperAccess& use) { return use.dived_into == name; }))
    return cannot(Cause::not_in_dom, "it looks into {}, which has no stub", name);
  TRY(keep_effects(rewriter, access));
  return fmt::format("{}({})", rewriter.helper("latestRenderOf"), rewriter.context.quoted(name));
}

// A ref is the usual way to an instance, and does where the same function renders and reads.
Rewrite instance_through_ref(Rewriter& rewriter, const Access& access) {
  const int site = access.uses.front()->root_site;
  const Renderings& renderings = rewriter.task.renderings;
  const Call rendered = rewriter.context.uses.rendering_at(site);
  const Node element = js::unwrapped(rendered[0]);
  const Binding* renderer = rewriter.file.binding_of(rendered.callee);
  const auto is_ref = [](const Node& attribute) { return attribute.text().starts_with("ref="); };
  if (rewriter.context.is_typed || renderings.stubbed.contains(site) || renderings.observed.contains(site) ||
      renderings.controlled.contains(site) ||
      !access.always([&](const WrapperAccess& use) { return use.root_site == site; }) || !js::is_jsx(element) ||
      renderer == nullptr || !is_enzyme_package(renderer->module()) ||
      rewriter.file.case_around(element.span()) == nullptr ||
      !js::statement_around(element).parent().holds(access.node) ||
      std::ranges::any_of(js::opening_of(element).named_children(), is_ref))
    return other_form();
  TRY(keep_effects(rewriter, access));
  std::map<int, std::string>& refs = rewriter.needs.renderings.refs;
  if (!refs.contains(site))
    refs[site] = renderings.refs.contains(site) ? renderings.refs.at(site) : rewriter.fresh_name("ref", access.node);
  return refs.at(site) + ".current";
}

Rewrite member_code(Rewriter& rewriter, const Access& access) {
  if (js::is_identifier(access.key)) return "." + access.key;
  if (!access[0] && access.key.empty()) return "";
  return "[" + (access[0] ? TRY(rewriter.print(access[0])) : rewriter.context.quoted(access.key)) + "]";
}

}  // namespace

Rewrite props_of(Rewriter& rewriter, const Access& access) {
  if (access.is_on(&TreeNode::is_stub))
    return fmt::format("{}({})", rewriter.helper("propsOf"), TRY(receiver(rewriter, access)));
  if (access.is_on_root() && !access.uses.front()->is_shallow)
    return TRY(controlled_view_of(rewriter, access)) + ".props()";
  if (access.is_on(&TreeNode::is_host) && observe_elements(rewriter, access))
    return fmt::format("{}({})", rewriter.helper("propsOf"), TRY(receiver(rewriter, access)));
  return TRY(copy_of(rewriter, access)) + ".props";
}

Rewrite read_props(Rewriter& rewriter, const Access& access) {
  return TRY(props_of(rewriter, access)) + TRY(member_code(rewriter, access));
}

Rewrite copies_of(Rewriter& rewriter, const Access& access) {
  const auto nodes = access[0] ? &WrapperAccess::selected : &WrapperAccess::receiver;
  const Uses all = rewriter.context.uses.alongside(*access.uses.front());
  const auto search = access[0] ? access : rewriter.access_at(access.object);
  const auto has_all_copies = [&](const WrapperAccess& use) {
    const auto is_one_of_all = [&](const TreeNode& node) { return std::cmp_equal(node.copies, (use.*nodes).size()); };
    return !use.is_shallow && std::ranges::all_of(use.*nodes, is_one_of_all);
  };
  const Value sought =
      search && !search->uses.front()->arguments.empty() ? search->uses.front()->arguments.front() : Value();
  if (!access.always(has_all_copies)) return other_form();
  // Where nothing was found, another search shows what kind of component it is.
  for (const WrapperAccess* use : all) {
    const auto& found = std::ranges::count(access.uses, use) > 0 ? use->*nodes : use->selected;
    const bool is_alike =
        std::ranges::count(access.uses, use) > 0 || (!found.empty() && found.front().name == sought.text);
    if (found.empty() || !is_alike || found.front().is_host()) continue;
    return fmt::format("{}({})", rewriter.helper("copiesOf"), TRY(spied_component(rewriter, access, found.front())));
  }
  return other_form();
}

Rewrite output_of(Rewriter& rewriter, const Access& access) {
  if (!access.uses.front()->dived_into.empty()) return TRY(latest_render_of_dive(rewriter, access)) + ".output";
  if (!observe_elements(rewriter, access))
    return cannot(Cause::not_in_dom, "it reads React elements, which the DOM does not show");
  if (access.is_on_root()) return TRY(controlled_view_of(rewriter, access)) + ".output()";
  if (access.is_on([](const TreeNode& node) { return node.kind != "text"; }))
    return fmt::format("{}({})", rewriter.helper("elementOf"), TRY(receiver(rewriter, access)));
  return fmt::format("{}.map({})", as_array(TRY(receiver(rewriter, access, {Shape::list, Purpose::count}))),
                     rewriter.helper("elementOf"));
}

Rewrite read_react_element(Rewriter& rewriter, const Access& access) {
  if (access.name == "get") {
    if (access.is_on_root()) return output_of(rewriter, access);
    if (!observe_elements(rewriter, access))
      return cannot(Cause::not_in_dom, "it reads React elements, which the DOM does not show");
    return fmt::format("{}({}[{}])", rewriter.helper("elementOf"),
                       TRY(receiver(rewriter, access, {Shape::list, Purpose::count})), TRY(rewriter.print(access[0])));
  }
  if (access.name == "is" && access.uses.front()->arguments.at(0).type != "function") return other_form();
  const std::string element = TRY(output_of(rewriter, access));
  if (access.name == "is") return fmt::format("({}.type === {})", element, TRY(rewriter.print(access[0])));
  return access.name == "getElement" ? element : element + "." + access.name;
}

// Under `shallow`, text() names the children, and html() renders them even if they have stubs.
Rewrite read_from_react_elements(Rewriter& rewriter, const Access& access) {
  if (!access.always(&WrapperAccess::is_shallow)) return other_form();
  const std::string elements = TRY(output_of(rewriter, access));
  if (access.name == "text") return fmt::format("{}({})", rewriter.helper("textOf"), elements);
  rewriter.needs.imports.insert({"renderToStaticMarkup", "react-dom/server", "renderToStaticMarkup"});
  return fmt::format("renderToStaticMarkup({})", elements);
}

Rewrite read_instance(Rewriter& rewriter, const Access& access) {
  if (!access.uses.front()->dived_into.empty()) return TRY(latest_render_of_dive(rewriter, access)) + ".instance";
  if (!access.is_on_root()) {
    if (access.is_on([](const TreeNode& node) { return node.kind == "class"; }))
      return TRY(copy_of(rewriter, access)) + ".instance";
  } else if (access.always(&WrapperAccess::root_is_class)) {
    if (Rewrite ref = rewriter.attempt([&] { return instance_through_ref(rewriter, access); })) return ref;
    return TRY(controlled_view_of(rewriter, access)) + ".instance()";
  }
  return cannot(Cause::not_in_dom, "it reads the instance of something that is not a class");
}

Rewrite read_state(Rewriter& rewriter, const Access& access) {
  return TRY(read_instance(rewriter, access)) + ".state" + TRY(member_code(rewriter, access));
}

Rewrite set_state(Rewriter& rewriter, const Access& access) {
  const std::string instance = TRY(read_instance(rewriter, access));
  return act_code(rewriter, access.node,
                  instance + ".setState" + TRY(rewriter.print_children(access.node.field("arguments"))));
}

}  // namespace regreen::enzyme
