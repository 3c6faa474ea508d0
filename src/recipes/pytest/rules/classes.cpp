// Classes lose TestCase, and get names by which pytest collects what unittest did.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

// Also true of a class that gets its tests only when the module runs, from a decorator or from setattr.
bool needs_collected_name(const Suite& suite, const Class& found) {
  if (!found.is_test_case() || found.name.starts_with("Test") || enclosing(found.node, "class_definition"))
    return false;
  return found.has_tests() || (suite.heirs_of(found).size() == 1 && contains(found.module->text(), "setattr"));
}

// Whether the mixin counts on a subclass. If not, it may have run under pytest all along, and must go on doing so.
bool cannot_run_alone(const Class& mixin) {
  static const Regex use(R"(\b(?:self|cls)\.(\w+))");
  std::string code;
  for (const Class* base : mixin.lookup_order) code += base->node.text();
  const auto is_provided = [&](const std::string& name) {
    return contains(code, fmt::format("self.{} = ", name)) ||
           std::ranges::any_of(mixin.lookup_order, [&](const Class* base) {
             const auto member = base->members.find(name);
             return member != base->members.end() && member->second.field("right").kind() != "none";
           });
  };
  std::string name;
  for (std::string_view rest = code; use.find_next(rest, &name);) {
    if (!is_provided(name)) return true;
  }
  return is_provided("setUp") || is_provided("setUpClass");
}

std::set<std::string> names_of_tests_in(const std::vector<const Module*>& modules) {
  static const Regex word(R"(\b((?:Shared)?Test\w*))", Regex::bytes);
  std::set<std::string> names;
  std::string name;
  for (const Module* module : modules) {
    for (std::string_view rest = module->text(); word.find_next(rest, &name);) names.insert(name);
  }
  return names;
}

// Gives each class the name that `wanted_name` returns for it, if any, in all modules.
Edits renamed(const RuleInput& input, const std::function<std::string(const Class&)>& wanted_name) {
  std::map<std::string, std::string, std::less<>> names;
  std::set<std::string> taken;  // the words that a new name might be, gathered once since the texts may be long
  for (const Module* module : input.modules) {
    for (const Class* found : input.suite.classes_in(*module)) {
      const std::string wanted = wanted_name(*found);
      if (wanted.empty() || names.contains(found->name)) continue;
      std::string name = wanted;
      if (taken.empty()) taken = names_of_tests_in(input.modules);
      for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}{}", wanted, number);
      names[found->name] = name;
    }
  }
  // A class of tests may have the name of the class that it tests.
  const auto is_renamed = [&](const Class* found) {
    return found != nullptr && found->module != nullptr && !wanted_name(*found).empty();
  };
  const auto means_renamed_class = [&](const Node& name) {
    Classes own = input.suite.classes_in(input.module);
    std::erase_if(own, [&](const Class* found) { return found->name != name.text(); });
    if (!own.empty()) return input.module.unittest_name(name) != "TestCase" && std::ranges::any_of(own, is_renamed);
    const Class* meant = input.suite.class_named(input.module, name);
    return meant != nullptr ? is_renamed(meant) : input.module.full_name(name).empty();
  };
  Edits edits;
  for (const Node& name : input.module.all("identifier")) {
    const auto found = names.find(name.text());
    if (found == names.end()) continue;
    const Node parent = name.parent();
    const bool is_member = parent.kind() == "attribute" && parent.field("attribute") == name;
    if (is_member ? is_renamed(input.suite.class_named(input.module, parent)) : means_renamed_class(name))
      edits.push_back({name.span(), found->second});
  }
  return edits;
}

Edits mark_classes(const RuleInput& input) {
  Edits edits;
  for (const Class* found : input.suite.classes_in(input.module)) {
    if (!needs_collected_name(input.suite, *found) || found->members.contains("__test__")) continue;
    const Node first = found->node.field("body").named_children().front();
    const std::string gap = input.module.has_own_lines(first) ? "\n\n" + input.module.indentation(first) : "; ";
    const Span span = first.span();
    edits.push_back(is_docstring(first) ? Edit{{span.end, span.end}, fmt::format("{}__test__ = True", gap)}
                                        : Edit{{span.begin, span.begin}, fmt::format("__test__ = True{}", gap)});
  }
  return edits;
}

// Whether the module assigns new members to its name for TestCase, and replaces none that unittest has.
bool only_adds_members(const Module& module, std::string_view name) {
  static const Regex own(R"((_|test|fail|skip|subTest|add|enter|do[A-Z])\w*|run|runTest|debug|id)");
  bool adds = false;
  for (const Node& assignment : module.all("assignment")) {
    const Node target = assignment.field("left");
    if (target.field("object").text() != name) continue;
    const std::string_view member = target.field("attribute").text();
    if (is_assertion_method(member) || is_hook(member) || own.matches(member)) return false;
    adds = true;
  }
  return adds && !has_word(module.text(), "setattr");
}

}  // namespace

// A module that adds methods to TestCase itself gets a class of that name to hold them, which its users then import.
Edits subclass_patched_test_case(const RuleInput& input) {
  const Module& module = input.module;
  const auto import = module.imports().find("TestCase");
  if (import == module.imports().end() || import->second != "unittest.TestCase" ||
      !only_adds_members(module, "TestCase"))
    return {};
  std::vector<Node> mentions = module.all("identifier");
  std::erase_if(mentions, [](const Node& name) { return name.text() != "TestCase"; });
  if (enclosing(mentions[0], "import_from_statement").parent() != module.root()) return {};
  Node first_use = mentions[1];
  while (first_use.parent() != module.root()) first_use = first_use.parent();
  const std::string base = Module::unused_name(module.root(), "_TestCase");
  const std::size_t start = module.start_with_comments(first_use);
  return {{mentions[0].span(), "TestCase as " + base},
          {{start, start}, fmt::format("class TestCase({}):\n    pass\n\n\n", base)}};
}

Edits rename_mixins(const RuleInput& input) {
  return renamed(input, [&](const Class& found) {
    return input.suite.is_mixin_named_as_test(found) && cannot_run_alone(found) ? "Shared" + found.name : "";
  });
}

Edits rename_classes(const RuleInput& input) {
  static const Regex affix("^_+|_?(Tests?|TestCases?|TestSuite)$");
  if (!input.strategy.renames_classes) return mark_classes(input);
  return renamed(input, [&](const Class& found) {
    std::string stem = found.name;
    affix.replace_all(stem, "");
    return needs_collected_name(input.suite, found) ? "Test" + stem : "";
  });
}

bool makes_test_case(const RuleInput& input, const Node& call) {
  static const Regex class_name(R"((\w+\.)*_?[A-Z]\w*)");
  const Node function = call.field("function");
  const Class* made = class_name.matches(function.text()) ? input.suite.class_named(input.module, function) : nullptr;
  return made != nullptr && made->module != nullptr && made->is_test_case();
}

// A test may make a TestCase to borrow its methods. Only unittest's constructor takes the name of a test.
Edits remove_method_names(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    const std::vector<Node> arguments = call.field("arguments").named_children();
    if (arguments.size() == 1 && arguments[0].kind() == "string" && makes_test_case(input, call))
      edits.push_back({call.field("arguments").span(), "()"});
  }
  return edits;
}

Edits remove_settings(const RuleInput& input) {
  static const Regex setting(R"(((self|cls)\.)?(maxDiff|longMessage))");
  Edits edits;
  std::set<std::size_t> blocks;  // one statement of a block in a round, so that the last can leave a `pass`
  for (const Node& assignment : input.module.all("assignment")) {
    const Node statement = statement_of(assignment);
    if (statement && enclosing(statement, "class_definition") && setting.matches(assignment.field("left").text()) &&
        blocks.insert(statement.parent().span().begin).second)
      edits.push_back(input.module.removal(statement));
  }
  return edits;
}

Edits remove_test_case_bases(const RuleInput& input) {
  Edits edits;
  for (const Class* found : input.suite.classes_in(input.module)) {
    const Node list = found->node.field("superclasses");
    const std::vector<Node> bases = list.named_children();
    // A class that a function makes is usually run by that function, with unittest's own machinery.
    for (std::size_t i = 0; i < bases.size() && !found->is_local(); ++i) {
      const Class* base = input.suite.class_named(input.module, bases[i]);
      if (base == nullptr || base->module != nullptr) continue;
      edits.push_back(bases.size() == 1 ? Edit{list.span(), ""} : removal_of_item(bases, i));
    }
  }
  return edits;
}

}  // namespace regreen::pytest
