#include "recipes/enzyme/rules/tidy.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"
#include "recipes/enzyme/rules/preamble.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

constexpr int kMostPasses = 12;

// A line that held only what is gone goes too, and so does a blank line that it leaves at a loose end.
std::string without_gone_lines(const std::string& text) {
  const std::vector<std::string_view> lines = lines_of(text);
  std::vector<std::string_view> kept;
  bool follows_gap = false;
  for (const auto line : lines) {
    if (trim(line) == kGone) {
      follows_gap = true;
      continue;
    }
    const std::string_view previous = kept.empty() ? "" : trim(kept.back());
    if (follows_gap && trim(line).empty() && (previous.empty() || previous.ends_with('{'))) continue;
    if (follows_gap && trim(line).starts_with('}') && !kept.empty() && previous.empty()) kept.pop_back();
    kept.push_back(line);
    follows_gap = false;
  }
  return replace_all(join({kept.begin(), kept.end()}, ""), kGone, "");
}

bool is_member_of_view(std::string_view name) { return is_one_of(name, {"container", "rerender", "unmount"}); }

Edit removal(const Node& node) { return {node.span(), std::string(kGone)}; }

// One item of a list with commas, or the statement around the list with its last item.
Edit removal_from_list(const Node& item, const Node& statement) {
  const Nodes items = item.parent().named_children();
  const Node list = item.parent().kind() == "object_pattern" ? item.parent().parent() : item.parent();
  if (items.size() == 1)
    return list == statement || list.kind() == "import_clause" ? removal(statement)
                                                               : removal_from_list(list, statement);
  const auto at = std::ranges::find(items, item);
  return {at + 1 != items.end() ? Span{item.span().begin, (at + 1)->span().begin}
                                : Span{(at - 1)->span().end, item.span().end},
          ""};
}

class Tidier {
 public:
  Tidier(const RewriteContext& context, bool is_free_of_enzyme) : is_free_(is_free_of_enzyme) {
    const TestFile& before = context.original.script;
    for (const auto& binding : before.bindings().all()) {
      const bool is_enzymes =
          before.comes_from_enzyme(binding) ||
          std::ranges::any_of(binding.values(), [&](const Node& value) { return context.flow.touches(value); });
      if (binding.reads.empty() && !is_enzymes) idle_before_.insert(std::string(binding.name.text()));
    }
    for (const auto& hook : before.hooks()) hooks_before_.insert(canonical(hook.node));
  }

  // One step for each thing that has lost its use. That may leave others without one.
  Edits dead_code(const TestFile& script) const {
    Edits edits;
    for (const auto& statement : is_free_ ? js::all_of_kind(script.root(), "expression_statement") : Nodes()) {
      if (configures_enzyme(script, statement)) edits.push_back(removal(statement));
    }
    for (const auto& hook : script.hooks()) {
      const Node body = js::bare(hook[0]).field("body");
      const bool is_empty = body.kind() == "statement_block" && trim(body.text().substr(1)) == "}";
      if (is_empty && !hooks_before_.contains(canonical(hook.node)))
        edits.push_back(removal(js::statement_around(hook.node)));
    }
    std::set<std::size_t> touched;
    for (const auto& binding : script.bindings().all()) {
      const bool is_idle =
          binding.reads.empty() && !binding.is_parameter && !idle_before_.contains(binding.name.text());
      if (is_idle && touched.insert(js::statement_around(binding.name).span().begin).second)
        append(edits, without(binding, script));
    }
    return edits;
  }

  // A helper that took a wrapper only to search it now has `screen`.
  Edits unused_parameters(const TestFile& script) const {
    Edits edits;
    for (const auto& binding : script.bindings().all()) {
      if (!binding.is_parameter || !binding.reads.empty() || idle_before_.contains(binding.name.text())) continue;
      const Node function = binding.declaration;
      const Binding* helper = script.binding_of((function.field("name") ? function : function.parent()).field("name"));
      const Nodes parameters = js::parameters_of(function);
      const auto place = std::ranges::find_if(
          parameters, [&](const Node& one) { return one == binding.name || one.field("pattern") == binding.name; });
      if (helper == nullptr || place == parameters.end()) continue;
      const auto index = static_cast<std::size_t>(place - parameters.begin());
      const auto passes_a_name = [&](const Node& read) {
        return js::call_at(read.parent())[index].kind() == "identifier";
      };
      if (!std::ranges::all_of(helper->reads, passes_a_name)) continue;
      const auto drop = [](const Node& item) {
        return item.parent().named_children().size() > 1 ? removal_from_list(item, {}) : Edit{item.span(), ""};
      };
      edits.push_back(function.field("parameter") ? Edit{place->span(), "()"} : drop(*place));
      for (const auto& read : helper->reads) edits.push_back(drop(js::call_at(read.parent())[index]));
    }
    return edits;
  }

  // Testing Library's `render` gets its own name back once Enzyme's is gone.
  static Edits without_aliases(const TestFile& script) {
    Edits edits;
    for (const auto& binding : script.bindings().all()) {
      const std::string name = binding.imported_name();
      const auto is_namesake = [&](const Binding& other) { return other.name.text() == name; };
      if (binding.module() != "@testing-library/react" || !binding.name.text().starts_with("rtl") ||
          std::ranges::any_of(script.bindings().all(), is_namesake))
        continue;
      edits.push_back({binding.name.parent().span(), name});
      for (const auto& read : binding.reads) edits.push_back({read.span(), name});
    }
    return edits;
  }

  // `const view = render(...)` with `view.container` becomes `const { container } = render(...)`.
  static Edits destructured(const TestFile& script) {
    Edits edits;
    for (const auto& binding : script.bindings().all()) {
      const std::set<std::string> members = members_read_from(binding);
      const auto is_rival = [&](const Binding& other) {
        const bool overlaps = other.scope.holds(binding.scope) || binding.scope.holds(other.scope);
        return &other != &binding && overlaps &&
               (members.contains(std::string(other.name.text())) || !members_read_from(other).empty());
      };
      // An Enzyme wrapper has `unmount` too, and it needs its `this`.
      const Case* test = members.empty() ? nullptr : script.case_around(binding.name.span());
      if (members.empty() || (test != nullptr && script.uses_enzyme(*test)) ||
          std::ranges::any_of(script.bindings().all(), is_rival))
        continue;
      const Span declared{binding.name.span().begin, binding.initial().span().begin};
      edits.push_back({declared, fmt::format("{{ {} }} = ", join({members.begin(), members.end()}, ", "))});
      for (const auto& read : binding.reads) edits.push_back({read.parent().span(), js::property_of(read.parent())});
    }
    return edits;
  }

  // What cannot be destructured should at least not be called a wrapper.
  static Edits renamed(const TestFile& script) {
    Edits edits;
    for (const auto& binding : script.bindings().all()) {
      const auto is_of_view = [](const Node& read) { return is_member_of_view(js::property_of(read.parent())); };
      const auto is_taken = [&](const Node& name) { return name.text() == "view"; };
      if (binding.name.text() != "wrapper" || binding.is_parameter || binding.reads.empty() ||
          !std::ranges::all_of(binding.reads, is_of_view))
        continue;
      const auto only_unmounts = [](const Node& read) { return js::property_of(read.parent()) == "unmount"; };
      if (std::ranges::all_of(binding.reads, only_unmounts) ||
          std::ranges::any_of(js::names_in(binding.scope), is_taken))
        continue;
      edits.push_back({binding.name.span(), "view"});
      for (const auto& read : binding.reads) edits.push_back({read.span(), "view"});
      for (const auto& assignment : binding.assignments) edits.push_back({assignment.field("left").span(), "view"});
    }
    return edits;
  }

  // What was declared as one of Enzyme's wrappers now holds what `render` gives, or elements.
  static Edits retyped(const TestFile& script) {
    Edits edits;
    for (const auto& annotation : js::all_of_kind(script.root(), "type_annotation")) {
      const Nodes names = js::names_in(annotation);
      const Node owner = annotation.parent();
      const Binding* binding = script.binding_of(owner.field(owner.field("name") ? "name" : "pattern"));
      const auto holds_wrapper = [&](const Case& test) {
        return script.uses_enzyme(test) &&
               std::ranges::any_of(script.code_of(test), [&](const Node& part) { return part.holds(annotation); });
      };
      if (names.empty() || !script.comes_from_enzyme(names.front()) ||
          std::ranges::any_of(script.cases(), holds_wrapper))
        continue;
      const bool is_inferred = binding == nullptr || binding->initial() || js::is_function(owner);
      const auto is_view = [](const Node& read) { return is_member_of_view(js::property_of(read.parent())); };
      edits.push_back({annotation.span(), is_inferred                                    ? ""
                                          : std::ranges::any_of(binding->reads, is_view) ? ": RenderResult"
                                                                                         : ": HTMLElement"});
    }
    return edits;
  }

 private:
  static std::set<std::string> members_read_from(const Binding& binding) {
    if (!js::call_at(binding.initial()) || !binding.assignments.empty()) return {};
    std::set<std::string> members;
    for (const auto& read : binding.reads) {
      const std::string member = read.parent().field("object") == read ? js::property_of(read.parent()) : "";
      if (!is_member_of_view(member)) return {};
      members.insert(member);
    }
    return members;
  }

  static bool has_effects(const Node& value) {
    const auto only_looks = [](const Call& call) {
      return Regex(R"((get|query)(All)?By\w+|querySelector(All)?|within|require|from|pop)").matches(call.name);
    };
    return !js::is_function(js::bare(value)) &&
           (!js::all_of_kind(value, "new_expression").empty() || !std::ranges::all_of(js::calls_in(value), only_looks));
  }

  static Edits without(const Binding& binding, const TestFile& script) {
    const Node statement = js::statement_around(binding.name);
    if (statement.kind() == "export_statement" || binding.module() == "react") return {};
    if (binding.declaration.kind() == "import_statement") {
      const Node parent = binding.name.parent();
      return {removal_from_list(parent.kind() == "import_clause" ? binding.name : parent, statement)};
    }
    if (binding.declaration == statement) return {removal(statement)};
    if (binding.declaration.field("name") != binding.name) {
      const bool is_listed = binding.name.parent().kind() == "object_pattern" && !binding.module().empty();
      return is_listed ? Edits{removal_from_list(binding.name, statement)} : Edits();
    }

    Edits edits;
    for (const auto& assignment : binding.assignments) {
      const Node value = assignment.field("right");
      const bool goes = !has_effects(value) && assignment.parent() == js::statement_around(assignment);
      edits.push_back(goes ? removal(assignment.parent()) : Edit{{assignment.span().begin, value.span().begin}, ""});
    }
    const Node value = binding.initial();
    if (!value || !has_effects(value)) {
      edits.push_back(removal_from_list(binding.declaration, statement));
    } else if (const Nodes declarators = statement.named_children();
               js::call_at(value) && declarators.front() == binding.declaration) {
      edits.push_back({{statement.span().begin, value.span().begin}, ""});
      if (declarators.size() > 1) {
        const std::string_view margin =
            indentation_of(script.source().text(whole_lines(script.text(), statement.span())));
        edits.push_back({{value.span().end, declarators[1].span().begin},
                         fmt::format(";\n{}{} ", margin, statement.children().front().text())});
      }
    }
    return edits;
  }

  bool is_free_;
  std::set<std::string, std::less<>> idle_before_;  // not this change's to remove
  std::set<std::string> hooks_before_;
};

}  // namespace

std::string tidied(const RewriteContext& context, std::string text, const Needs& needs, bool is_free_of_enzyme) {
  const TestFile& before = context.original.script;
  const Tidier tidier(context, is_free_of_enzyme);
  const auto edit = [&](const std::function<Edits(const TestFile&)>& step) {
    const Edits edits = step(TestFile(before.path(), text, before.reader()));
    text = without_gone_lines(apply_edits(text, edits));
    return !edits.empty();
  };
  text = without_gone_lines(text);
  edit([&](const TestFile& script) { return tidier.unused_parameters(script); });
  // New imports go beside Enzyme's, and so come before those are removed.
  text = with_preamble(context, text, needs, Imports::merged);
  if (context.is_typed && edit(Tidier::retyped)) text = with_preamble(context, text, {}, Imports::merged);
  for (int pass = 0; pass < kMostPasses && edit([&](const TestFile& script) { return tidier.dead_code(script); });)
    ++pass;
  edit(Tidier::destructured);
  edit(Tidier::renamed);
  edit(Tidier::without_aliases);
  return text;
}

}  // namespace regreen::enzyme
