#include "recipes/enzyme/case_vocabulary.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

bool takes_selector(std::string_view method) {
  static const Regex name(
      "find|filter|exists|closest|children|parents|not|some|every|descendants|querySelector(All)?|"
      "getElementsByClassName|toContain(ExactlyOne)?MatchingElements?");
  return name.matches(method);
}

// The argument that is the selector. Arrays have some of the same methods, which take a function.
Node selector_of(const Call& call) {
  const bool has_selector = takes_selector(call.name) && !call.arguments.empty();
  return has_selector && !js::is_function(js::unwrapped(call.arguments.back())) ? call.arguments.back() : Node();
}

bool is_selector(const Node& node) {
  const Node selector = selector_of(js::call_taking(node));
  return selector && selector == node;
}

}  // namespace

WordSet words_in(std::string_view text) {
  static const Regex word(R"(([\w-]+))");
  WordSet words;
  std::string_view rest = text;
  for (std::string found; word.find_next(rest, &found);) words.insert(found);
  return words;
}

CaseVocabulary::CaseVocabulary(const TestFile& file, const Case& test) : file_(file) {
  for (const auto& part : file.code_of(test)) {
    if (part.kind() == "import_statement") continue;
    for (const auto& expectation : expectations_in(part)) add_expectation(expectation);
    for (const auto& call : js::calls_in(part)) {
      for (const auto& selector : with_values(selector_of(call))) add_selector(selector);
    }
    part.walk([&](const Node& node) { return node != test.call[0] && add_node(node); });
  }
}

// An expression, and the strings that its variables hold.
Nodes CaseVocabulary::with_values(const Node& expression) const {
  if (!expression) return {};
  Nodes nodes = {expression};
  for (const auto& name : js::names_in(expression)) {
    const Binding* binding = file_.binding_of(name);
    for (const auto& value : binding != nullptr ? binding->values() : Nodes()) {
      if (js::is_one_of(js::unwrapped(value).kind(), {"string", "template_string"})) nodes.push_back(value);
    }
  }
  return nodes;
}

void CaseVocabulary::add_expectation(const Expectation& expectation) {
  ++assertions;
  const auto without_selectors = [](const Node& node) {
    return is_selector(node) ? std::optional<std::string>("") : std::nullopt;
  };
  asserted.merge(words_in(lowercase(expectation.subject().rewritten(without_selectors))));
  expected.merge(words_in(expectation.matcher.node.field("arguments").text()));

  const Node subject = expectation.subject();
  const bool is_count = expectation.matcher.name == "toHaveLength" || subject.text().ends_with(".length");
  if (is_count && expectation.matcher[0].text() == "0" && !expectation.is_negated)
    --counts;
  else if (is_count)
    add_last_selector(subject, counted);

  // These methods read a node that has already been found.
  static const Regex reader(R"(\.(text|html|props?|attr|hasClass|is|type|name|key|state|instance|getDOMNode)\()");
  if (is_count || !reader.search(subject.text())) add_last_selector(subject, sought);
  for (const auto& selector : with_values(selector_of(expectation.matcher))) sought.merge(words_in(selector.text()));
}

// For a chain such as `find('ul').find('li').length`, which may go through variables.
void CaseVocabulary::add_last_selector(const Node& expression, WordSet& words, int depth) {
  constexpr int kMaxDepth = 8;
  const Node node = js::unwrapped(expression);
  if (!node || depth == kMaxDepth) return;
  const Call call = js::call_at(node);
  if (const Node selector = selector_of(call)) {
    for (const auto& part : with_values(selector)) words.merge(words_in(part.text()));
    if (call.name != "filter" && call.name != "not") return;
  } else if (call.name == "children") {
    return;
  }
  const Binding* binding = file_.binding_of(node);
  for (const auto& value : binding != nullptr ? binding->values() : Nodes{call ? call.object : node.field("object")})
    add_last_selector(value, words, depth + 1);
}

void CaseVocabulary::add_selector(const Node& selector) {
  static const Regex attribute(R"(\[\s*([\w-]+))");
  selected.merge(words_in(selector.text()));
  if (contains(selector.text(), "#")) selected_props.insert("id");
  std::string_view rest = selector.text();
  for (std::string name; attribute.find_next(rest, &name);) selected_props.insert(name);
  for (const auto& member : selector.kind() == "object" ? selector.named_children() : Nodes())
    selected_props.insert(js::key_of(member));
}

bool CaseVocabulary::add_node(const Node& node) {
  if (is_selector(node)) {
    for (const auto& word : words_in(node.text())) ++occurrences_[word];
    return false;
  }
  const bool is_string = node.named() && js::is_one_of(node.kind(), {"string", "template_string"});
  if (!is_string && !node.kind().ends_with("identifier") && node.kind() != "jsx_text") return true;
  if (js::is_one_of(node.text(), {"length", "toHaveLength", "toContainMatchingElements"})) ++counts;
  const Call callee = js::call_taking(node);
  const WordSet words = words_in(node.text());
  for (const auto& word : words) ++occurrences_[word];
  (is_string ? quoted : named).insert(words.begin(), words.end());
  if (is_string) texts.push_back(js::string_value(node).value_or(""));
  if (js::is_one_of(callee.name, {"hasClass", "is", "toHaveClassName"})) classes.insert(words.begin(), words.end());
  return node.kind() == "template_string";
}

bool CaseVocabulary::names_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return named.contains(word); });
}

bool CaseVocabulary::is_mentioned_in(std::string_view code) const {
  return std::ranges::any_of(words_in(code), [&](const std::string& word) {
    return !js::is_one_of(word, {"props", "length", "map"}) && (named.contains(word) || quoted.contains(word));
  });
}

WordSet CaseVocabulary::dropped_by(const CaseVocabulary& rewritten) const {
  WordSet dropped;
  for (const auto& [word, count] : occurrences_) {
    const bool is_in_assertion = expected.contains(word) || asserted.contains(lowercase(word));
    // Every rewrite drops the names of Enzyme's methods.
    const bool matters =
        selected.contains(word) || quoted.contains(word) || (is_in_assertion && !is_wrapper_member(word));
    const auto kept = rewritten.occurrences_.find(word);
    if (matters && (kept == rewritten.occurrences_.end() || kept->second < count)) dropped.insert(word);
  }
  return dropped;
}

}  // namespace regreen::enzyme
