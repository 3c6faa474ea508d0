#include "recipes/enzyme/rules/statements.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {

Node memoised_in(const Node& body) {
  if (body.kind() != "statement_block" || !js::is_function(body.parent())) return {};
  const Nodes statements = body.named_children();
  if (statements.size() != 2 || statements[0].kind() != "if_statement" || statements[1].kind() != "return_statement")
    return {};
  const Nodes assignments = js::all_of_kind(statements[0], "assignment_expression");
  const Node result = statements[1].named_children().empty() ? Node() : statements[1].named_children().front();
  const bool fits = assignments.size() == 1 && assignments[0].field("left").text() == result.text() &&
                    !statements[0].field("alternative") &&
                    js::unwrapped(statements[0].field("condition")).text() == fmt::format("!{}", result.text()) &&
                    js::all_of_kind(statements[0], "expression_statement").size() == 1;
  return fits ? assignments[0].field("right") : Node();
}

Rewrite without_cache(Rewriter& rewriter, const Node& body) {
  const Node value = memoised_in(body);
  const std::string inner = rewriter.indentation_at(body.named_children().front());
  const std::string text = reindent(TRY(rewriter.print(value)), rewriter.indentation_at(value), inner);
  return fmt::format("{{\n{}return {}{}\n{}}}", inner, text, rewriter.context.semicolon, rewriter.indentation_at(body));
}

std::optional<Rewrite> as_local_variable(Rewriter& rewriter, const Node& assignment) {
  const TestFile& file = rewriter.file;
  const Binding* binding = file.binding_of(assignment.field("left"));
  const Case* test = file.case_around(assignment.span());
  if (binding == nullptr || test == nullptr || test->node().holds(binding->name) ||
      assignment.parent().parent() != test->body() || !rewriter.context.touches_wrappers(assignment.field("right")))
    return {};
  const auto is_in_case = [&](const Node& node) { return test->node().holds(node); };
  const auto is_in_its_code = [&](const Node& node) {
    return std::ranges::any_of(file.code_of(*test), [&](const Node& part) { return part.holds(node); });
  };
  const auto is_shared = [&](const Node& read) {
    return is_in_case(read) ? read.span().begin < assignment.span().end
                            : is_in_its_code(read) && !cleanup_around(file, read);
  };
  // A local variable would shadow the variable that the set-up assigns.
  const auto is_in_set_up = [&](const Node& other) {
    return !is_in_case(other) && file.case_around(other.span()) == nullptr;
  };
  if (std::ranges::any_of(binding->reads, is_shared) || std::ranges::any_of(binding->assignments, is_in_set_up) ||
      *std::ranges::find_if(binding->assignments, is_in_case) != assignment)
    return {};
  const Rewrite text = rewriter.print_children(assignment);
  return text ? (std::ranges::count_if(binding->assignments, is_in_case) > 1 ? "let " : "const ") + *text : text;
}

std::string act_code(const Rewriter& rewriter, const Node& place, const std::string& code) {
  const RewriteContext& context = rewriter.context;
  const std::string outer = rewriter.indentation_at(js::statement_around(place));
  const std::string inner = outer + context.indent_unit;
  return fmt::format("{}(() => {{\n{}{}{}\n{}}})", context.library("act"), inner, trim(reindent(code, outer, inner)),
                     context.semicolon, outer);
}

std::string within_act_if_needed(Rewriter& rewriter, const Node& statement, const std::string& text) {
  const Original& original = rewriter.context.original;
  const std::vector<int>& updating = original.recording.updating_statements;
  if (statement.kind() != "expression_statement" || !js::call_at(statement.named_children().front())) return text;
  // From React 18, a test would not see an update that a broken component makes outside act().
  static const Regex calls_component(R"(^(propsOf|latest\w+Of|copiesOf)\(|^[\w.]+\.(instance\(\)|current)\.)");
  static const Regex is_about_test(R"(^(expect|jest|done|assert)\b|\.(mock[A-Z]\w*|forEach|map|then)\()");
  const bool may_update = original.packages.react.major >= 18 && !is_about_test.search(text) &&
                          rewriter.file.case_around(statement.span()) != nullptr &&
                          (calls_component.search(text) || !rewriter.is_idiomatic());
  if (!may_update && !std::ranges::binary_search(updating, site_of(statement))) return text;
  static const Regex wraps_itself(
      R"(\b(act|rtlAct|fireEvent|userEvent|rerender|render\w*|setProps|setContext|unmount)[.(])");
  if (text.starts_with(kRemoved) || wraps_itself.search(text)) return text;
  for (Node function = js::function_around(statement); function; function = js::function_around(function)) {
    if (js::call_taking(function).name == "act") return text;
  }
  const Binding* helper = rewriter.file.binding_of(js::call_at(statement.named_children().front()).callee);
  if (helper != nullptr && js::is_function(js::unwrapped(helper->initial())) &&
      rewriter.context.touches_wrappers(helper->initial()))
    return text;
  // Before React 18, a class renders again at once and without a warning.
  const auto is_of_class = [&](const WrapperAccess& use) {
    return !rewriter.task.cases.contains(use.index) || (use.root_is_class && use.dived_into.empty());
  };
  if (original.packages.react < PackageVersion{16, 8} ||
      (original.packages.react.major < 18 && std::ranges::all_of(original.recording.uses, is_of_class)))
    return text;
  return act_code(rewriter, statement, text.ends_with(';') ? text.substr(0, text.size() - 1) : text) +
         rewriter.context.semicolon;
}

Node cleanup_around(const TestFile& file, const Node& node) {
  for (const auto& hook : file.hooks()) {
    const Node body = js::unwrapped(hook[0]).field("body");
    if (!hook.name.starts_with("after") || !body.holds(node)) continue;
    for (const auto& part : body.kind() == "statement_block" ? body.named_children() : Nodes{body}) {
      const std::vector<Call> calls = js::calls_in(part);
      const auto only_unmounts = [](const Call& call) {
        return js::is_one_of(call.name, {"unmount", "detach", "exists"});
      };
      if (part.holds(node) && !calls.empty() && std::ranges::all_of(calls, only_unmounts)) return part;
    }
  }
  return {};
}

}  // namespace regreen::enzyme
