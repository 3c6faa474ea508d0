#pragma once

#include "recipes/enzyme/rules/locator.h"
#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// Each is tried where the judge turned the one before away.
enum class QueryStrategy {
  idiomatic,  // finds elements as a user would
  cautious,   // by role, but never by text, and keeps positions and unmounting as they were
  literal,    // by the old selectors
  unchanged,
};

// What rewritten code needs at the top of its file.
struct Needs {
  std::set<std::string> helpers;  // under recipes/enzyme/templates
  std::set<Import> imports, mocks;
  std::map<std::string, std::string> snapshots;

  void add(const Needs& more);
};

// Stands where a statement was, until its line is taken out.
constexpr std::string_view kGone = "\x01";

// Rewrites one case, hook or helper. Each part of its job has a file: see the groups below.
class Rewriter {
 public:
  struct Task {
    Node code;
    std::set<int> cases;  // whose recordings count
    QueryStrategy strategy;
    const std::map<const Binding*, std::string>& twins;  // helpers that go by another name in migrated code
  };

  Rewriter(const RewriteContext& context, Task task)
      : context_(context), script_(context.original.script), flow_(context.flow), task_(std::move(task)) {}

  // Good only where there is no obstacle.
  std::string rewrite();

  const std::string& obstacle() const { return obstacle_; }
  const Needs& needs() const { return needs_; }

 private:
  using Uses = std::vector<const Use*>;
  using Text = std::optional<std::string>;

  // What the elements are wanted for, which limits how they may be found.
  enum class Purpose { any, text, count };

  struct Wanted {
    Shape shape = Shape::element;
    Purpose purpose = Purpose::any;
  };

  // rewriter.cpp
  std::string print(const Node& node);
  std::string below(const Node& node);
  Text replace(const Node& node);
  Text expression(const Node& node);
  std::string statement(const Node& node);
  std::string expression_body(const Node& node);
  Text wrapper_as_value(const Node& node);
  std::string stuck(std::string reason);
  Uses uses_at(const Node& member_or_callee);
  std::string indentation_at(const Node& node) const;
  std::string fresh_name(const std::string& stem, const Node& place);
  std::string arguments_of(const Call& call) { return below(call.node.field("arguments")); }

  // roots.cpp
  std::string rendering(const Call& call);
  std::string render_options(const Node& options);
  std::string overlay(const Node& root);
  Text localised(const Node& assignment);
  Text unmemoised(const Node& body);
  std::string unmounting(const Call& call);

  // rerender.cpp
  struct Origin {
    Call rendering;
    Node element;
    std::map<const Binding*, Node> arguments;  // what the parameters of a helper in between were given
  };
  Origin origin_of(const Node& root) const;
  std::string rerendering(const Call& call);
  std::string element_again(const Origin& origin, const Nodes& changes, const Node& place);

  // selections.cpp
  QueryMatches sightings(const Uses& uses, std::vector<TreeNode> Use::* nodes) const;
  std::string receiver(const Node& member, Wanted wanted);
  std::string dom(const Node& expression, Wanted wanted, QueryMatches seen);
  std::string from_name(const Node& expression, const Binding& binding, Wanted wanted, const QueryMatches& seen);
  std::string top_element(const Node& root, Wanted wanted, const QueryMatches& seen);
  std::string found(const Call& call, Wanted wanted, QueryMatches seen);
  std::string positioned(const Call& call, Wanted wanted, const QueryMatches& seen);
  std::string related(const Call& call, Wanted wanted, const QueryMatches& seen);
  Text as_a_user(Wanted wanted, QueryMatches seen, const Node& scope = {});
  QueryMatches exemplars_for(const Use& use) const;
  Node root_of(Node expression) const;

  // reads.cpp
  struct Prop {
    Node member;  // `wrapper.prop`, or `wrapper.props`
    std::string name;
    std::vector<std::pair<const Use*, Value>> recorded;
  };
  Text read(const Node& node);
  std::string method(const Call& call);
  std::string text_holder(const Node& member, bool whole = true);
  std::string markup(const Call& call, std::string* instead = nullptr);
  std::string iteration(const Call& call);
  std::optional<Prop> prop_at(const Node& node);
  std::string prop_value(const Prop& prop);
  std::string attribute_behind(const Prop& prop) const;

  // internals.cpp
  std::string instance(const Node& member);
  std::string props_of_child(const Node& member);
  std::string watched_class(const std::string& helper, const std::string& name);
  std::string mocked(const std::string& name);
  Text was_rendered(const Node& wrapper, const QueryMatches& seen);
  Text instances_of(const Node& wrapper, const QueryMatches& seen);
  std::string component_name(const Node& wrapper, const TreeNode& node);

  // assertions.cpp
  Text assertion(const Expectation& expectation);
  Text about_wrapper(const Expectation& expectation);
  Text about_count(const Expectation& expectation, const Node& wrapper, const Node& site);
  Text about_text(const Expectation& expectation, const Call& call);
  Text about_prop(const Expectation& expectation, const Prop& prop);
  Text about_part_of_class(const Expectation& expectation);
  Text about_method(const Expectation& expectation, const Call& call);
  std::string presence(const Node& wrapper, const QueryMatches& seen, bool is_there, Purpose purpose);
  std::string emptiness(const Node& root, bool is_empty);

  // events.cpp
  std::string event(const Node& member, const std::string& name, const Nodes& arguments,
                    const std::vector<Value>& recorded);

  const RewriteContext& context_;
  const TestFile& script_;
  const Flow& flow_;
  Task task_;
  std::string obstacle_;
  Needs needs_;

  std::vector<Strings> hoisted_;              // for each statement being printed, those that must come before it
  std::map<std::string, std::string> views_;  // the names given to renderings that had none
  std::set<std::string> names_;

  // Learnt on the first pass, and written on the second.
  std::map<std::size_t, std::string> refs_;  // by the offset of the rendering
  std::set<std::string> prelude_;
};

}  // namespace regreen::enzyme
