#pragma once

#include <functional>

#include "recipes/enzyme/rules/reason.h"
#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// The rules try these in order, moving to the next when the judge rejects a rewrite.
enum class QueryStrategy {
  idiomatic,  // by role, label or text, as Testing Library recommends
  cautious,   // keeps positions, classes, unmount() calls and single events
  literal,    // by the old selectors
  counted,    // and asserts that a selector finds one element, as Enzyme did whenever it read from a wrapper
  unchanged,
};

// How the renderings of a file are written, by their sites. A use far from a rendering may decide that.
struct Renderings {
  Sites stubbed;                    // with stubs for the children that need them
  Sites fully_stubbed;              // with stubs for all children
  Sites without_refs;               // whose refs stay empty, as they did under `shallow`
  Sites observed;                   // whose React elements are read, which takes withStubs() even with no stub
  Sites controlled;                 // by renderComponent()
  std::map<int, std::string> refs;  // with a ref of this name

  void add(const Renderings& more);
  bool operator==(const Renderings&) const = default;
};

// What rewritten code depends on.
struct Needs {
  std::set<std::string> helpers;  // exports of templates/componentHelpers.ts
  std::set<Import> imports;
  std::set<Import> mocks;       // function components that get a spy through their module
  std::set<std::string> spies;  // other components that get a spy
  std::map<std::string, std::string> snapshots;
  Strings before_each;  // statements for a hook at the top of the file

  Renderings renderings;
  // A kept selection need not have a query, as long as nothing reads it. These hold the ids of SelectionGroups.
  std::set<int> groups_read;
  std::map<int, Reason> groups_without_query;

  std::set<std::string_view> rules;  // the names of the rules that were applied

  void add(const Needs& more);
};

// A call on a wrapper, a read of its member, or what a matcher reads from it.
struct Access {
  Node node;
  Node object;  // the wrapper
  std::string name;
  Nodes arguments;
  std::string key;  // the first argument's value, if that is a string; or `key` in `wrapper.props().key`
  Uses uses;

  Node operator[](std::size_t index) const { return index < arguments.size() ? arguments[index] : Node(); }
  bool always(const std::function<bool(const WrapperAccess&)>& holds) const;
  bool is_on_root() const { return always(&WrapperAccess::is_root); }
  // Whether each execution was on a single node of which `holds` is true.
  bool is_on(const std::function<bool(const TreeNode&)>& holds) const;
};

// Marks a removed statement until tidy.cpp deletes its line.
constexpr std::string_view kRemoved = "\x01";
inline Edit removal(const Node& node) { return {node.span(), std::string(kRemoved)}; }

// Walks one case, hook or helper, offers each use of a wrapper to the rules, and holds what they share.
class Rewriter {
 public:
  struct Task {
    std::set<int> cases;  // only recordings from these cases are used
    QueryStrategy strategy;
    const Renderings& renderings;
    const std::map<const Binding*, std::string>& new_names;  // of the helpers and variables that have a copy
    bool simulates_events = false;                           // since real events have failed
  };

  Rewriter(const RewriteContext& given, Task own) : context(given), file(given.original.file), task(std::move(own)) {}

  Rewrite print(const Node& node);
  Rewrite print_children(const Node& node);
  Rewrite print_list(const Nodes& nodes);

  std::optional<Access> access_at(const Node& expression) const;
  Uses uses_at(const Node& member_or_callee) const;
  bool is_idiomatic() const { return task.strategy == QueryStrategy::idiomatic; }

  // Runs `rule`, and takes back what it hoisted and needed unless it succeeds.
  Rewrite attempt(const std::function<Rewrite()>& rule);

  // Puts a statement before the statement that is being printed. A `key` that was seen before adds nothing.
  Rewrite hoist(const Node& key, const std::function<Rewrite()>& statement);

  // Evaluates an expression once, before the statement that is being printed, and returns the variable that holds it.
  Rewrite hoist_value(const Node& expression, const std::string& stem);

  std::string fresh_name(const std::string& stem, const Node& place);
  std::string indentation_at(const Node& node) const { return file.indentation_at(node); }

  // The name of an export of the helpers' module, which is then imported.
  std::string helper(const std::string& name);

  const RewriteContext& context;
  const TestFile& file;
  const Task task;
  Needs needs;

 private:
  // Returns nothing for a node that stays as it is, apart from its children.
  std::optional<Rewrite> replace(const Node& node);
  std::optional<Rewrite> expression(const Node& node);
  Rewrite statement(const Node& node);
  Rewrite expression_body(const Node& node);

  struct Hoisted {
    std::vector<Strings> lines;  // for each statement that is being printed
    std::map<std::size_t, std::string> by_end;
    std::set<std::string> names;
  };
  Hoisted hoisted_;
};

}  // namespace regreen::enzyme
