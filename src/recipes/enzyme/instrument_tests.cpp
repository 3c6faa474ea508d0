#include "recipes/enzyme/instrument_tests.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/wrapper_matchers.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

class TestInstrumenter {
 public:
  explicit TestInstrumenter(const TestFile& file) : file_(file) {
    // A case in a named function may be declared from any group.
    groups_hold_their_cases_ = std::ranges::all_of(file.cases(), [](const Case& test) {
      for (Node function = js::function_around(test.node()); function; function = js::function_around(function)) {
        if (!js::call_taking(function)) return false;
      }
      return true;
    });
  }

  std::string print(const Node& node) const {
    const auto text = replace(node);
    return text ? *text : print_children(node);
  }

 private:
  std::string print_children(const Node& node) const {
    return node.rewritten([&](const Node& inner) { return replace(inner); });
  }

  std::optional<std::string> replace(const Node& node) const {
    if (node.kind() == "member_expression") return instrumented_member(node);
    if (const Node target = member_assigned_by(node); target && file_.case_around(node.span()) == nullptr) {
      return fmt::format("{}; process.regreen.assigned({}, '{}');", print_children(node), target.field("object").text(),
                         js::property_of(target));
    }

    if (may_update(node)) {
      const int site = site_of(node);
      return fmt::format("process.regreen.before({0}); {1}; process.regreen.after({0});", site, print_children(node));
    }
    const Call call = node.kind() == "call_expression" ? js::call_at(node) : Call();
    if (!call) return {};
    if (auto text = guarded(call)) return text;
    if (call.is("", "expect")) return instrumented_expect(call);
    const Binding* callee = file_.binding_of(call.callee);
    const bool is_imported = callee != nullptr && !callee->module().empty() && !call.arguments.empty();
    if (!is_imported && (!file_.comes_from_enzyme(call.callee) || call.name == "configure")) return {};
    return fmt::format("process.regreen.imported({}, {}){}", site_of(call.callee), call.callee.text(),
                       print_children(node.field("arguments")));
  }

  // The `a.b.c` of the statement `a.b.c = value`.
  static Node member_assigned_by(const Node& statement) {
    static const Regex path(R"([\w$]+(\.[\w$]+)+)");
    if (statement.kind() != "expression_statement" ||
        !is_one_of(statement.parent().kind(), {"statement_block", "program"}))
      return {};
    const Node expression = statement.named_children().front(), target = expression.field("left");
    return expression.kind() == "assignment_expression" && path.matches(target.text()) &&
                   !target.text().starts_with("super.")
               ? target
               : Node();
  }

  // A statement that calls something, and does not wait.
  static bool may_update(const Node& statement) {
    if (statement.kind() != "expression_statement" || statement.parent().kind() != "statement_block") return false;
    const Call call = js::call_at(statement.named_children().front());
    return call && !statement.text().starts_with("jest.") && !statement.text().starts_with("expect(") &&
           !statement.text().starts_with("super") && js::all_of_kind(statement, "await_expression").empty();
  }

  std::string instrumented_expect(const Call& expect) const {
    std::string arguments = print_children(expect.node.field("arguments"));
    if (const auto matcher = wrapper_matcher_on(expect); matcher && expect.arguments.size() == 1) {
      const std::string_view given = matcher->arguments.empty() ? "" : matcher->arguments.front().text();
      arguments = fmt::format("(process.regreen.read({}, {}, '{}', () => [{}]))", site_of(expect.node),
                              print(expect[0]), matcher->member,
                              !matcher->key.empty()      ? js::quoted(matcher->key, '"')
                              : has_word(given, "await") ? ""
                                                         : std::string(given));
    }
    return fmt::format("process.regreen.expect({}, expect){}", site_of(expect.callee), arguments);
  }

  std::optional<std::string> instrumented_member(const Node& member) const {
    const Node object = member.field("object");
    const std::string_view parent = member.parent().kind();
    const bool is_left_alone = is_one_of(object.kind(), {"super", "import"}) || contains(object.text(), "?.") ||
                               is_one_of(parent, {"new_expression", "type_query"}) ||
                               (parent.starts_with("jsx_") && parent != "jsx_expression");
    if (is_left_alone) return {};
    const std::string name = js::property_of(member);
    const std::string_view rest = member.text().substr(object.span().end - member.span().begin);
    if (is_one_of(name, {"mockImplementation", "mockReturnValue", "mockResolvedValue", "mockRejectedValue"}) &&
        js::call_at(member.parent()).callee == member)
      return fmt::format("process.regreen.mock({}){}", print(object), rest);
    if (!is_wrapper_member(name)) return {};
    return fmt::format("process.regreen.on({}, {}){}", site_of(member), print(object), rest);
  }

  std::optional<std::string> guarded(const Call& call) const {
    const Case* test = file_.case_around(call.node.span());
    const bool is_case = test != nullptr && test->node() == call.node;
    if (!is_case && std::ranges::find(file_.describe_blocks(), call.node, &Call::node) == file_.describe_blocks().end())
      return {};

    const std::string text = call.node.rewritten([&](const Node& node) -> std::optional<std::string> {
      if (is_case && node == call[0]) return fmt::format("process.regreen.title({}, {})", test->index, print(node));
      if (is_case && node == call[1] && js::parameters_of(node).size() == 1 && !contains(call.callee.text(), "each")) {
        return fmt::format("process.regreen.waiting({}, {})", js::quoted(file_.path() + " " + test->title, '"'),
                           print(node));
      }
      if (call.callee.holds(node) &&
          is_one_of(node.text(), {"xit", "xtest", "xdescribe", "it.skip", "test.skip", "describe.skip"})) {
        return fmt::format("[{}, {}][+process.regreen.recording()]", node.text(), is_case ? "it" : "describe");
      }
      return replace(node);
    });
    std::vector<int> inside;
    for (const auto& other : file_.cases()) {
      if (call.node.holds(other.node())) inside.push_back(other.index);
    }
    if (inside.empty() || (!is_case && !groups_hold_their_cases_)) return "void " + text;
    return fmt::format("process.regreen.wants({}, {}) ? {} : undefined", inside.front(), inside.back(), text);
  }

  const TestFile& file_;
  bool groups_hold_their_cases_;
};

// Whether a statement only modifies imported objects. An example is a spy on a prototype, which may throw if it is
// installed twice.
bool only_sets_up_imports(const TestFile& file, const Node& statement) {
  const auto is_own = [&](const Node& name) {
    const Binding* binding = file.binding_of(name);
    if (binding == nullptr) return Regex("[xf]?(it|test|describe)|(before|after)(Each|All)").matches(name.text());
    return !statement.holds(binding->name) && binding->declaration.kind() != "import_statement";
  };
  return statement.kind() == "expression_statement" && std::ranges::none_of(js::names_in(statement), is_own);
}

// The property that a statement sets: `Session` in `global.Session = ...` or in `Object.defineProperty(global, ...)`.
std::string property_set_by(const Node& statement) {
  if (statement.kind() != "expression_statement") return {};
  const Node expression = statement.named_children().front();
  if (expression.kind() == "assignment_expression") return js::property_of(expression.field("left"));
  const Call call = js::call_at(expression);
  return call.is("Object", "defineProperty") ? js::string_value(call[1]).value_or("") : "";
}

// Imports, module mocks and the declarations that they use cannot be repeated for each round.
Nodes statements_to_run_once(const TestFile& file) {
  Nodes once;
  Strings set_in_rounds;
  for (const auto& statement : file.root().named_children()) {
    const Call call =
        statement.kind() == "expression_statement" ? js::call_at(statement.named_children().front()) : Call();
    const bool mocks = call.object.text().starts_with("jest") &&
                       is_one_of(call.name, {"mock", "unmock", "enableAutomock", "disableAutomock"});
    const auto loads_library = [](const Call& inner) {
      return inner.is("", "require") && contains(inner[0].text(), "@testing-library/");
    };
    const bool is_declaration = statement.kind().ends_with("_declaration");
    const bool needs_a_round =
        std::ranges::any_of(set_in_rounds, [&](const auto& property) { return has_word(statement.text(), property); });
    if (mocks || (only_sets_up_imports(file, statement) && !needs_a_round) ||
        is_one_of(statement.kind(), {"import_statement", "ambient_declaration"}) ||
        (is_declaration && std::ranges::any_of(js::calls_in(statement), loads_library))) {
      once.push_back(statement);
    } else if (std::string property = property_set_by(statement); !property.empty()) {
      set_in_rounds.push_back(std::move(property));
    }
  }
  for (std::size_t next = 0; next < once.size(); ++next) {
    for (const auto& name : js::names_in(once[next])) {
      const Binding* binding = file.binding_of(name);
      const Node statement =
          binding != nullptr && binding->scope == file.root() ? js::statement_around(binding->name) : Node();
      if (statement && std::ranges::find(once, statement) == once.end()) once.push_back(statement);
    }
  }
  return once;
}

}  // namespace

int site_of(const Node& member_or_callee) { return static_cast<int>(member_or_callee.span().end); }

std::string under_pragmas_of(const Source& source, const std::string& body) {
  const Nodes statements = source.root().named_children();
  const std::size_t start = statements.empty() ? 0 : statements.front().span().begin;
  return fmt::format("{}// @ts-nocheck\n{}", source.text({0, start}), body);
}

std::string instrumented(const TestFile& file) {
  const TestInstrumenter instrumenter(file);
  const Nodes once = statements_to_run_once(file);
  std::string head, body;
  for (const auto& statement : file.root().named_children()) {
    if (std::ranges::find(once, statement) != once.end()) {
      head += fmt::format("{};\n", statement.text());
    } else if (const Node kept = statement.kind() == "export_statement" ? statement.field("declaration") : statement) {
      body += instrumenter.print(kept) + ";\n";
    }
  }
  return under_pragmas_of(
      file.source(),
      fmt::format("{}process.regreen.rounds({{ global, jest, load: (name) => require(name) }}, () => {{\n{}}});\n",
                  head, body));
}

}  // namespace regreen::enzyme
