#pragma once

// The requests and replies of the probe in recipes/enzyme/probe.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "testing/test_report.h"

namespace regreen::enzyme {

// A mutant that is enabled at run time: a site in an instrumented component, and the mutation to apply there.
struct SwitchMutant {
  int site = 0;
  std::string kind;
  std::string detail;  // what the kind needs, such as the class name to add or remove

  auto operator<=>(const SwitchMutant&) const = default;
};

// The children of one call of `shallow`, by their names.
struct StubPlan {
  int site = 0;
  Strings stubs;                 // those that a test looks at or that throw, and those that hold them
  Strings opened;                // those that a test dives into
  Strings children;              // all that are not opened
  bool skips_lifecycle = false;  // by Enzyme's option disableLifecycleMethods
};

// A value that a mutant changed, as Node prints it.
struct MutatedValue {
  std::string original, mutated;
};

// One round: a run of the cases from `first` to `last`.
struct RunRequest {
  int first = 0;
  int last = 0;
  std::optional<SwitchMutant> mutant;
  std::string watch;            // what to record: "coverage", "enzyme" or nothing
  std::vector<StubPlan> stubs;  // for "enzyme": the stubs in the DOM of shallow renderings
};

struct CaseResult : TestResult {
  int round = 0;
  int index = 0;  // the index of its case
  std::string title;
};

// The values that one case passed through a mutation site. The index is -1 for code that ran outside any case.
struct SiteCoverage {
  int index = 0;
  int site = 0;
  Strings seen;
};

// A JavaScript value, as the probe describes it.
struct Value {
  std::string type = "undefined";  // the result of `typeof`, or "null", "array" or "element"
  std::string text;
  std::map<std::string, Value> members;
};

// A DOM element, with the roles, labels and name that Testing Library computes for it.
struct Element {
  int parent = -1;
  std::string tag;
  std::map<std::string, std::string> attributes;
  std::string content;  // its textContent
  std::string text;     // its own text, which ByText matches
  Strings roles, labels;
  std::string name;
  bool hidden = false;

  Strings classes() const { return split(attribute("class").value_or(""), ' '); }
  std::optional<std::string> attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found != attributes.end() ? std::optional(found->second) : std::nullopt;
  }
};

// Indexes into DomSnapshot::elements.
using ElementIndexes = std::vector<int>;

struct DomSnapshot {
  std::string html;
  std::vector<Element> elements;  // in the document's order
};

// A node of Enzyme's tree, and the outermost elements that it renders.
struct TreeNode {
  std::string name;
  std::string kind;  // "host", "text", "class", "function", or "object" for a memo or a forwardRef
  ElementIndexes elements;
  bool is_stub = false;
  bool is_own = false;  // in a mounted tree, an element that the root component has returned itself
  int copies = 0;       // in a mounted tree, how many nodes have this component
  int position = 0;     // among those

  bool is_host() const { return kind == "host"; }
};

// One recorded method call or property read on a wrapper. A site is the offset at which the member's name ends.
struct WrapperAccess {
  int site = 0;
  int index = 0;       // of the case, or -1
  std::string member;  // or "mount" for any rendering, "expect", or "argument" for a call of an imported function
  std::vector<Value> arguments;
  Value value;
  bool selects = false;  // the result was a wrapper

  int made_at = 0;  // the site that returned the wrapper. Negative if that call passed the wrapper to a callback
  int root_site = 0;
  std::string root_name;
  bool root_is_class = false;
  bool is_root = false;  // the wrapper stands for a whole rendering, and not for a selection in it
  bool is_shallow = false;
  std::string dived_into;  // the component's name, if the wrapper is the result of dive()

  // For a call of a helper that has given its first argument to `shallow`, and at most dived from there.
  bool renders_argument = false;
  Strings context_path;  // the index and the keys that lead from its arguments to the legacy context

  std::string problem;   // why the fields below could not be recorded
  int dom_snapshot = 0;  // the index of the DOM snapshot at that moment
  int container = -1;    // the index of the element that was rendered into
  std::vector<TreeNode> receiver, selected;

  std::string selector;                // the first argument as a CSS selector, if it can be written as that
  ElementIndexes matching;             // the elements that match `selector`
  ElementIndexes stubs;                // the stubs of the component that is the first argument
  bool is_plain_markup = false;        // the receiver holds no component and no handler
  std::map<std::string, Value> state;  // `value` and `checked` of the receiver's element
  std::string inner_html, outer_html;  // of the container, and of the receiver's element
  std::string argument_html;           // of the first argument, if that is a React element
};

// The DOM at the time of a toMatchSnapshot call on a wrapper, serialised by Jest in the three forms that a migrated
// test may store.
struct SnapshotCandidate {
  int site = 0;
  int index = 0;
  std::string key, element, container, fragment;
};

struct RunResult {
  std::string error;     // why the file did not run
  bool crashed = false;  // Jest itself ended, or ran out of time
  std::vector<CaseResult> tests;
  std::vector<int> fired;                      // by round, how often the mutant took effect
  std::map<int, MutatedValue> mutated_values;  // by round
  std::set<int> undeclared_rounds;             // those in which a mutant threw while the tests were declared
  std::map<int, int> assertions;               // by case, how many assertions ran
  std::vector<SiteCoverage> coverage;
  Strings loaded;  // the project files that the run loaded
  bool has_jest_dom = false;

  std::vector<WrapperAccess> uses;
  std::vector<DomSnapshot> dom_snapshots;
  std::vector<SnapshotCandidate> snapshot_candidates;
  std::vector<int> updating_statements;  // the ends of the statements during which a component rendered again
  std::vector<StubPlan> stub_plans;

  // From another run, with the stubs of `stub_plans`. Empty if no plan has any.
  std::vector<WrapperAccess> uses_with_stubs;
  std::vector<DomSnapshot> dom_snapshots_with_stubs;

  // The results of one case in one round.
  std::vector<CaseResult> tests_of(int round, int index) const {
    std::vector<CaseResult> found;
    std::ranges::copy_if(tests, std::back_inserter(found),
                         [&](const CaseResult& test) { return test.round == round && test.index == index; });
    return found;
  }
};

}  // namespace regreen::enzyme
