#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

constexpr Wanted kCounted{Shape::list, Purpose::count};

Rewrite emptiness(Rewriter& rewriter, const Access& access, bool is_empty) {
  const bool is_recent = rewriter.context.original.packages.jest_dom >= PackageVersion{5, 9};
  return expect_code(TRY(view_of(rewriter, access.object)) + ".container", is_empty,
                     is_recent ? "toBeEmptyDOMElement()" : "toBeEmpty()");
}

// That the wrapper has nodes, or that exists() finds some.
Rewrite presence(Rewriter& rewriter, const Access& access, bool is_present) {
  const bool searches = access.name == "exists" && access[0];
  if (!searches && access.is_on_root()) {
    // A root exists even if it renders nothing.
    const auto shows_something = [](const WrapperAccess& use) { return !elements_of(use.receiver).empty(); };
    if (is_present && !access.always(shows_something))
      return expect_code(TRY(view_of(rewriter, access.object)), true, "toBeTruthy()");
    return emptiness(rewriter, access, !is_present);
  }
  const auto elements = [&](Wanted wanted) {
    return searches ? selection(rewriter, access, wanted) : receiver(rewriter, access, wanted);
  };
  const auto is_single = [&](const WrapperAccess& use) {
    return elements_of(searches ? use.selected : use.receiver).size() <= 1;
  };
  const bool is_kept_list =
      !searches && !rewriter.access_at(access.object) &&
      rewriter.context.uses.group_made_at(access.uses.front()->made_at).wanted.shape == Shape::list;
  if (is_kept_list || !access.always(is_single))
    return expect_code(TRY(elements(kCounted)), !is_present, "toHaveLength(0)");
  return expect_code(TRY(elements({Shape::optional})), is_present, "toBeInTheDocument()");
}

// jest-dom trims and collapses white space, which would hide a fault from a test that passes such a text in.
bool is_about_white_space(const TestFile& file, const Node& assertion) {
  static const Regex irregular(R"(^\s|\s$|\s\s)"), title("(?i)trim|space|padd");
  const Case* test = file.case_around(assertion.span());
  const auto is_irregular = [](const Node& text) { return irregular.search(js::string_value(text).value_or("")); };
  return test != nullptr && (title.search(test->own_title()) ||
                             std::ranges::any_of(js::all_of_kind(test->body(), "string"), is_irregular));
}

// Whether a claim about a length says that there is some node, or that there is none.
std::optional<bool> expects_some(const Claim& claim) {
  const std::string_view count = claim.expected().text();
  if ((claim.matcher == "toBeGreaterThan" && count == "0") ||
      (claim.matcher == "toBeGreaterThanOrEqual" && count == "1"))
    return !claim.is_negated;
  if (claim.is_equality()) return count == "0" ? std::optional(claim.is_negated) : std::nullopt;
  return expected_truth(claim);
}

}  // namespace

std::string expect_code(const std::string& subject, bool is_positive, const std::string& matcher) {
  return fmt::format("expect({}){}.{}", subject, is_positive ? "" : ".not", matcher);
}

Rewrite claim_about(Rewriter& rewriter, const std::string& subject, const Claim& claim) {
  // The matcher's own parentheses keep their layout, unless the wrapper has taken an argument.
  const Node list = claim.expected().parent();
  const std::string arguments = list && list.named_children().size() == claim.arguments.size()
                                    ? TRY(rewriter.print_children(list))
                                    : "(" + TRY(rewriter.print_list(claim.arguments)) + ")";
  if (!claim.is_chai) return expect_code(subject, !claim.is_negated, claim.matcher + arguments);
  const std::map<std::string, std::string> in_chai = {
      {"toBe", "equal" + arguments},        {"toEqual", "eql" + arguments},
      {"toContain", "contain" + arguments}, {"toMatchObject", "deep.include" + arguments},
      {"toBeTruthy", "equal(true)"},        {"toBeDefined", "equal(undefined)"}};
  const bool is_negated = claim.is_negated != (claim.matcher == "toBeDefined");
  return fmt::format("expect({}).to{}.{}", subject, is_negated ? ".not" : "", in_chai.at(claim.matcher));
}

std::optional<bool> expected_truth(const Claim& claim) {
  const std::string_view said = claim.is_equality() ? claim.expected().text() : claim.matcher;
  if (is_one_of(said, {"true", "toBeTruthy"})) return !claim.is_negated;
  if (is_one_of(said, {"false", "toBeFalsy"})) return claim.is_negated;
  return {};
}

std::optional<bool> expects_a_value(const Claim& claim) {
  const std::string_view said = claim.is_equality() ? claim.expected().text() : claim.matcher;
  if (is_one_of(said, {"undefined", "null", "toBeUndefined", "toBeNull"})) return claim.is_negated;
  return said == "toBeDefined" ? std::optional(!claim.is_negated) : std::nullopt;
}

std::optional<std::string> exact_text_matcher(const std::string& text) {
  static const Regex is_regular(R"(([^\s\pZ]+( [^\s\pZ]+)*)?)");
  if (!is_regular.matches(text)) return {};
  return fmt::format("toHaveTextContent(/^{}$/)", js::regex_escaped(text));
}

Rewrite assert_count(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (const auto some = expects_some(claim)) return presence(rewriter, access, *some);
  if (!claim.is_equality()) return other_form();
  std::string count = TRY(rewriter.print(claim.expected()));
  if (access.is_on_root() && count == "1" && !claim.is_negated) return presence(rewriter, access, true);
  for (const WrapperAccess* use : access.uses) {
    const std::size_t elements = elements_of(use->receiver).size();
    if (elements == use->receiver.size()) continue;
    // Enzyme counts a component and its element as two nodes, and the DOM has only the element.
    if (access.uses.size() > 1 || elements == 0 || count != std::to_string(use->receiver.size()))
      return cannot(Cause::not_in_dom, "it counts components that the DOM does not show");
    count = std::to_string(elements);
  }
  std::string list = TRY(receiver(rewriter, access, kCounted));
  // getBy throws unless exactly one element matches, so it still checks the count.
  static const Regex for_all(R"(^(\(await )?(screen|within\([\w.]+\))\.(get|find)AllBy(\w+\([^()]*\)\)?)$)");
  if (count == "1" && !claim.is_negated && for_all.replace_first(list, R"(\1\2.\3By\4)"))
    return expect_code(list, true, "toBeInTheDocument()");
  return expect_code(list, !claim.is_negated, fmt::format("toHaveLength({})", count));
}

Rewrite assert_count_of_copies(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto some = access.name == "exists" ? expected_truth(claim) : expects_some(claim);
  if (!some && !claim.is_equality()) return other_form();
  const std::string copies = TRY(copies_of(rewriter, access));
  if (some) return expect_code(copies, !*some, "toHaveLength(0)");
  return expect_code(copies, !claim.is_negated, fmt::format("toHaveLength({})", TRY(rewriter.print(claim.expected()))));
}

Rewrite assert_existence(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto truth = expected_truth(claim);
  return truth ? presence(rewriter, access, *truth) : other_form();
}

// Even an empty wrapper is truthy, so such an assertion could never fail. If the element was there, the rewrite asserts
// its presence, as the author intended.
Rewrite assert_wrapper_is_there(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (expected_truth(claim) != true && expects_a_value(claim) != true) return other_form();
  if (!access.is_on_root() && !access.always([](const WrapperAccess& use) { return !use.receiver.empty(); }))
    return cannot(Cause::not_in_dom, "it asserts that a wrapper exists, which passed although nothing was found");
  return presence(rewriter, access, true);
}

Rewrite assert_emptiness(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (!access.is_on_root()) return other_form();
  const bool asks_if_empty = access.name == "isEmptyRender";
  if (const auto truth = expected_truth(claim); truth && (asks_if_empty || !claim.is_equality()))
    return emptiness(rewriter, access, *truth == asks_if_empty);
  if (const auto has_value = expects_a_value(claim); has_value && claim.matcher != "toBeDefined" && !asks_if_empty)
    return emptiness(rewriter, access, !*has_value);
  const bool expects_no_markup =
      access.name == "html" && claim.is_equality() && js::string_value(claim.expected()) == "";
  return expects_no_markup ? emptiness(rewriter, access, !claim.is_negated) : other_form();
}

Rewrite assert_text(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (access.name == "contains") {
    const auto truth = expected_truth(claim);
    if (!truth || access.uses.front()->arguments.at(0).type != "string") return other_form();
    if (!rewriter.is_idiomatic())
      return expect_code(TRY(element_with_text(rewriter, access)), *truth,
                         fmt::format("toHaveTextContent({})", TRY(rewriter.print(access[0]))));
    // contains() looks for a whole text node, much as a query by text does.
    TRY(keep_effects(rewriter, access));
    const RewriteContext& context = rewriter.context;
    const std::string owner = access.is_on_root()
                                  ? context.library("screen")
                                  : fmt::format("{}({})", context.library("within"),
                                                TRY(receiver(rewriter, access, {Shape::element, Purpose::text})));
    return expect_code(fmt::format("{}.{}ByText({})", owner, *truth ? "get" : "query", TRY(rewriter.print(access[0]))),
                       *truth, "toBeInTheDocument()");
  }
  const auto text = js::string_value(claim.expected());
  if (is_about_white_space(rewriter.file, access.node)) return other_form();
  if (const auto matcher = claim.is_equality() && text ? exact_text_matcher(*text) : std::nullopt)
    return expect_code(TRY(element_with_text(rewriter, access)), !claim.is_negated, *matcher);
  if (!is_one_of(claim.matcher, {"toContain", "toMatch"}) || (text && (text->empty() || !exact_text_matcher(*text))))
    return other_form();
  const std::string element =
      TRY(element_with_text(rewriter, access, claim.is_negated || contains(claim.expected().text(), "<")));
  return claim_about(rewriter, element, {"toHaveTextContent", claim.arguments, claim.is_negated});
}

Rewrite assert_class(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto truth = expected_truth(claim);
  if (!truth) return other_form();
  if (access.name == "is" && access.key == ":focus")
    return expect_code(TRY(receiver(rewriter, access)), *truth, "toHaveFocus()");
  static const Regex one_class(R"(\.[\w-]+)");
  if (access.name == "is" && !one_class.matches(access.key)) return other_form();
  const std::string element = TRY(receiver(rewriter, access));
  if (access[0].kind() == "regex")
    return expect_code(element + ".className", *truth, fmt::format("toMatch({})", access[0].text()));
  return expect_code(element, *truth, fmt::format("toHaveClass({})", TRY(class_name_in(rewriter, access))));
}

Rewrite assert_markup(Rewriter& rewriter, const Access& access, const Claim& claim) {
  if (!claim.is_equality() || claim.is_negated || !js::string_value(claim.expected())) return other_form();
  std::string expected(claim.expected().text());
  const std::string subject = TRY(markup_of(rewriter, access, &expected));
  return expect_code(subject, true, fmt::format("{}({})", claim.matcher, expected));
}

}  // namespace regreen::enzyme
