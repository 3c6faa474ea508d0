#include "recipes/enzyme/moved_hooks.h"

#include <algorithm>

#include "judge/changed_file.h"

namespace regreen::enzyme {
namespace {

// A case's code in a form that does not show whether a function runs as a hook or by a call at the start of the case.
class RunOrder {
 public:
  RunOrder(const TestFile& file, const Case& test) : file_(file) {
    for (const auto& hook : before_each_hooks_of(file, test)) {
      if (!add_set_up(hook[0], true)) steps_.push_back(canonical(hook.node));
      described_.push_back(js::statement_around(hook.node));
    }
    add_case(test);
    for (const auto& part : file.code_of(test)) {
      if (part.kind() == "import_statement") continue;
      if (std::ranges::find(described_, part) == described_.end()) {
        rest_.insert(canonical(part));
        // The hook of a group that calls the function with this case runs between those steps.
        if (part.text().starts_with("beforeEach")) rest_.insert(canonical(test.node()));
      }
      for (const auto& name : js::names_in(part)) {
        const Binding* binding = file.binding_of(name);
        if (binding != nullptr && binding->declaration.kind() == "import_statement")
          imports_.insert(fmt::format("{} {} {}", name.text(), binding->module(), binding->imported_name()));
      }
    }
  }

  bool operator==(const RunOrder& other) const {
    return steps_ == other.steps_ && rest_ == other.rest_ && imports_ == other.imports_;
  }

 private:
  void add_case(const Case& test) {
    if (test.body().kind() != "statement_block") return;
    described_.push_back(test.node());
    bool is_set_up = true;
    for (const auto& statement : test.body().named_children()) {
      is_set_up = is_set_up && add_call(statement);
      if (!is_set_up) steps_.push_back(canonical(statement));
    }
    steps_.push_back(canonical(test.call.callee));
    for (const auto& parameter : js::parameters_of(js::unwrapped(test.call[1]))) steps_.push_back(canonical(parameter));
    steps_.emplace_back(test.call[2].text());
  }

  bool add_call(const Node& statement) {
    if (statement.kind() != "expression_statement") return false;
    const Node expression = statement.named_children().front();
    const bool is_awaited = expression.kind() == "await_expression";
    const Call call = js::call_at(is_awaited ? expression.named_children().front() : expression);
    return call && call.arguments.empty() && call.callee.kind() == "identifier" && add_set_up(call.callee, is_awaited);
  }

  // Returns false unless `callee` is a function without parameters that has ended before the next step starts.
  bool add_set_up(const Node& callee, bool is_awaited) {
    const Binding* binding = file_.binding_of(callee);
    if (binding != nullptr && (binding->is_parameter || !binding->assignments.empty())) return false;
    const Node declared = binding == nullptr ? callee : binding->initial() ? binding->initial() : binding->declaration;
    const Node function = js::unwrapped(declared);
    if (!js::is_function(function) || !js::parameters_of(function).empty()) return false;
    const bool may_give_promise = function.text().starts_with("async") || !js::results_of(function).empty();
    if (may_give_promise && !is_awaited) return false;
    steps_.push_back(canonical(function.field("body")));
    if (binding != nullptr) described_.push_back(binding->declaration);
    return true;
  }

  const TestFile& file_;
  Strings steps_;
  Nodes described_;  // the parts that `steps_` stands for
  std::multiset<std::string> rest_;
  std::set<std::string> imports_;
};

}  // namespace

std::vector<Call> before_each_hooks_of(const TestFile& file, const Case& test) {
  std::vector<Call> hooks;
  const auto block_of = [](const Call& hook) { return js::statement_around(hook.node).parent(); };
  std::ranges::copy_if(file.hooks(), std::back_inserter(hooks), [&](const Call& hook) {
    return hook.name == "beforeEach" && block_of(hook).holds(test.node());
  });
  std::ranges::stable_sort(hooks, std::greater(), [&](const Call& hook) { return block_of(hook).span().size(); });
  return hooks;
}

bool only_moves_hooks(const TestFile& before, const Case& old, const TestFile& after, const Case& now) {
  return RunOrder(before, old) == RunOrder(after, now);
}

}  // namespace regreen::enzyme
