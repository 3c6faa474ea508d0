#include "recipes/enzyme/rules/shared_code.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

using Kind = SharedCode::Kind;

Call hook_in(const TestFile& file, const Node& statement) {
  const auto hook = std::ranges::find(file.hooks(), statement, [](const Call& call) { return call.node.parent(); });
  return hook != file.hooks().end() ? *hook : Call();
}

// Whether evaluating the code, apart from the functions that it defines, makes or uses a wrapper or one of `late`.
bool runs_wrappers_at_once(const RewriteContext& context, const Node& code, const Nodes& late) {
  bool found = false;
  code.walk([&](const Node& node) {
    const Binding* binding = context.original.file.bindings().of(node);
    found |= binding != nullptr && binding->name != node && std::ranges::count(late, binding->declaration) > 0;
    found |= node.kind() == "call_expression" && context.touches_wrappers(node.field("function"));
    return !found && (!js::is_function(node) || js::is_one_of(js::call_taking(node).name, {"map", "forEach", "act"}));
  });
  return found;
}

std::size_t depth_of(const Node& node) { return node ? 1 + depth_of(js::function_around(node)) : 0; }

}  // namespace

Node SharedCode::hook_function() const {
  return kind == Kind::statement ? Node() : js::unwrapped(js::call_at(node.named_children().front())[0]);
}

std::vector<SharedCode> code_shared_by(const RewriteContext& context, const std::set<int>& cases) {
  const TestFile& file = context.original.file;
  std::map<std::pair<std::size_t, std::size_t>, SharedCode> by_place;
  for (const int index : cases) {
    for (const auto& part : file.code_of(file.cases()[index])) {
      const bool imports = part.kind() == "import_statement" || part.field("value").text().starts_with("require(");
      if (!imports && !file.cases()[index].node().holds(part))
        by_place.try_emplace({part.span().begin, part.span().end}, SharedCode{part}).first->second.users.insert(index);
    }
  }
  std::vector<SharedCode> shared;
  Nodes late;  // the declarations that will get their values only before each case
  for (auto& [place, code] : by_place) {
    code.touches_wrappers = context.touches_wrappers(code.node);
    if (file.case_around(code.node.span()) != nullptr) {
      code.kind = Kind::in_a_case;
    } else if (const Call hook = hook_in(file, code.node)) {
      code.kind = hook.name == "beforeEach"  ? Kind::before_each
                  : hook.name == "beforeAll" ? Kind::before_all
                                             : Kind::after;
    } else if (!js::is_function(code.node) && runs_wrappers_at_once(context, code.node, late)) {
      code.kind = Kind::statement;
      code.touches_wrappers = true;
      late.push_back(code.node);
    }
    shared.push_back(code);
  }
  std::ranges::stable_sort(shared, {},
                           [](const SharedCode& code) { return std::pair(code.kind, depth_of(code.node)); });
  return shared;
}

std::set<const SharedCode*> set_up_to_push_down(const TestFile& file, const std::vector<SharedCode>& shared,
                                                const std::set<int>& moving, const std::set<int>& on_hooks) {
  std::set<const SharedCode*> pushed;
  for (const auto& code : shared) {
    const auto moves = [&](int index) { return moving.contains(index); };
    const bool has_moving_user = std::ranges::any_of(code.users, moves);
    if (!code.is_set_up() || (!has_moving_user && code.kind != Kind::before_each)) continue;
    const Node scope = js::statement_around(code.node).parent();
    const auto is_left_out = [&](const Case& test) {
      return code.users.contains(test.index) ? !on_hooks.contains(test.index) : scope.holds(test.node());
    };
    // What ran after such code must still run after it.
    const auto must_precede = [&](const SharedCode* earlier) {
      // For a case that stays, only a beforeEach becomes a call.
      const bool shares_a_case =
          (has_moving_user || earlier->kind == Kind::before_each) &&
          std::ranges::any_of(code.users, [&](int index) { return earlier->users.contains(index); });
      return shares_a_case &&
             (code.touches_wrappers || (earlier->kind == Kind::before_each && code.kind == Kind::before_each));
    };
    if ((has_moving_user && code.touches_wrappers && std::ranges::any_of(file.cases(), is_left_out)) ||
        std::ranges::any_of(pushed, must_precede))
      pushed.insert(&code);
  }
  return pushed;
}

std::string with_calls_in_cases(const RewriteContext& context, const std::string& text,
                                const std::map<int, Strings>& calls) {
  const TestFile file(context.original.file.path(), text);
  Edits edits;
  for (const auto& [index, statements] : calls) {
    const Node body = index < std::ssize(file.cases()) ? file.cases()[index].body() : Node();
    if (!body) continue;
    const std::string outer = file.indentation_at(file.cases()[index].node());
    const std::string margin = "\n" + outer + context.indent_unit;
    const std::string lines =
        fmt::format("{}{}{}", margin, join(statements, context.semicolon + margin), context.semicolon);
    if (body.kind() == "statement_block") {
      edits.push_back({{body.span().begin + 1, body.span().begin + 1}, lines});
    } else {
      const bool is_plain_assertion =
          body.text().starts_with("expect(") && !Regex(R"(\.(resolves|rejects)\.)").search(body.text());
      edits.push_back(
          {body.span(), fmt::format("{{{}{}{}{}{}\n{}}}", lines, margin, is_plain_assertion ? "" : "return ",
                                    body.text(), context.semicolon, outer)});
    }
  }
  return apply_edits(text, edits);
}

}  // namespace regreen::enzyme
