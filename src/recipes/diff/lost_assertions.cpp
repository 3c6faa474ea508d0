#include "recipes/diff/lost_assertions.h"

#include <algorithm>
#include <deque>

#include "base/regex.h"
#include "judge/assertions.h"
#include "judge/expectations.h"
#include "syntax/statements.h"

namespace regreen::diff {
namespace {

// Ignores layout, the kind of quotes, and the parentheses that a formatter puts around a long expression.
std::string compact(std::string_view code) {
  static const Regex layout(R"((\(\))|[\s"'`,;()])");
  std::string text(code);
  layout.replace_all(text, R"(\1)");
  return text;
}

std::size_t times_in(const std::string& text, const std::string& part) {
  return part.empty() ? 0 : (text.size() - replace_all(text, part, "").size()) / part.size();
}

// The innermost statements that assert.
std::vector<Node> assertions_within(const Source& source, const Node& code) {
  std::vector<Node> found;
  code.walk([&](const Node& node) {
    for (const auto& statement : is_block(node) ? node.named_children() : std::vector<Node>()) {
      if (holds_assertion(source, statement)) found.push_back(statement);
    }
    return true;
  });
  const std::vector<Node> all = found;
  std::erase_if(found, [&](const Node& outer) {
    return std::ranges::any_of(all, [&](const Node& inner) { return inner != outer && outer.holds(inner); });
  });
  return found;
}

std::ptrdiff_t assertions_in_helpers(const Source& source) {
  return std::ranges::count_if(assertions_within(source, source.root()),
                               [&](const Node& node) { return source.enclosing("test", node.span()) == nullptr; });
}

std::vector<Expectation> equalities_within(const Source& source, const Node& test) {
  std::vector<Expectation> found = expectations_in(source);
  std::erase_if(found, [&](const Expectation& equality) { return !test.holds(equality.assertion); });
  return found;
}

// An equality that is gone while its expression is still checked.
Node loosened_equality(const ChangedFile& file, const Node& old_test, const Node& new_test) {
  static const Regex has_own_matcher(R"((?i)none|null|nil|undefined|true|false|\[\]|\{\}|)");
  const auto old = equalities_within(file.before, old_test), now = equalities_within(file.after, new_test);
  const std::string old_code = compact(old_test.text()), new_code = compact(new_test.text());
  for (const auto& equality : now.size() < old.size() ? old : std::vector<Expectation>()) {
    const std::string actual = compact(file.before.text(equality.actual));
    if (!contains(new_code, compact(equality.assertion.text())) &&
        !has_own_matcher.matches(compact(file.before.text(equality.expected))) &&
        times_in(new_code, actual) >= times_in(old_code, actual))
      return equality.assertion;
  }
  return {};
}

// An assertion that is gone, with no new assertion in the test.
Node dropped_assertion(const ChangedFile& file, const Node& old_test, const Node& new_test) {
  const std::string old_code = compact(old_test.text()), new_code = compact(new_test.text());
  const auto is_new = [&](const Node& assertion) { return !contains(old_code, compact(assertion.text())); };
  if (std::ranges::any_of(assertions_within(file.after, new_test), is_new)) return {};
  for (const auto& assertion : assertions_within(file.before, old_test)) {
    const std::string code = compact(assertion.text());
    if (times_in(new_code, code) < times_in(old_code, code) &&
        times_in(compact(file.after.text()), code) < times_in(compact(file.before.text()), code))
      return assertion;
  }
  return {};
}

// The items of lists that hold several values each.
std::vector<Node> rows_in(const Source& source) {
  std::vector<Node> rows;
  source.root().walk([&](const Node& node) {
    for (const auto& item :
         has({"list", "array", "literal_value"}, node.kind()) ? node.named_children() : std::vector<Node>()) {
      if (item.kind() != "keyed_element" && source.literals_in(item.span()).size() > 1) rows.push_back(item);
    }
    return true;
  });
  return rows;
}

}  // namespace

std::vector<LostAssertion> lost_assertions_in(const ChangedFile& file) {
  std::map<std::string, std::deque<Node>> successors;
  for (const auto& test : file.after.find("test")) successors[name_in(test)].push_back(test.node);
  std::vector<LostAssertion> lost;
  for (const auto& old : file.before.find("test")) {
    // Namesakes are paired in order, unless one of them is unchanged.
    auto& namesakes = successors[name_in(old)];
    if (namesakes.empty()) continue;
    auto successor = std::ranges::find(namesakes, old.node.text(), &Node::text);
    if (successor == namesakes.end()) successor = namesakes.begin();
    const Node now = *successor;
    namesakes.erase(successor);
    if (now.text() == old.node.text() || assertions_in_helpers(file.after) > assertions_in_helpers(file.before))
      continue;
    const Node loosened = loosened_equality(file, old.node, now);
    if (const Node assertion = loosened ? loosened : dropped_assertion(file, old.node, now))
      lost.push_back({name_in(old), assertion, now.line(), bool(loosened)});
  }
  return lost;
}

Node dropped_row(const ChangedFile& file) {
  const std::vector<Node> old = rows_in(file.before);
  if (file.after.text().empty() || rows_in(file.after).size() >= old.size()) return {};
  // A row that took another form still has its values in the file.
  const auto has_fewer = [&](const Literal& value) {
    return std::ranges::count(file.after.literals(), value) < std::ranges::count(file.before.literals(), value);
  };
  const std::string code = compact(file.after.text());
  const auto gone = std::ranges::find_if(old, [&](const Node& row) {
    return !contains(code, compact(row.text())) && std::ranges::all_of(file.before.literals_in(row.span()), has_fewer);
  });
  return gone != old.end() ? *gone : Node();
}

bool may_have_moved_to(const LostAssertion& lost, const ChangedFile& other) {
  const std::string code = compact(lost.assertion.text());
  return times_in(compact(other.after.text()), code) > times_in(compact(other.before.text()), code) ||
         assertions_in_helpers(other.after) > assertions_in_helpers(other.before);
}

}  // namespace regreen::diff
