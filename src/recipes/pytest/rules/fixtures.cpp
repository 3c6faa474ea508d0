// Set-up, tear-down, clean-ups and the test's name. As in unittest, a tear-down runs only after a set-up that
// succeeded, and clean-ups run last, in any case.

#include <array>

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

struct HookPair {
  std::string_view set_up, tear_down;
  std::string_view suffix;  // of the fixtures' names
  std::string_view level;   // as in setup_method
  std::string_view scope;
};

constexpr std::array kHookPairs = {
    HookPair{"setUp", "tearDown", "", "method", ""},
    HookPair{"setUpClass", "tearDownClass", "_class", "class", "scope=\"class\", "},
    HookPair{"setUpModule", "tearDownModule", "_module", "module", "scope=\"module\", "},
};

bool is_super(const Node& node) { return node.kind() == "call" && node.field("function").text() == "super"; }

// For a call such as super().setUp(): whether it reaches a hook of the project, in each class that it runs for.
std::set<bool> successors_of(Suite& suite, const Module& module, const Node& call) {
  const Node function = call.field("function"), object = function.field("object");
  const std::string_view hook = function.field("attribute").text();
  const Class* owner = is_hook(hook) ? suite.class_around(module, call) : nullptr;
  if (owner == nullptr || !suite.serves_tests(*owner)) return {};
  const auto has_hook = [&](const Class* base) { return base->members.contains(hook); };
  if (!is_super(object)) {
    const Class* named = object.text() == "self" ? nullptr : suite.class_named(module, object);
    if (named != nullptr) return {std::ranges::any_of(named->lookup_order, has_hook)};
    return object.text() == "self" ? std::set{suite.defines(*owner, hook)} : std::set<bool>();
  }
  std::set<bool> found;
  for (const Class* heir : suite.heirs_of(*owner)) {
    const Classes& order = heir->lookup_order;
    if (heir->is_collected()) found.insert(std::any_of(std::ranges::find(order, owner) + 1, order.end(), has_hook));
  }
  if (found.empty()) found.insert(std::any_of(owner->lookup_order.begin() + 1, owner->lookup_order.end(), has_hook));
  return found;
}

// A fixture cannot be called, so hooks that code calls become pytest's setup_method and the like.
bool must_stay_callable(const RuleInput& input, const HookPair& pair) {
  const Regex use(fmt::format(
      R"(\.({0}|{1})\b|[^ ] ?\b({0}|{1})\b ?[=,)]|\b({0}|{1}) =|\b(set_up|tear_down){2}\b|  (setUpModule|tearDownModule)\()",
      pair.set_up, pair.tear_down, pair.suffix));
  return std::ranges::any_of(input.modules, [&](const Module* module) { return use.search(module->text()); });
}

// Inserts `yield` before the body's first statement, but for a docstring.
Edit added_yield(const Module& module, const Node& function) {
  const std::vector<Node> statements = function.field("body").named_children();
  const Node& first = statements.front();
  const std::string gap = module.has_own_lines(first) ? "\n" + module.indentation(first) : "; ";
  if (first.kind() == "pass_statement") return {first.span(), "yield"};
  if (is_docstring(first)) return {{first.span().end, first.span().end}, gap + "yield"};
  return {{first.span().begin, first.span().begin}, "yield" + gap};
}

void make_fixture(const RuleInput& input, const Node& function, const HookPair& pair, bool follows_set_up,
                  Edits& edits) {
  const bool is_set_up = function.field("name").text() == pair.set_up;
  const std::size_t start = with_decorators(function).span().begin;
  input.needs.imports.insert("pytest");
  edits.push_back({{start, start},
                   fmt::format("@pytest.fixture({}autouse=True)\n{}", pair.scope, input.module.indentation(function))});
  edits.push_back(
      {function.field("name").span(), fmt::format("{}{}", is_set_up ? "set_up" : "tear_down", pair.suffix)});
  if (is_set_up) return;
  const std::vector<Node> parameters = function.field("parameters").named_children();
  const std::size_t end =
      parameters.empty() ? function.field("parameters").span().end - 1 : parameters.back().span().end;
  if (follows_set_up)
    edits.push_back({{end, end}, fmt::format("{}set_up{}", parameters.empty() ? "" : ", ", pair.suffix)});
  // A generator does not return None.
  if (const Node type = function.field("return_type"))
    edits.push_back({{function.field("parameters").span().end, type.span().end}, ""});
  edits.push_back(added_yield(input.module, function));
}

// Whether a tear-down could not ask for the set-up, since only some of the classes that it runs for have one.
bool has_uneven_hooks(const RuleInput& input, const HookPair& pair) {
  for (const Module* module : input.modules) {
    for (const Class* owner : input.suite.classes_in(*module)) {
      const auto has_set_up = [&](const Class* base) { return base->members.contains(pair.set_up); };
      if (owner->members.contains(pair.tear_down) && input.suite.defines(*owner, pair.set_up) &&
          std::ranges::none_of(owner->lookup_order, has_set_up))
        return true;
    }
  }
  return false;
}

void convert_hook_pair(const RuleInput& input, const HookPair& pair, Edits& edits) {
  const Module& module = input.module;
  if (!has_word(module.text(), pair.set_up) && !has_word(module.text(), pair.tear_down)) return;
  const bool stays_callable = must_stay_callable(input, pair) || has_uneven_hooks(input, pair);
  const bool borrows_test =
      std::ranges::any_of(module.all("call"), [&](const Node& call) { return makes_test_case(input, call); });
  for (const Node& name : module.all("identifier")) {
    if (name.text() != pair.set_up && name.text() != pair.tear_down) continue;
    const Node parent = name.parent();
    const bool is_definition = parent.kind() == "function_definition";
    const Node around = enclosing(name, "class_definition");
    const Class* owner = around ? input.suite.class_around(module, parent.field("body")) : nullptr;
    if (is_definition && pair.level != "module" && (owner == nullptr || !input.suite.serves_tests(*owner))) continue;
    if (parent.kind() == "attribute" && !borrows_test && successors_of(input.suite, module, parent.parent()).empty())
      continue;
    // Any other decorator would hide the parameters from pytest, or end its effect at the `yield`.
    const std::vector<Node> decorators = is_definition ? decorators_of(parent) : std::vector<Node>();
    const bool is_wrapped =
        std::ranges::any_of(decorators, [](const Node& node) { return trim(node.text()) != "@classmethod"; });
    if (is_wrapped && (stays_callable || name.text() == pair.tear_down)) continue;
    if (stays_callable) {
      edits.push_back(
          {name.span(), fmt::format("{}_{}", name.text() == pair.set_up ? "setup" : "teardown", pair.level)});
    } else if (is_definition) {
      const bool has_set_up =
          owner != nullptr ? input.suite.defines(*owner, pair.set_up) : has_word(module.text(), pair.set_up);
      make_fixture(input, parent, pair, has_set_up, edits);
    }
  }
}

}  // namespace

bool is_hook(std::string_view name) {
  return std::ranges::any_of(kHookPairs,
                             [&](const HookPair& pair) { return name == pair.set_up || name == pair.tear_down; });
}

bool has_uncertain_successor(Suite& suite, const Module& module, const Node& call) {
  return successors_of(suite, module, call).size() > 1;
}

// unittest makes an instance for each test, so a constructor that only hands on its arguments is a set-up.
bool can_become_set_up(const Suite& suite, const Class& owner) {
  static const Regex hands_on(R"((super\([\w, ]*\)|[\w.]*TestCase)\.__init__\([\w*=, ]*\))");
  const auto found = owner.members.find("__init__");
  if (found == owner.members.end() || !owner.is_test_case() || suite.defines(owner, "setUp")) return false;
  const auto has_another = [&](const Class* heir) {
    return std::ranges::any_of(heir->lookup_order,
                               [&](const Class* base) { return base != &owner && base->members.contains("__init__"); });
  };
  const Node body = found->second.field("body");
  const std::vector<Node> statements = body.named_children();
  if (statements.empty() || !hands_on.matches(statements[0].text()) || !decorators_of(found->second).empty() ||
      std::ranges::any_of(suite.heirs_of(owner), has_another))
    return false;
  const std::string_view rest = body.text().substr(statements[0].span().end - body.span().begin);
  return std::ranges::none_of(found->second.field("parameters").tokens(), [&](const Node& token) {
    return token.kind() == "identifier" && token.text() != "self" && has_word(rest, token.text());
  });
}

Edits convert_constructors(const RuleInput& input) {
  Edits edits;
  for (const Class* owner : input.suite.classes_in(input.module)) {
    if (!can_become_set_up(input.suite, *owner)) continue;
    const Node function = owner->members.at("__init__");
    edits.push_back({{function.field("name").span().begin, function.field("parameters").span().end}, "setUp(self)"});
    edits.push_back(input.module.removal(function.field("body").named_children().front()));
  }
  return edits;
}

Edits remove_empty_hook_calls(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    const Node statement = call.parent().kind() == "return_statement" ? call.parent() : statement_of(call);
    if (statement && successors_of(input.suite, input.module, call) == std::set{false})
      edits.push_back(input.module.removal(statement));
  }
  return edits;
}

Edits convert_instance_members(const RuleInput& input) {
  // Each member of TestCase, with what takes its place and the fixture that provides that.
  static const std::map<std::string, std::pair<std::string, std::string>> replacements = {
      {"addCleanup", {"_cleanups.callback", "_cleanups"}},
      {"enterContext", {"_cleanups.enter_context", "_cleanups"}},
      {"doCleanups", {"_cleanups.close", "_cleanups"}},
      {"addClassCleanup", {"_class_cleanups.callback", "_class_cleanups"}},
      {"enterClassContext", {"_class_cleanups.enter_context", "_class_cleanups"}},
      {"doClassCleanups", {"_class_cleanups.close", "_class_cleanups"}},
      {"_testMethodName", {"_test_name", "_test_names"}},
      {"id", {"_test_id", "_test_names"}},
  };
  // The fixture is the module's, since pytest sets those up before a class's own. A helper anywhere may need it.
  const bool has_tests = std::ranges::any_of(input.suite.classes_in(input.module), &Class::is_collected);
  Edits edits;
  for (const Module* module : input.modules) {
    const auto is_mentioned = [&](const auto& entry) {
      return contains(module->text(), entry.first == "id" ? ".id(" : entry.first);
    };
    if (std::ranges::none_of(replacements, is_mentioned)) continue;
    for (const Node& attribute : module->all("attribute")) {
      const auto found = replacements.find(test_case_member(input.suite, *module, attribute));
      if (found == replacements.end()) continue;
      const auto& [replacement, fixture] = found->second;
      const Node replaced = found->first == "id" ? attribute.parent() : attribute;
      if (module == &input.module)
        edits.push_back({{attribute.field("attribute").span().begin, replaced.span().end}, replacement});
      if (!has_tests) continue;
      input.needs.helpers.insert(fixture);
      input.needs.imports.insert("pytest");
      if (fixture.ends_with("cleanups")) input.needs.imports.insert("contextlib");
    }
  }
  return edits;
}

Edits convert_hooks(const RuleInput& input) {
  Edits edits;
  for (const HookPair& pair : kHookPairs) convert_hook_pair(input, pair, edits);
  return edits;
}

}  // namespace regreen::pytest
