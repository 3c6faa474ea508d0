#include "judge/expectations.h"

#include <re2/re2.h>

#include <algorithm>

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
  static const RE2 builder(
      R"(vec|Some|Ok|Err|None|String|from|to_string|to_owned|into|List|Set|Map|Arrays|Optional|of|asList|string|vector)");
  const auto is_code = [&](const Node& token) {
    const bool name = token.kind() == "identifier" || token.kind() == "constant" || token.kind() == "field_identifier";
    const bool operation = token.text().size() <= 2 && token.text().find_first_of("*/%+=?") == 0;
    const bool method = token.kind() == "property_identifier" && token.parent().kind() != "pair";
    return side.holds(token.span()) && (operation || method || (name && !RE2::FullMatch(token.text(), builder)));
  };
  return !test.literals_in(side).empty() && std::ranges::none_of(assertion.tokens(), is_code);
}

}  // namespace

std::vector<Expectation> expectations_in(const Source& test) {
  static const RE2 loose(R"(approx|Approx|\bANY\b|\bany(thing)?\b|Containing|Matching|within)");
  std::vector<Expectation> found;
  for (const auto& match : test.find("equals")) {
    if (RE2::PartialMatch(match.node.text(), loose)) continue;
    const std::vector<Span> sides =
        match["sides"] ? split_at_commas(match["sides"]) : std::vector{match["left"].span(), match["right"].span()};
    const bool left_spelled = is_spelled_out(test, match.node, sides[0]);
    const bool right_spelled = is_spelled_out(test, match.node, sides[1]);
    const bool only_right_calls = contains(test.text(sides[1]), "(") && !contains(test.text(sides[0]), "(");
    const bool reversed = !right_spelled && (left_spelled || only_right_calls);
    found.push_back({match.node, sides[reversed ? 1 : 0], sides[reversed ? 0 : 1], left_spelled || right_spelled});
  }
  return found;
}

std::optional<Edit> falsify(const Source& test, const Expectation& expectation) {
  if (expectation.spelled_out) {
    if (auto edit = test.literals_in(expectation.expected).back().altered(test.text())) return edit;
  }
  if (test.language()->dynamic) return Edit{expectation.expected, "'some other value'"};
  return std::nullopt;
}

Edit fail_outright(const Source& test, const Expectation& expectation) {
  return {expectation.assertion.span(), replace_all(test.language()->failure, "$0", expectation.assertion.text())};
}

}  // namespace regreen
