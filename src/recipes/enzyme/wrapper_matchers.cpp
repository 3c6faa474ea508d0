#include "recipes/enzyme/wrapper_matchers.h"

#include <algorithm>
#include <array>

namespace regreen::enzyme {
namespace {

struct MatcherMeaning {
  std::string_view jest, chai;  // its names
  std::string_view member;
  std::size_t arguments = 0;  // how many of its arguments go to the member
  std::string_view matcher;
  std::string_view key;
};

constexpr std::array kMatcherMeanings = std::to_array<MatcherMeaning>({
    {"toHaveLength", "length", "length", 0, "toBe"},
    {"", "lengthOf", "length", 0, "toBe"},
    {"toExist", "exist", "exists", 0, "toBeTruthy"},
    {"toBePresent", "present", "exists", 0, "toBeTruthy"},
    {"toBeEmptyRender", "", "isEmptyRender", 0, "toBeTruthy"},
    {"toHaveClassName", "className", "hasClass", 1, "toBeTruthy"},
    {"toMatchSelector", "match", "is", 1, "toBeTruthy"},
    {"toContainMatchingElement", "descendants", "exists", 1, "toBeTruthy"},
    {"toContainReact", "contain", "contains", 1, "toBeTruthy"},
    {"", "containMatchingElement", "containsMatchingElement", 1, "toBeTruthy"},
    {"toMatchElement", "", "matchesElement", 1, "toBeTruthy"},
    {"toHaveText", "text", "text", 0, "toEqual"},
    {"toIncludeText", "", "text", 0, "toContain"},
    {"toHaveHTML", "html", "html", 0, "toEqual"},
    {"toHaveDisplayName", "", "name", 0, "toEqual"},
    {"toHaveTagName", "tagName", "name", 0, "toEqual"},
    {"", "type", "type", 0, "toBe"},
    {"toHaveProp", "prop", "prop", 1, "toEqual"},
    {"toHaveState", "state", "state", 1, "toEqual"},
    {"", "attr", "prop", 1, "toEqual"},
    {"", "props", "props", 0, "toMatchObject"},
    {"", "id", "prop", 0, "toEqual", "id"},
    {"toHaveValue", "value", "prop", 0, "toEqual", "value"},
    {"toHaveStyle", "", "prop", 0, "toHaveProperty", "style"},
    {"toBeChecked", "checked", "prop", 0, "toBeTruthy", "checked"},
    {"toBeDisabled", "disabled", "prop", 0, "toBeTruthy", "disabled"},
});

bool is_chai_filler(std::string_view word) {
  return js::is_one_of(word, {"to", "be", "have", "has", "is", "that", "a", "deep", "include", "contain", "not"});
}

}  // namespace

Call expect_in(const Node& assertion) {
  Node link = assertion.kind() == "call_expression" ? assertion.field("function") : assertion;
  if (link.kind() != "member_expression" || js::member_on(assertion) ||
      assertion.parent().field("function") == assertion)
    return {};
  while (link.kind() == "member_expression") link = link.field("object");
  const Call expect = js::call_at(link);
  return expect.is("", "expect") ? expect : Call();
}

std::optional<WrapperMatcher> wrapper_matcher_on(const Call& expect) {
  Strings words;
  Node last = expect.node;
  for (; js::member_on(last); last = js::member_on(last)) words.push_back(js::property_of(js::member_on(last)));
  const Call call = last.parent().field("function") == last ? js::call_at(last.parent()) : Call();
  if (words.empty() || (call && js::member_on(call.node))) return {};
  const std::string name = words.back();
  words.pop_back();
  const bool is_chai = has(words, "to");
  const auto* meaning =
      std::ranges::find(kMatcherMeanings, name, is_chai ? &MatcherMeaning::chai : &MatcherMeaning::jest);
  if (meaning == kMatcherMeanings.end() || !std::ranges::all_of(words, is_chai_filler)) return {};

  WrapperMatcher found{expect,
                       std::string(meaning->member),
                       std::string(meaning->key),
                       {},
                       {std::string(meaning->matcher), call.arguments, has(words, "not"), is_chai}};
  Claim& claim = found.claim;
  if (js::is_one_of(found.member, {"prop", "state"}) && found.key.empty() && call[0].kind() == "object") {
    found.member = found.member == "prop" ? "props" : "state";
    claim.matcher = "toMatchObject";
  } else if (meaning->arguments == 1 && call[0]) {
    found.arguments = {call[0]};
    claim.arguments.erase(claim.arguments.begin());
  }
  if (claim.matcher == "toEqual" && (has(words, "contain") || has(words, "include"))) claim.matcher = "toContain";
  if (claim.matcher == "toEqual" && claim.arguments.empty())
    claim.matcher = found.member == "text" ? "toBeTruthy" : "toBeDefined";
  if (claim.matcher == "toHaveProperty" && call[0].kind() == "object") claim.matcher = "toMatchObject";
  if (claim.matcher == "toBeTruthy") claim.arguments.clear();
  return found;
}

}  // namespace regreen::enzyme
