#include "recipes/enzyme/rules/tidy.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"
#include "recipes/enzyme/rules/helpers_module.h"
#include "recipes/enzyme/rules/preamble.h"
#include "recipes/enzyme/rules/simplifications.h"
#include "recipes/enzyme/rules/wrapper_types.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

constexpr int kMaxPasses = 12;

// Removes an item from a comma-separated list, or the whole statement if that is the only item.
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
  Tidier(const RewriteContext& context, bool is_free_of_enzyme) : is_free_of_enzyme_(is_free_of_enzyme) {
    const TestFile& before = context.original.file;
    for (const auto& binding : before.bindings().all()) {
      const bool is_from_enzyme =
          before.comes_from_enzyme(binding) ||
          std::ranges::any_of(binding.values(), [&](const Node& value) { return context.touches_wrappers(value); });
      if (binding.reads.empty() && !is_from_enzyme) unused_before_.insert(std::string(binding.name.text()));
    }
    for (const auto& hook : before.hooks()) hooks_before_.insert(canonical(hook.node));
  }

  // Removes unused code. That may make more code unused, so the caller repeats it.
  Edits dead_code(const TestFile& file) const {
    Edits edits;
    for (const auto& statement : is_free_of_enzyme_ ? js::all_of_kind(file.root(), "expression_statement") : Nodes()) {
      if (configures_enzyme(file, statement)) edits.push_back(removal(statement));
    }
    for (const auto& hook : file.hooks()) {
      const Node body = js::unwrapped(hook[0]).field("body");
      const bool is_empty = body.kind() == "statement_block" && trim(body.text().substr(1)) == "}";
      if (is_empty && !hooks_before_.contains(canonical(hook.node)))
        edits.push_back(removal(js::statement_around(hook.node)));
    }
    std::set<std::size_t> touched;
    for (const auto& binding : file.bindings().all()) {
      const bool is_unused =
          binding.reads.empty() && !binding.is_parameter && !unused_before_.contains(binding.name.text());
      if (is_unused && touched.insert(js::statement_around(binding.name).span().begin).second)
        append(edits, without(binding, file));
    }
    for (const auto& statement : file.root().named_children()) {
      const auto removes_it = [&](const Edit& edit) { return edit.span == statement.span(); };
      if (statement.kind() != "import_statement" && statement.previous().text().starts_with("/**") &&
          statement.previous().previous() && std::ranges::any_of(edits, removes_it))
        edits.push_back(removal(statement.previous()));
    }
    return edits;
  }

  // A helper that took a wrapper only to search it now uses `screen`.
  Edits unused_parameters(const TestFile& file) const {
    Edits edits;
    for (const auto& binding : file.bindings().all()) {
      if (!binding.is_parameter || !binding.reads.empty() || unused_before_.contains(binding.name.text())) continue;
      const Node function = binding.declaration;
      const Binding* helper = file.binding_of((function.field("name") ? function : function.parent()).field("name"));
      const Nodes parameters = js::parameters_of(function);
      const auto place = std::ranges::find_if(parameters, [&](const Node& parameter) {
        return parameter == binding.name || parameter.field("pattern") == binding.name;
      });
      if (helper == nullptr || place == parameters.end()) continue;
      const auto index = static_cast<std::size_t>(place - parameters.begin());
      const auto passes_a_name = [&](const Node& read) {
        return js::call_at(read.parent())[index].kind() == "identifier";
      };
      if (!std::ranges::all_of(helper->reads, passes_a_name)) continue;
      const auto drop = [](const Node& item) {
        return item.parent().named_children().size() > 1 ? removal_from_list(item, {})
                                                         : Edit{item.parent().span(), "()"};
      };
      edits.push_back(function.field("parameter") ? Edit{place->span(), "()"} : drop(*place));
      for (const auto& read : helper->reads) edits.push_back(drop(js::call_at(read.parent())[index]));
    }
    return edits;
  }

 private:
  static bool has_effects(const Node& value) {
    const auto is_pure = [](const Call& call) {
      return Regex(
                 R"((get|query)(All)?By\w+|querySelector(All)?|within|require|from|slice|filter|stubsOf|closest|String)")
          .matches(call.name);
    };
    return !js::is_function(js::unwrapped(value)) &&
           (!js::all_of_kind(value, "new_expression").empty() || !std::ranges::all_of(js::calls_in(value), is_pure));
  }

  static Edits without(const Binding& binding, const TestFile& file) {
    const Node statement = js::statement_around(binding.name);
    if (statement.kind() == "export_statement" || binding.module() == "react") return {};
    if (binding.declaration.kind() == "import_statement") {
      const Node parent = binding.name.parent();
      return {removal_from_list(parent.kind() == "import_clause" ? binding.name : parent, statement)};
    }
    if (binding.declaration == statement) return {removal(statement)};
    if (binding.declaration.field("name") != binding.name) {
      const Node item = binding.name.parent().kind() == "pair_pattern" ? binding.name.parent() : binding.name;
      const Node pattern = item.parent(), value = binding.declaration.field("value");
      if (pattern.kind() != "object_pattern" || pattern.parent() != binding.declaration) return {};
      if (pattern.named_children().size() > 1 || !has_effects(value)) return {removal_from_list(item, statement)};
      return statement.named_children().size() == 1 ? Edits{{{statement.span().begin, value.span().begin}, ""}}
                                                    : Edits();
    }

    Edits edits;
    for (const auto& assignment : binding.assignments) {
      const Node value = assignment.field("right");
      const bool is_removable = !has_effects(value) && assignment.parent() == js::statement_around(assignment);
      edits.push_back(is_removable ? removal(assignment.parent())
                                   : Edit{{assignment.span().begin, value.span().begin}, ""});
    }
    const Node value = binding.initial();
    if (!value || !has_effects(value)) {
      edits.push_back(removal_from_list(binding.declaration, statement));
    } else if (const Nodes declarators = statement.named_children();
               (js::call_at(value) || value.kind() == "await_expression") &&
               declarators.front() == binding.declaration) {
      edits.push_back({{statement.span().begin, value.span().begin}, ""});
      if (declarators.size() > 1) {
        const std::string margin = file.indentation_at(statement);
        edits.push_back({{value.span().end, declarators[1].span().begin},
                         fmt::format(";\n{}{} ", margin, statement.children().front().text())});
      }
    }
    return edits;
  }

  bool is_free_of_enzyme_;
  std::set<std::string, std::less<>> unused_before_;  // already unused in the original, so left alone
  std::set<std::string> hooks_before_;
};

}  // namespace

std::string without_removed_lines(const std::string& text) {
  const std::vector<std::string_view> lines = lines_of(text);
  std::vector<std::string_view> kept;
  bool follows_gap = false;
  for (const auto line : lines) {
    if (trim(line) == kRemoved) {
      follows_gap = true;
      continue;
    }
    const std::string_view previous = kept.empty() ? "" : trim(kept.back());
    if (follows_gap && trim(line).empty() && (previous.empty() || previous.ends_with('{'))) continue;
    if (follows_gap && trim(line).starts_with('}') && !kept.empty() && previous.empty()) kept.pop_back();
    kept.push_back(line);
    follows_gap = false;
  }
  return replace_all(join({kept.begin(), kept.end()}, ""), kRemoved, "");
}

std::string tidied(const RewriteContext& context, std::string text, const Needs& needs, const CaseStrategy& strategy,
                   bool is_free_of_enzyme) {
  const TestFile& before = context.original.file;
  const std::string helpers_path = helpers_module_for(context).path;
  const Tidier tidier(context, is_free_of_enzyme);
  const auto edit = [&](const std::function<Edits(const TestFile&)>& step) {
    const Edits edits = step(TestFile(before.path(), text, before.reader()));
    text = without_removed_lines(apply_edits(text, edits));
    return !edits.empty();
  };
  edit([&](const TestFile& file) { return tidier.unused_parameters(file); });
  edit([&](const TestFile& file) { return without_needless_variables(file, before.text()); });
  edit([&](const TestFile& file) { return with_single_queries(file, before.text()); });
  // New imports are placed next to Enzyme's, so add them before those are removed.
  text = with_preamble(context, text, needs, helpers_path, Imports::merged);
  if (context.is_typed &&
      edit([&](const TestFile& file) { return wrapper_types_replaced(context, file, strategy.has_loose_types); })) {
    Needs of_types;
    if (has_word(text, "ComponentView")) of_types.helpers = {"ComponentView"};
    text = with_preamble(context, text, of_types, helpers_path, Imports::merged);
  }
  for (int pass = 0; pass < kMaxPasses && edit([&](const TestFile& file) { return tidier.dead_code(file); });) ++pass;
  if (strategy.destructures) edit([&](const TestFile& file) { return with_destructuring(file, before.text()); });
  if (strategy.renames_views) edit([&](const TestFile& file) { return with_views_renamed(context, file); });
  return simplified(context, text);
}

}  // namespace regreen::enzyme
