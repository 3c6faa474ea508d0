// The top of a file: imports and helper functions.

#include "base/assets.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

bool is_import(const Node& node) {
  return is_one_of(node.kind(), {"import_statement", "import_from_statement", "future_import_statement"});
}

bool is_from_unittest(std::string_view name) {
  return is_one_of(name.substr(0, name.find('.')), {"unittest", "unittest2"}) && !contains(name, "mock");
}

bool is_used(const Module& module, std::string_view name) {
  return std::ranges::any_of(module.all("identifier"), [&](const Node& node) {
    return node.text() == name && !is_defined_locally(node) && !enclosing(node, "import_statement") &&
           !enclosing(node, "import_from_statement") && !is_alias_for_unittest(module, node.parent()) &&
           !(node.parent().kind() == "attribute" && node.parent().field("attribute") == node) &&
           !(node.parent().kind() == "keyword_argument" && node.parent().field("name") == node);
  });
}

// Whether another module takes the name from this one.
bool is_passed_on(const RuleInput& input, std::string_view name) {
  return std::ranges::any_of(input.modules, [&](const Module* other) {
    if (other == &input.module || !other->imports().contains(name)) return false;
    const std::string& dotted = other->imports().find(name)->second;
    return input.suite.imported_module(*other, dotted.substr(0, dotted.rfind('.') + 1)) == &input.module &&
           is_used(*other, name);
  });
}

Edits removal_from_exports(const Module& module, std::string_view name) {
  for (const Node& assignment : module.all("assignment")) {
    if (assignment.field("left").text() != "__all__") continue;
    const std::vector<Node> items = assignment.field("right").named_children();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items[i].text().substr(1, items[i].text().size() - 2) == name)
        return {items.size() == 1 ? Edit{assignment.field("right").span(), "[]"} : removal_of_item(items, i)};
    }
  }
  return {};
}

// The start of the first definition, with the comments directly above it.
std::size_t start_of_definitions(const Module& module) {
  for (const Node& statement : module.root().named_children()) {
    if (!holds_kind(statement, {"class_definition", "function_definition"}) || statement.kind() == "try_statement")
      continue;
    return module.start_with_comments(statement);
  }
  return module.text().size();
}

Edit added_import(const Module& module, const std::string& name) {
  // The first run of imports. Later ones may depend on code between them, such as a change to sys.path.
  std::vector<Node> imports;
  std::size_t first_code = module.text().size();
  for (const Node& statement : module.root().named_children()) {
    if (is_docstring(statement)) continue;
    if (!is_import(statement)) {
      first_code = statement.span().begin;
      break;
    }
    imports.push_back(statement);
  }
  const std::string line = fmt::format("import {}\n", name);
  if (imports.empty()) return {{first_code, first_code}, line + "\n\n"};
  const auto of_unittest =
      std::ranges::find_if(imports, [](const Node& node) { return has_word(node.text(), "unittest"); });
  if (name == "pytest" || imports.back().kind() == "future_import_statement") {
    // After the paragraph that has unittest, which is the standard library's.
    auto last = of_unittest != imports.end() ? of_unittest : imports.end() - 1;
    const auto end_of = [&](const Node& node) { return whole_lines(module.text(), node.span()).end; };
    while (last + 1 != imports.end() && end_of(*last) == (last + 1)->span().begin) ++last;
    return {{end_of(*last), end_of(*last)}, "\n" + line};
  }
  const auto next = std::ranges::find_if(imports, [&](const Node& node) {
    return node.kind() == "import_from_statement" || (node.kind() == "import_statement" && node.text() > line) ||
           node == imports.back();
  });
  const std::size_t start = whole_lines(module.text(), next->span()).begin;
  return {{start, start}, line};
}

}  // namespace

Edits add_needs(const RuleInput& input) {
  const Module& module = input.module;
  Edits edits;
  for (const auto& name : input.needs.imports) {
    const auto imports_it = [&](const Node& statement) {
      return statement.kind() == "import_statement" &&
             std::ranges::any_of(statement.named_children(), [&](const Node& item) { return item.text() == name; });
    };
    if (std::ranges::none_of(module.root().named_children(), imports_it)) edits.push_back(added_import(module, name));
  }
  const std::size_t start = start_of_definitions(module);
  const std::vector<Node>& blocks = module.all("block");
  const std::vector<Node> statements = blocks.empty() ? blocks : blocks.front().named_children();
  const std::string step = statements.empty() ? "    " : module.indentation_step(statements.front());
  for (const auto& name : input.needs.helpers) {
    const std::string code = replace_all(asset(fmt::format("pytest/templates/{}.py.txt", name)), "    ", step);
    if (!contains(module.text(), code)) edits.push_back({{start, start}, fmt::format("{}\n\n", code)});
  }
  return edits;
}

Edits remove_unused_aliases(const RuleInput& input) {
  const Module& module = input.module;
  for (const Node& assignment : module.all("assignment")) {
    const std::string_view name = assignment.field("left").text();
    if (!is_alias_for_unittest(module, assignment) || is_used(module, name) || is_passed_on(input, name)) continue;
    Edits edits = removal_from_exports(module, name);
    edits.push_back(module.removal(assignment.parent()));
    return edits;
  }
  return {};
}

Edits remove_unused_imports(const RuleInput& input) {
  const Module& module = input.module;
  Edits edits;
  module.root().walk([&](const Node& statement) {
    if (!is_import(statement) || !edits.empty()) return edits.empty();
    const Node from = statement.field("module_name");
    std::vector<Node> items = statement.named_children();
    if (from) std::erase(items, from);
    for (std::size_t i = 0; i < items.size() && edits.empty(); ++i) {
      const bool is_aliased = items[i].kind() == "aliased_import";
      const std::string_view name = (is_aliased ? items[i].field("name") : items[i]).text();
      const std::string_view bound = is_aliased ? items[i].field("alias").text() : name.substr(0, name.find('.'));
      const bool is_unittest = from ? is_from_unittest(fmt::format("{}.{}", from.text(), name)) ||
                                          is_one_of(name, {"unittest", "TestCase"}) ||
                                          is_from_unittest(module.meaning_of(bound))
                                    : is_from_unittest(name);
      if (!is_unittest || name == "*" || is_used(module, bound) || is_passed_on(input, bound)) continue;
      // The choice between unittest2 and unittest goes as a whole.
      const Node attempt = enclosing(statement, "try_statement");
      const bool is_choice =
          attempt && items.size() == 1 && lines_of(attempt.text()).size() == 4 && has_word(attempt.text(), "unittest2");
      edits.push_back(items.size() == 1 ? module.removal(is_choice ? attempt : statement) : removal_of_item(items, i));
    }
    return false;
  });
  return edits;
}

}  // namespace regreen::pytest
