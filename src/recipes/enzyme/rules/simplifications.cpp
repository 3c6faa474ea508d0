#include "recipes/enzyme/rules/simplifications.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/tidy.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

bool is_render_result_member(std::string_view name) { return is_one_of(name, {"container", "rerender", "unmount"}); }

bool is_control(std::string_view name) {
  return is_one_of(name, {"instance", "output", "props", "setContext", "setProps"});
}

// Other things than a rendering have a `container` or an `unmount`, and may need their `this`.
bool never_held_a_wrapper(const RewriteContext& context, const Binding& binding) {
  return std::ranges::any_of(context.original.file.bindings().all(), [&](const Binding& old) {
    const auto is_wrapper = [&](const Node& value) { return context.touches_wrappers(value); };
    return old.declaration.text() == binding.declaration.text() && !old.values().empty() &&
           std::ranges::none_of(old.values(), is_wrapper);
  });
}

std::set<std::string> members_read_from(const Binding& binding) {
  if (!js::call_at(binding.initial()) || !binding.assignments.empty()) return {};
  std::set<std::string> members;
  for (const auto& read : binding.reads) {
    const std::string member = read.parent().field("object") == read ? js::property_of(read.parent()) : "";
    if (!is_render_result_member(member)) return {};
    members.insert(member);
  }
  return members;
}

// Testing Library's `render` loses its `rtl` alias once Enzyme's `render` is no longer imported.
Edits without_aliases(const TestFile& file) {
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    const std::string name = binding.imported_name();
    const auto has_same_name = [&](const Binding& other) { return other.name.text() == name; };
    if ((binding.module() != kTestingLibrary && !binding.module().ends_with(kHelpersModule)) ||
        !binding.name.text().starts_with("rtl") || std::ranges::any_of(file.bindings().all(), has_same_name))
      continue;
    edits.push_back({binding.name.parent().span(), name});
    for (const auto& read : binding.reads) edits.push_back({read.span(), name});
  }
  return edits;
}

// `const view = render(...)` with `view.container` becomes `const { container } = render(...)`.
Edits destructured(const RewriteContext& context, const TestFile& file) {
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    const std::set<std::string> members = members_read_from(binding);
    const auto conflicts = [&](const Binding& other) {
      const bool overlaps = other.scope.holds(binding.scope) || binding.scope.holds(other.scope);
      return &other != &binding && overlaps &&
             (members.contains(std::string(other.name.text())) || !members_read_from(other).empty());
    };
    // Skip cases still on Enzyme: a wrapper also has `unmount`, which would lose its `this` if destructured.
    const Case* test = members.empty() ? nullptr : file.case_around(binding.name.span());
    if (members.empty() || never_held_a_wrapper(context, binding) || (test != nullptr && file.uses_enzyme(*test)) ||
        std::ranges::any_of(file.bindings().all(), conflicts))
      continue;
    const Span declared{binding.name.span().begin, binding.initial().span().begin};
    edits.push_back({declared, fmt::format("{{ {} }} = ", join({members.begin(), members.end()}, ", "))});
    for (const auto& read : binding.reads) edits.push_back({read.parent().span(), js::property_of(read.parent())});
  }
  return edits;
}

// A render result that cannot be destructured is renamed from `wrapper` to `view`.
Edits renamed(const RewriteContext& context, const TestFile& file) {
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    const auto uses_render_result = [](const Node& read) {
      return is_render_result_member(js::property_of(read.parent())) || is_control(js::property_of(read.parent()));
    };
    const auto is_taken = [&](const Node& name) { return name.text() == "view"; };
    if (binding.name.text() != "wrapper" || binding.is_parameter || binding.reads.empty() ||
        never_held_a_wrapper(context, binding) || !std::ranges::all_of(binding.reads, uses_render_result))
      continue;
    const auto only_unmounts = [](const Node& read) { return js::property_of(read.parent()) == "unmount"; };
    const auto is_on_enzyme = [&](const Case& test) {
      return file.uses_enzyme(test) &&
             std::ranges::count(file.code_of(test), binding.declaration) + int(test.node().holds(binding.name)) > 0;
    };
    if (std::ranges::all_of(binding.reads, only_unmounts) || std::ranges::any_of(file.cases(), is_on_enzyme) ||
        binding.name.kind() != "identifier" || std::ranges::any_of(js::names_in(binding.scope), is_taken))
      continue;
    edits.push_back({binding.name.span(), "view"});
    for (const auto& read : binding.reads) edits.push_back({read.span(), "view"});
    for (const auto& assignment : binding.assignments) edits.push_back({assignment.field("left").span(), "view"});
  }
  return edits;
}

// The rules put each cast and `await` in parentheses, and cast each element, whether its place needs that or not.
Edits without_needless_syntax(const TestFile& file, const std::string& original) {
  Edits edits;
  for (const auto& group : js::all_of_kind(file.root(), "parenthesized_expression")) {
    const Node inner = group.named_children().front(), parent = group.parent();
    const bool stands_alone = is_one_of(parent.kind(), {"arguments", "variable_declarator", "assignment_expression",
                                                        "return_statement", "arrow_function", "array"});
    if (!stands_alone || !is_one_of(inner.kind(), {"as_expression", "await_expression", "binary_expression"}) ||
        contains(original, group.text()))
      continue;
    const Span kept =
        (inner.kind() == "as_expression" && js::call_taking(group).is("", "expect") ? inner.named_children().front()
                                                                                    : inner)
            .span();
    edits.push_back({{group.span().begin, kept.begin}, ""});
    edits.push_back({{kept.end, group.span().end}, ""});
  }
  return edits;
}

// Two ways to say that a wrapper is there may have become the same assertion.
Edits without_repeated_assertions(const TestFile& file, const std::string& original) {
  Edits edits;
  for (const auto& statement : js::all_of_kind(file.root(), "expression_statement")) {
    if (statement.text().starts_with("expect(") && statement.text() == statement.previous().text() &&
        !contains(original, statement.text()))
      edits.push_back(removal(statement));
  }
  return edits;
}

// `Connect(WithStyles(Cart))` becomes `Cart`, unless another child has that name within it.
std::string with_short_stub_names(const RewriteContext& context, std::string text) {
  static const Regex wrapping(R"(^.*\(|\)+$)");
  std::map<std::string, std::set<std::string>> by_short_name;
  Strings opened;
  for (const auto& plan : context.original.recording.stub_plans) {
    append(opened, plan.opened);
    for (const Strings* names : {&plan.children, &plan.opened}) {
      for (const auto& name : *names) {
        std::string inner = name;
        wrapping.replace_all(inner, "");
        by_short_name[inner].insert(name);
      }
    }
  }
  for (const auto& [inner, names] : by_short_name) {
    const std::string& name = *names.begin();
    if (names.size() > 1 || inner == "ForwardRef" || has(opened, name) || contains(context.original.file.text(), name))
      continue;
    for (const char quote : {'"', '\''}) text = replace_all(text, js::quoted(name, quote), js::quoted(inner, quote));
  }
  return text;
}

// simulate() was often awaited, although it never gave a promise.
Edits without_needless_awaits(const TestFile& file, const std::string& original) {
  Edits edits;
  for (const auto& wait : js::all_of_kind(file.root(), "await_expression")) {
    const Node awaited = wait.named_children().front();
    const Node callback = js::function_around(wait);
    // An earlier `await` lets promises settle before the statement after it.
    const bool ends_act =
        js::call_taking(callback).name == "act" && callback.field("body").named_children().back() == wait.parent();
    if (ends_act && awaited.text().starts_with("fireEvent.") && !contains(original, wait.text()))
      edits.push_back({{wait.span().begin, awaited.span().begin}, ""});
  }
  return edits;
}

Edits made_async(const TestFile& file) {
  std::set<std::size_t> starts;
  for (const auto& test : file.cases()) {
    const Node function = test.body().parent();

    for (const auto& wait : js::all_of_kind(function, "await_expression")) {
      if (js::function_around(wait) == function && !function.text().starts_with("async"))
        starts.insert(function.span().begin);
    }
  }
  Edits edits;
  for (const std::size_t start : starts) edits.push_back({{start, start}, "async "});
  return edits;
}

}  // namespace

Edits without_needless_variables(const TestFile& file, const std::string& original) {
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    if (binding.reads.size() != 1 || binding.assignments.size() != 1 || binding.initial()) continue;
    const Node result = binding.reads.front().parent(), assignment = binding.assignments.front();
    if (result.kind() != "return_statement" || result.previous() != assignment.parent() ||
        contains(original, assignment.text()))
      continue;
    edits.push_back({{assignment.span().begin, assignment.field("right").span().begin}, "return "});
    edits.push_back(removal(result));
  }
  return edits;
}

Edits with_single_queries(const TestFile& file, const std::string& original) {
  const auto counts_one = [](const Node& read) {
    const Expectation count = expectation_with_subject(read);
    return count && !count.is_negated && count.matcher.name == "toHaveLength" && count.matcher[0].text() == "1";
  };
  const auto takes_first = [](const Node& read) { return read.parent().text() == fmt::format("{}[0]", read.text()); };
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    const Call query = js::call_at(binding.initial());
    const Expectation only =
        binding.reads.size() == 1 ? expectation_with_subject(binding.reads.front()) : Expectation();
    if (query.name.starts_with("queryAllBy") && !contains(original, query.node.text()) && only && !only.is_negated &&
        only.matcher.name == "toHaveLength" && only.matcher[0].text() == "0") {
      edits.push_back({query.callee.field("property").span(), replace_all(std::string(query.name), "AllBy", "By")});
      edits.push_back(
          {only.matcher.node.span(), fmt::format("expect({}).not.toBeInTheDocument()", binding.name.text())});
    }
    if (!query.name.starts_with("getAllBy") || !binding.assignments.empty() || contains(original, query.node.text()) ||
        std::ranges::none_of(binding.reads, counts_one) ||
        !std::ranges::all_of(binding.reads, [&](const Node& read) { return counts_one(read) || takes_first(read); }))
      continue;
    edits.push_back({query.callee.field("property").span(), replace_all(std::string(query.name), "AllBy", "By")});
    for (const auto& read : binding.reads) {
      edits.push_back(takes_first(read) ? Edit{read.parent().span(), std::string(read.text())}
                                        : Edit{expectation_with_subject(read).matcher.node.span(),
                                               fmt::format("expect({}).toBeInTheDocument()", read.text())});
    }
  }
  return edits;
}

Edits with_views_renamed(const RewriteContext& context, const TestFile& file) {
  const auto holds_root = [&](const Node& read) {
    const WrapperAccess* use = context.uses.first_on(read);
    return use != nullptr && use->is_root;
  };
  std::set<std::string_view> names_of_roots;
  for (const auto& binding : context.original.file.bindings().all()) {
    if (std::ranges::any_of(binding.reads, holds_root)) names_of_roots.insert(binding.name.text());
  }
  Nodes taken;
  for (const auto& binding : file.bindings().all()) {
    if (binding.name.text() == "view") taken.push_back(binding.scope);
  }
  Edits edits;
  for (const auto& binding : file.bindings().all()) {
    const auto overlaps = [&](const Node& scope) { return scope.holds(binding.scope) || binding.scope.holds(scope); };
    const auto is_plain = [](const Node& read) { return read.kind() == "identifier"; };
    if (!names_of_roots.contains(binding.name.text()) || !binding.initial() || !binding.assignments.empty() ||
        file.uses_enzyme(binding.initial()) || std::ranges::any_of(taken, overlaps) ||
        !std::ranges::all_of(binding.reads, is_plain))
      continue;
    taken.push_back(binding.scope);
    edits.push_back({binding.name.span(), "view"});
    for (const auto& read : binding.reads) edits.push_back({read.span(), "view"});
  }
  return edits;
}

Edits with_destructuring(const TestFile& file, const std::string& original) {
  Edits edits;
  for (const auto& item : js::all_of_kind(file.root(), "subscript_expression")) {
    const Node parent = item.parent(), list = item.field("object");
    const Node name = parent.field(parent.kind() == "assignment_expression" ? "left" : "name");
    int index = 0;
    // Without semicolons, a statement that starts with a bracket would continue the line before it.
    const bool fits = parent.kind() == "variable_declarator"
                          ? !parent.field("type")
                          : parent.kind() == "assignment_expression" && parent.parent().text().ends_with(';');
    if (!fits || name.kind() != "identifier" || contains(original, parent.text()) ||
        !Regex(R"((\d))").matches(item.field("index").text(), &index))
      continue;
    edits.push_back({name.span(), fmt::format("[{}{}]", join(Strings(index, ", "), ""), name.text())});
    edits.push_back({{list.span().end, item.span().end}, ""});
  }
  return edits;
}

std::string simplified(const RewriteContext& context, std::string text) {
  const TestFile& before = context.original.file;
  const auto edit = [&](const std::function<Edits(const TestFile&)>& step) {
    text = without_removed_lines(apply_edits(text, step(TestFile(before.path(), text, before.reader()))));
  };
  edit(made_async);
  edit([&](const TestFile& file) { return without_needless_syntax(file, before.text()); });
  edit([&](const TestFile& file) { return without_repeated_assertions(file, before.text()); });
  edit([&](const TestFile& file) { return destructured(context, file); });
  edit([&](const TestFile& file) { return renamed(context, file); });
  edit([&](const TestFile& file) { return without_needless_awaits(file, before.text()); });
  edit(without_aliases);
  return with_short_stub_names(context, text);
}

}  // namespace regreen::enzyme
