#pragma once

// What the probes under recipes/enzyme/probe are asked, and what they answer.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace regreen::enzyme {

// A switch in an instrumented component, and how it is to misbehave.
struct SwitchMutant {
  int site = 0;
  std::string kind;
  std::string detail;

  auto operator<=>(const SwitchMutant&) const = default;
};

// A run of the cases from `first` to `last`.
struct RunRequest {
  int first = 0;
  int last = 0;
  std::optional<SwitchMutant> fault;
  std::string watch;  // "coverage", "enzyme" or nothing
};

struct CaseResult {
  int round = 0;
  int index = 0;  // of its case
  std::string title, status, message;
};

// What passed through a switch. An index of -1 is for code that ran outside any case.
struct Covered {
  int index = 0;
  int site = 0;
  Strings seen;
};

struct Value {
  std::string type = "undefined";  // as `typeof` has it, or "null" or "array"
  std::string text;
  std::map<std::string, Value> members;
};

// An element, with what Testing Library makes of it.
struct Element {
  int parent = -1;
  std::string tag;
  std::map<std::string, std::string> attributes;
  std::string content;  // all the text below it
  std::string text;     // its own, which is what ByText matches
  Strings roles, labels;
  std::string name;
  bool hidden = false;

  Strings classes() const { return split(attribute("class").value_or(""), ' '); }
  std::optional<std::string> attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found != attributes.end() ? std::optional(found->second) : std::nullopt;
  }
};

// By their places in a scene.
using Places = std::vector<int>;

struct DomSnapshot {
  std::string html;
  std::vector<Element> elements;  // in the document's order
};

// A node of Enzyme's tree, and the outermost elements that it renders.
struct TreeNode {
  std::string name;
  std::string kind;  // "host", "class", "function" and so on
  Places elements;

  bool is_host() const { return kind == "host"; }
};

// One use of a wrapper. A site is the offset at which the member's name ends.
struct Use {
  int site = 0;
  int index = 0;
  std::string member;
  std::vector<Value> given;
  std::string problem;  // why the rest is not known

  bool root_is_class = false;
  bool is_root = false;
  bool is_shallow = false;
  int scene = 0;
  int container = -1;
  std::vector<TreeNode> receiver, selected;
  bool selects = false;  // it gave a wrapper, and not a value
  Value value;

  bool is_css = false;  // the first argument is a selector that the DOM takes
  Places matching;
  std::map<std::string, Value> state;  // of the receiver's element
  std::string inner_html, outer_html;  // of the container, and of the receiver's element
};

// The DOM that stood behind one of Enzyme's snapshots, as Jest would store each part of it.
struct Page {
  int site = 0;
  int index = 0;
  std::string key, element, container, fragment;
};

struct RunResult {
  std::string error;     // why the file did not run
  bool crashed = false;  // Jest itself ended, or ran out of time
  std::vector<CaseResult> tests;
  std::vector<int> fired;  // by round, how often its fault took effect
  std::map<int, int> assertions;
  std::vector<Covered> coverage;
  Strings loaded;
  bool has_jest_dom = false;

  std::vector<Use> uses;
  std::vector<DomSnapshot> scenes;
  std::vector<Page> pages;

  // Those of one case in one round.
  std::vector<CaseResult> tests_of(int round, int index) const {
    std::vector<CaseResult> found;
    std::ranges::copy_if(tests, std::back_inserter(found),
                         [&](const CaseResult& test) { return test.round == round && test.index == index; });
    return found;
  }
};

}  // namespace regreen::enzyme
