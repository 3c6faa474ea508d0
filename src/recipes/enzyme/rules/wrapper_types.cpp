#include "recipes/enzyme/rules/wrapper_types.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

// Whether the old code had a whole rendering under this name.
bool held_a_root(const RewriteContext& context, std::string_view name) {
  return std::ranges::any_of(js::names_in(context.original.file.root()), [&](const Node& read) {
    const WrapperAccess* use = read.text() == name ? context.uses.first_on(read) : nullptr;
    return use != nullptr && use->is_root;
  });
}

std::string type_held_by(const RewriteContext& context, const Binding& binding) {
  std::set<std::string> members;
  for (const auto& read : binding.reads) members.insert(js::property_of(js::member_on(read)));
  const auto reads_any = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return members.contains(name); });
  };
  std::string values;
  for (const auto& value : binding.values()) values.append(value.text()).append("\n");
  if (reads_any({"instance", "output", "props", "setContext", "setProps"}) || values.starts_with("renderComponent"))
    return "ComponentView";
  if (reads_any({"container", "rerender", "unmount"}) || Regex(R"((?m)^render\w*\()").search(values) ||
      held_a_root(context, binding.name.text()))
    return "RenderResult";
  if (Regex(R"((?m)(AllBy\w+|stubsOf|Array\.from)\(.*\)$)").search(values) || reads_any({"length", "map", "forEach"}))
    return "HTMLElement[]";
  if (Regex(R"((?m)(queryBy\w+\(.*|querySelector\([^()]*| null)\)$)").search(values)) return "HTMLElement | null";
  return binding.is_parameter || Regex(R"(getBy|HTMLElement|\]\n)").search(values) ? "HTMLElement" : "any";
}

}  // namespace

Edits wrapper_types_replaced(const RewriteContext& context, const TestFile& file, bool is_loose) {
  const auto is_replaced = [&](const Node& type) {
    const auto holds_wrapper = [&](const Case& test) {
      return file.uses_enzyme(test) &&
             std::ranges::any_of(file.code_of(test), [&](const Node& part) { return part.holds(type); });
    };
    const auto is_enzymes = [&](const Node& name) { return file.comes_from_enzyme(name); };
    return contains(type.text(), kTypeToInfer) ||
           (std::ranges::any_of(js::names_in(type), is_enzymes) && std::ranges::none_of(file.cases(), holds_wrapper));
  };
  Edits edits;
  for (const auto& annotation : js::all_of_kind(file.root(), "type_annotation")) {
    const auto is_inner_replaced = [&](const Node& inner) { return inner != annotation && is_replaced(inner); };
    if (!is_replaced(annotation) ||
        std::ranges::any_of(js::all_of_kind(annotation, "type_annotation"), is_inner_replaced))
      continue;
    const Node owner = annotation.parent();
    const Binding* binding = file.binding_of(owner.field(owner.field("name") ? "name" : "pattern"));
    if (js::is_function(owner) || (binding != nullptr && binding->initial() && binding->assignments.empty())) {
      edits.push_back({annotation.span(), ""});
    } else if (is_loose) {
      edits.push_back({annotation.span(), ": any"});
    } else if (binding != nullptr) {
      const std::string_view rest = annotation.text().ends_with("| undefined") ? " | undefined" : "";
      edits.push_back({annotation.span(), fmt::format(": {}{}", type_held_by(context, *binding), rest)});
    } else {
      edits.push_back({annotation.span(), ": RenderResult"});
    }
  }
  for (const auto& cast : js::all_of_kind(file.root(), "as_expression")) {
    const Nodes parts = cast.named_children();
    if (is_replaced(parts.back())) edits.push_back({{parts.front().span().end, cast.span().end}, ""});
  }
  return edits;
}

}  // namespace regreen::enzyme
