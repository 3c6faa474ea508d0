#include "judge/expectations.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen {
namespace {

// A macro's arguments are tokens, with no tree over them.
std::vector<Span> split_at_commas(const Node& list) {
  std::vector<Span> parts(1);
  const std::vector<Node> children = list.children();
  for (std::size_t i = 1; i + 1 < children.size(); ++i) {
    if (children[i].text() == ",") {
      parts.emplace_back();
    } else {
      parts.back() = {parts.back().size() > 0 ? parts.back().begin : children[i].span().begin, children[i].span().end};
    }
  }
  parts.resize(2);
  return parts;
}

// A literal that is passed to some function may be an input, so only the usual ways to build a value count.
bool is_spelled_out(const Source& test, const Node& assertion, Span side) {
  static const Regex builder(
      R"(vec|Some|Ok|Err|None|String|from|to_string|to_owned|into|List|Set|Map|Arrays|Optional|of|asList|string|vector)");
  const auto is_code = [&](const Node& token) {
    const bool name = token.kind() == "identifier" || token.kind() == "constant" || token.kind() == "field_identifier";
    const bool operation = token.text().size() <= 2 && token.text().find_first_of("*/%+=?") == 0;
    const bool method = token.kind() == "property_identifier" && token.parent().kind() != "pair";
    return side.holds(token.span()) && (operation || method || (name && !builder.matches(token.text())));
  };
  return !test.literals_in(side).empty() && std::ranges::none_of(assertion.tokens(), is_code);
}

// The value in `expected = 5`, where `side` is that name and nothing but the assertion uses it.
Node value_behind(const Source& test, const Node& assertion, Span side, Span other_side) {
  const Match* owner = test.enclosing("test", side);
  if (owner == nullptr) return {};
  std::vector<Node> uses = owner->node.tokens();
  std::erase_if(uses, [&](const Node& token) {
    return token.text() != test.text(side) || (assertion.span().holds(token.span()) && !other_side.holds(token.span()));
  });
  const Match* binding = uses.size() == 1 ? test.enclosing("binding", uses[0].span()) : nullptr;
  if (binding == nullptr || (*binding)["name"].span() != uses[0].span()) return {};
  const Node value = (*binding)["value"];
  return is_spelled_out(test, value, value.span()) ? value : Node();
}

Expectation expectation_of(const Source& test, const Node& assertion, Span left, Span right) {
  if (is_spelled_out(test, assertion, right)) return {assertion, left, right, true};
  if (is_spelled_out(test, assertion, left)) return {assertion, right, left, true};
  if (const Node value = value_behind(test, assertion, right, left)) return {assertion, left, value.span(), true};
  if (const Node value = value_behind(test, assertion, left, right)) return {assertion, right, value.span(), true};
  const bool only_right_calls = contains(test.text(right), "(") && !contains(test.text(left), "(");
  return only_right_calls ? Expectation{assertion, right, left, false} : Expectation{assertion, left, right, false};
}

// Custom equality often ignores the end of a string, such as a version's build or a URL's fragment, but rarely its
// start.
Edit within_first_word(const Source& test, const Literal& literal, Edit edit) {
  static const Regex start(R"(^([A-Za-z]{0,2}["'`]+[A-Za-z0-9]+))");
  std::string word;
  if (edit.span.size() == 0 && start.search(test.text(literal.span), &word))
    edit.span = {literal.span.begin + word.size(), literal.span.begin + word.size()};
  return edit;
}

}  // namespace

std::vector<Expectation> expectations_in(const Source& test) {
  static const Regex loose(R"(approx|Approx|\bANY\b|\bany(thing)?\b|Containing|Matching|within)");
  std::vector<Expectation> found;
  for (const auto& match : test.find("equals")) {
    if (loose.search(match.node.text())) continue;
    const std::vector<Span> sides =
        match["sides"] ? split_at_commas(match["sides"]) : std::vector{match["left"].span(), match["right"].span()};
    found.push_back(expectation_of(test, match.node, sides[0], sides[1]));
  }
  return found;
}

std::optional<Edit> falsify(const Source& test, const Expectation& expectation) {
  if (expectation.spelled_out) {
    const Literals literals = test.literals_in(expectation.expected);
    // Zero can be equal across units: 0/2 equals 0/3, and 0 dollars may equal 0 euros.
    const bool is_zero = literals.size() == 2 && literals[0].is_number() && literals[0].number() == 0;
    const Literal& to_alter = is_zero ? literals.front() : literals.back();
    if (auto edit = to_alter.altered(test.text())) return within_first_word(test, to_alter, *edit);
  }
  if (test.language()->dynamic) return Edit{expectation.expected, "'some other value'"};
  return std::nullopt;
}

Edit fail_outright(const Source& test, const Expectation& expectation) {
  return {expectation.assertion.span(), replace_all(test.language()->failure, "$0", expectation.assertion.text())};
}

}  // namespace regreen
