// Set-up, tear-down and clean-ups. As in unittest, a tear-down runs only after a set-up that succeeded, and clean-ups
// run last, in any case.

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
  return std::ranges::any_of(input.paths, [&](const std::string& path) {
    const Module* module = input.suite.module(path);
    return module != nullptr && use.search(module->text());
  });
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
  for (const auto& path : input.paths) {
    const Module* module = input.suite.module(path);
    for (const Class* owner : module != nullptr ? input.suite.classes_in(*module) : Classes()) {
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

Edits remove_empty_hook_calls(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    const Node statement = call.parent().kind() == "return_statement" ? call.parent() : statement_of(call);
    if (statement && successors_of(input.suite, input.module, call) == std::set{false})
      edits.push_back(input.module.removal(statement));
  }
  return edits;
}

Edits convert_cleanups(const RuleInput& input) {
  static const std::map<std::string, std::string> replacements = {
      {"addCleanup", "_cleanups.callback"},
      {"enterContext", "_cleanups.enter_context"},
      {"doCleanups", "_cleanups.close"},
      {"addClassCleanup", "_class_cleanups.callback"},
      {"enterClassContext", "_class_cleanups.enter_context"},
      {"doClassCleanups", "_class_cleanups.close"},
  };
  Edits edits;
  for (const Node& attribute : input.module.all("attribute")) {
    const auto found = replacements.find(test_case_member(input.suite, input.module, attribute));
    if (found != replacements.end()) edits.push_back({attribute.field("attribute").span(), found->second});
  }
  // The fixture is the module's, since pytest sets those up before a class's own. A helper anywhere may add a clean-up.
  if (std::ranges::none_of(input.suite.classes_in(input.module), &Class::is_collected)) return edits;
  for (const auto& path : input.paths) {
    const Module* module = input.suite.module(path);
    for (const auto& [method, replacement] : replacements) {
      if (module == nullptr || !contains(module->text(), fmt::format(".{}", method))) continue;
      input.needs.helpers.insert(replacement.substr(0, replacement.find('.')));
      input.needs.imports.insert({"contextlib", "pytest"});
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
