// What still depends on unittest, and which of it the rules cannot convert.

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

Finding finding_at(const Module& module, const Node& node, std::string_view cause) {
  const std::string_view code = trim(node.text().substr(0, node.text().find('\n')));
  return {.check = std::string(kLeftoversCheck),
          .message = fmt::format("`{}`: {}.", excerpt(printable(code), 100), cause),
          .path = module.path(),
          .line = node.line(),
          .cause = std::string(cause)};
}

std::string cause_for_member(const Node& attribute, const std::string& member) {
  const Node call = attribute.parent();
  if (member == "subTest") return "a subTest that can skip, or is not a plain `with`";
  if (!is_assertion_method(member)) return fmt::format("TestCase.{} is used", member);
  if (call.kind() != "call" || call.field("function") != attribute) return "an assertion method is used as a value";
  return statement_of(call) ? "an assertion's arguments are unpacked or unusual"
                            : "an assertion is inside an expression";
}

void add_uses(Suite& suite, const Module& module, Findings& findings) {
  module.root().walk([&](const Node& node) {
    if (node.kind().starts_with("import_")) return false;
    if (!is_one_of(node.kind(), {"attribute", "identifier"})) return true;
    const std::string name = module.unittest_name(node);
    if (name.empty()) {
      if (const std::string member = test_case_member(suite, module, node); !member.empty())
        findings.push_back(finding_at(module, node, cause_for_member(node, member)));
      return true;
    }
    const Node parent = node.parent();
    const bool is_label = (parent.kind() == "attribute" && parent.field("attribute") == node) ||
                          (parent.field("name") && parent.field("name") == node);
    const bool is_base = parent.parent().kind() == "class_definition" && name == "TestCase";
    if (!is_label && !is_base && !name.starts_with("mock"))
      findings.push_back(finding_at(module, node, fmt::format("unittest.{} is used", name.substr(0, name.find('.')))));
    return false;
  });
}

bool is_library_test_case(const Node& base) {
  static const Regex name(R"(TestCase$|^Test[A-Z]\w*Base$)");
  return name.search(base.text());
}

void add_class_leftovers(Suite& suite, const Class& found, const Strings& paths, Findings& findings) {
  const Module& module = *found.module;
  if (found.is_test_case()) {
    findings.push_back(
        finding_at(module, found.node, found.is_local() ? "a TestCase is made in a function" : kStillTestCase));
  }
  for (const Node& base : found.unknown_bases) {
    if (is_library_test_case(base) && module.unittest_name(base).empty())
      findings.push_back(finding_at(module, base, "the base class is a library's TestCase"));
  }
  for (const auto& [name, node] : found.members) {
    const bool is_special = is_hook(name) || is_one_of(name, {"asyncSetUp", "asyncTearDown", "runTest"});
    if (is_special && suite.serves_tests(found))
      findings.push_back(finding_at(module, node, fmt::format("{} is called only by unittest", name)));
  }
  const auto keeps_hooks = [&](const Class* base) {
    return base->module != nullptr && !base->is_test_case() && !has(paths, base->module->path()) &&
           std::ranges::any_of(base->members, [](const auto& member) { return is_hook(member.first); });
  };
  if (found.is_collected() && std::ranges::any_of(found.lookup_order, keeps_hooks))
    findings.push_back(finding_at(module, found.node, "a mixin outside the tests has hooks that only unittest calls"));
}

// What would convert without a trace, and then mean something else.
void add_hazards(Suite& suite, const Class& found, const Strings& paths, Findings& findings) {
  const Module& module = *found.module;
  const auto add = [&](const Node& node, std::string_view cause) {
    findings.push_back(finding_at(module, node, cause));
  };
  if (std::ranges::none_of(suite.heirs_of(found), &Class::is_test_case)) return;
  for (const Node& base : found.unknown_bases) {
    static const Regex without_hooks(R"((\w+\.)?(ABC|Generic|Protocol)(\[.*)?|[a-z]+)");
    if (!without_hooks.matches(base.text()) && !is_library_test_case(base))
      add(base, "a base class that the rules cannot read may have hooks that only unittest calls");
  }
  for (const auto& [name, node] : found.members) {
    if (name == "__new__" || (name == "__init__" && !can_become_set_up(suite, found)))
      add(node, "pytest collects no class that has a constructor");
    if (is_one_of(name, {"run", "__call__", "debug", "failureException"}))
      add(node, "a class changes how unittest runs it");
  }
  bool is_behind = false;
  for (const Class* base : found.lookup_order) {
    const auto is_shadowed = [](const auto& member) {
      return is_hook(member.first) || is_assertion_method(member.first);
    };
    if (is_behind && std::ranges::any_of(base->members, is_shadowed))
      add(found.node, "TestCase hides a method of a mixin that comes after it");
    is_behind |= base->module == nullptr;
    if (base->module != nullptr && base->is_test_case() && !has(paths, base->module->path()))
      add(found.node, "the base class is a TestCase outside the tests");
  }
}

}  // namespace

std::string test_case_member(Suite& suite, const Module& module, const Node& attribute) {
  static const Regex distinctive(
      "skipTest|subTest|addCleanup|addClassCleanup|doCleanups|doClassCleanups|enterContext|enterClassContext|"
      "addTypeEqualityFunc|failureException|_testMethodName|_testMethodDoc|shortDescription");
  if (attribute.kind() != "attribute") return "";
  const std::string_view name = attribute.field("attribute").text();
  const bool is_common_word = is_one_of(name, {"fail", "id", "_outcome"});
  if (!is_common_word && !is_assertion_method(name) && !distinctive.matches(name)) return "";
  const Node object = attribute.field("object");
  const Class* owner = suite.class_around(module, attribute);
  const bool is_self = is_one_of(object.text(), {"self", "cls"});
  if (is_common_word) {
    const bool is_called = attribute.parent().kind() == "call" || name != "id";
    const bool is_in_test = owner != nullptr ? owner->has_tests() || suite.serves_tests(*owner) : name == "fail";
    if (!is_self || !is_called || !is_in_test) return "";
  }
  if (object.kind() == "call" && object.field("function").text() == "super" && owner != nullptr) {
    const auto has_it = [&](const Class* base) { return base != owner && base->members.contains(name); };
    return std::ranges::any_of(owner->lookup_order, has_it) ? "" : std::string(name);
  }
  if (is_self && owner != nullptr &&
      (suite.defines(*owner, name) || contains(owner->node.text(), fmt::format("self.{} = ", name))))
    return "";
  if (!is_self && suite.has_override_of(name)) return "";
  // A helper may get the test under any name. Through a class or a module, the arguments are not a method's.
  const bool is_instance = is_one_of(object.kind(), {"identifier", "attribute"}) && module.full_name(object).empty() &&
                           (is_self || suite.class_named(module, object) == nullptr);
  return is_instance ? std::string(name) : "";
}

Findings leftovers_in(const Strings& paths, const ReadModule& read) {
  Suite suite(paths, read);
  Findings findings;
  for (const Module* module : suite.modules(paths)) {
    for (const Class* found : suite.classes_in(*module)) add_class_leftovers(suite, *found, paths, findings);
    if (const Node function = load_tests_in(*module))
      findings.push_back(finding_at(*module, function, "load_tests is called only by unittest"));
    add_uses(suite, *module, findings);
  }
  return findings;
}

Findings obstacles_in(const Strings& paths, const ReadModule& read, const Strategy& strategy) {
  const ModuleTexts texts = converted(paths, read, strategy);
  std::set<std::pair<std::string, std::string>> unsolved;
  for (const auto& finding : leftovers_in(paths, [&](const std::string& path) {
         return texts.contains(path) ? std::optional(texts.at(path)) : read(path);
       }))
    unsolved.emplace(finding.path, finding.cause);
  // The places are those in the files as they are now.
  Findings findings = leftovers_in(paths, read);
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.cause == kStillTestCase || !unsolved.contains({finding.path, finding.cause});
  });
  Suite suite(paths, read);
  for (const Module* module : suite.modules(paths)) {
    for (const Class* found : suite.classes_in(*module)) add_hazards(suite, *found, paths, findings);
    for (const Node& call : module->all("call")) {
      if (has_uncertain_successor(suite, *module, call))
        findings.push_back(finding_at(*module, call, "super() reaches a hook for only some subclasses"));
      if (call.field("function").text().ends_with("patch.multiple") && call.parent().kind() == "decorator" &&
          has_word(call.text(), "DEFAULT"))
        findings.push_back(finding_at(*module, call, "pytest takes the mocks of patch.multiple for fixtures"));
    }
  }
  return findings;
}

}  // namespace regreen::pytest
