#include "recipes/enzyme/vacuity.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The tags that have each role implicitly.
const std::map<std::string, Strings> kTagsOfRole = {
    {"banner", {"header"}},
    {"cell", {"td"}},
    {"checkbox", {"input"}},
    {"columnheader", {"th"}},
    {"combobox", {"select"}},
    {"complementary", {"aside"}},
    {"contentinfo", {"footer"}},
    {"group", {"fieldset", "details"}},
    {"heading", {"h1", "h2", "h3", "h4", "h5", "h6"}},
    {"link", {"a"}},
    {"list", {"ul", "ol"}},
    {"listbox", {"select"}},
    {"listitem", {"li"}},
    {"navigation", {"nav"}},
    {"paragraph", {"p"}},
    {"progressbar", {"progress"}},
    {"region", {"section"}},
    {"row", {"tr"}},
    {"separator", {"hr"}},
    {"slider", {"input"}},
    {"spinbutton", {"input"}},
    {"status", {"output"}},
    {"textbox", {"input", "textarea"}},
};

// A call of a query such as `getAllByRole` or `querySelector`.
struct QueryCall {
  Call call;
  std::string verb, all, by;

  explicit operator bool() const { return !by.empty(); }
};

QueryCall query_in(const Call& call) {
  static const Regex name("(get|query|find)(All|)By([A-Z]\\w+)");
  QueryCall query{call};
  name.matches(call.name, &query.verb, &query.all, &query.by);
  if (is_one_of(call.name, {"querySelector", "querySelectorAll"}))
    query = {call, "query", call.name.ends_with("All") ? "All" : "", "Selector"};
  return query;
}

// Whether the assertion holds for every value but undefined.
bool expects_defined(const Expectation& expectation) {
  const std::string_view matcher = expectation.matcher.name;
  if (!expectation.is_negated) return matcher == "toBeDefined";
  return matcher == "toBeUndefined" ||
         (is_one_of(matcher, {"toBe", "toEqual", "toStrictEqual"}) && expectation.matcher[0].text() == "undefined");
}

// The last name in `a.name` or `a.name(...)`.
std::string last_member_of(const Node& expression) {
  const Call call = js::call_at(expression);
  return js::property_of(call ? call.callee : js::unwrapped(expression));
}

// Members that only DOM nodes have, and that are never undefined.
bool is_dom_member(std::string_view name) {
  static const Regex member(
      "(get|has)Attribute(NS)?|getPropertyValue|closest|(first|last)(Element)?Child|(next|previous)(Element)?Sibling|"
      "parent(Node|Element)|textContent|(inner|outer)HTML|classList|childNodes");
  return member.matches(name);
}

// The calls and assertions of one case, including its hooks and helpers.
class CaseCode {
 public:
  CaseCode(const TestFile& file, const Case& test) : file_(file) {
    for (const auto& part : file.code_of(test)) {
      append(calls, js::calls_in(part));
      append(expectations, expectations_in(part));
    }
  }

  // The expression itself, or the only value of a variable.
  Node value_of(const Node& expression) const {
    const Binding* binding = file_.binding_of(expression);
    return js::unwrapped(binding != nullptr && binding->values().size() == 1 ? binding->values().front() : expression);
  }

  // The query that produces an expression's value, directly or through a variable.
  QueryCall query_of(const Node& expression) const { return query_in(js::call_at(value_of(expression))); }

  // The number of assertions that something is defined which the DOM, or Enzyme's text() or html(), always defines.
  std::size_t assertions_on_defined_values() const {
    return std::ranges::count_if(expectations, [&](const Expectation& expectation) {
      return expects_defined(expectation) &&
             (is_always_defined(expectation.subject()) ||
              is_one_of(last_member_of(value_of(expectation.subject())), {"text", "html"}));
    });
  }

  bool is_always_defined(const Node& subject) const {
    const Node value = value_of(subject);
    if (contains(value.text(), "?.")) return false;
    const std::string member = last_member_of(value);
    const QueryCall owner = query_of(value.field("object"));
    return is_dom_member(member) ||
           (owner && owner.all.empty() && is_one_of(member, {"className", "id", "title", "style", "children"}));
  }

  // Whether this case asserts on the same subject, and gets that subject from a query.
  bool queries_same_subject(const Node& subject) const {
    return std::ranges::any_of(expectations, [&](const Expectation& expectation) {
      return expectation.subject().text() == subject.text() && query_of(expectation.subject());
    });
  }

  bool calls_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(calls, [&](const Call& call) { return is_one_of(call.name, names); });
  }

  bool has_matcher(std::initializer_list<std::string_view> names, const Node& argument) const {
    return std::ranges::any_of(expectations, [&](const Expectation& expectation) {
      return is_one_of(expectation.matcher.name, names) &&
             js::string_value(expectation.matcher[0]) == js::string_value(argument);
    });
  }

  std::size_t uncalled_matchers() const { return std::ranges::count_if(calls, lacks_matcher_call); }

  static bool lacks_matcher_call(const Call& call) {
    Node chain = call.node;
    while (js::member_on(chain)) chain = js::member_on(chain);
    return call.is("", "expect") && chain.parent().kind() == "expression_statement";
  }

  // The number of assertions that duplicate an earlier assertion in the same run of `expect` statements.
  std::size_t repetitions() const {
    std::size_t count = 0;
    for (const auto& expectation : expectations) {
      Node statement = js::statement_around(expectation.matcher.node);
      const std::string code = canonical(statement);
      bool repeats = false;
      while ((statement = statement.previous()) &&
             (statement.is_comment() || statement.text().starts_with("expect("))) {
        repeats |= canonical(statement) == code;
      }
      count += repeats ? 1 : 0;
    }
    return count;
  }

  std::vector<Call> calls;
  std::vector<Expectation> expectations;

 private:
  const TestFile& file_;
};

class VacuityCheck {
 public:
  VacuityCheck(CaseCode old, CaseCode now, const TestFile& after, const RenderableNames& renderable)
      : old_(std::move(old)), now_(std::move(now)), after_(after), renderable_(renderable) {}

  Findings check(const Case& test) {
    // A weakness that the old test already had is not reported.
    std::set<std::string> inherited;
    for (const auto& call : old_.calls) inherited.insert(canonical(call.node));
    for (const auto& expectation : now_.expectations) {
      const bool is_inherited =
          inherited.contains(canonical(expectation.matcher.node)) && old_.queries_same_subject(expectation.subject());
      if (!is_inherited) check_expectation(expectation);
    }
    for (const auto& call : now_.calls) {
      if (!inherited.contains(canonical(call.node))) check_call(call);
    }
    const bool fires = std::ranges::any_of(now_.calls, [](const Call& call) {
      static const Regex fires_or_calls_handler(
          R"(fireEvent|[uU]ser|[sS]imulate|dispatchEvent|\.(click|focus|blur|on[A-Z]\w*)$|\[`on)");
      return fires_or_calls_handler.search(call.callee.text());
    });
    const auto denies_a_call = [](const Expectation& expectation) {
      return expectation.is_negated && contains(expectation.matcher.name, "Called");
    };
    if (old_.calls_any({"simulate"}) && !fires && std::ranges::any_of(now_.expectations, denies_a_call)) {
      report(test.node(),
             "No event is fired, so the handler cannot be called. Fire the event that the old test simulated.");
    }
    check_plain_expectations_are_kept(test);
    check_props_are_kept(test);
    if (now_.repetitions() > old_.repetitions())
      report(test.node(), "An assertion only repeats another, so an assertion of the old test is lost.");
    const auto throws_if_missing = [](const Call& call) { return is_one_of(query_in(call).verb, {"get", "find"}); };
    if (now_.expectations.empty() && !old_.expectations.empty() &&
        std::ranges::none_of(now_.calls, throws_if_missing)) {
      report(test.node(), "This test no longer asserts anything.");
    }
    return findings_;
  }

 private:
  void report(const Node& place, std::string message) {
    findings_.push_back({"vacuous", std::move(message), after_.path(), place.line()});
  }

  // An assertion on a spy or a global does not depend on Enzyme, and no mutant may exercise it, so it must stay
  // unchanged.
  void check_plain_expectations_are_kept(const Case& test) {
    for (const auto& old : old_.expectations) {
      const std::string_view subject = old.subject().text();
      const bool is_plain =
          contains(old.matcher.name, "Called") || Regex(R"((document|window|global)[.\w]+)").matches(subject);
      const auto is_the_same = [&](const Expectation& expectation) {
        return expectation.is_negated == old.is_negated && expectation.matcher.name == old.matcher.name &&
               literals_of(expectation) == literals_of(old);
      };
      if (!is_plain || std::ranges::any_of(now_.expectations, is_the_same)) continue;
      report(test.node(),
             fmt::format("`{}` on `{}` is gone or says something else. Keep it as it was.", old.matcher.name, subject));
    }
  }

  void check_props_are_kept(const Case& test) {
    Strings given;
    for (const auto& part : after_.code_of(test)) {
      for (const auto& attribute : js::all_of_kind(part, "jsx_attribute"))
        given.push_back(without_formatting(attribute));
    }
    for (const auto& call : old_.calls) {
      for (const auto& attribute :
           is_one_of(call.name, {"mount", "shallow"}) ? js::all_of_kind(call[0], "jsx_attribute") : Nodes()) {
        if (js::names_in(attribute).empty() && !has(given, without_formatting(attribute)))
          report(test.node(),
                 fmt::format("The component no longer gets `{}`. Give it the props that it had.", attribute.text()));
      }
    }
  }

  // Prettier changes quotes, commas and parentheses.
  static std::string without_formatting(const Node& code) {
    std::string text = canonical(code);
    std::erase_if(text, [](char letter) { return contains("'\"\\,;() ", {&letter, 1}); });
    return text;
  }

  static std::string literals_of(const Expectation& expectation) {
    std::string text;
    for (const auto& token : expectation.matcher.node.field("arguments").tokens()) {
      if (is_one_of(token.kind(), {"string", "number", "true", "false", "null"}))
        text += without_formatting(token) + " ";
    }
    return text;
  }

  void check_expectation(const Expectation& expectation) {
    const auto is_the_same = [&](const Expectation& old) {
      return old.subject().text() == expectation.subject().text();
    };
    if (is_one_of(expectation.subject().kind(), {"string", "number", "true", "false", "null"}) &&
        std::ranges::none_of(old_.expectations, is_the_same))
      report(expectation.matcher.node, "A constant is the same whatever the component does.");
    const QueryCall query = now_.query_of(expectation.subject());
    const std::string_view matcher = expectation.matcher.name;
    const bool expects_present =
        expects_defined(expectation) ||
        (expectation.is_negated ? matcher == "toBeNull" : is_one_of(matcher, {"toBeTruthy", "toBeInTheDocument"}));
    const Node place = expectation.matcher.node;
    if (query.verb == "query" && query.all.empty() && expects_defined(expectation)) {
      report(place, "A query that finds nothing gives null, which is defined. Use toBeInTheDocument().");
    } else if (expects_defined(expectation) && now_.is_always_defined(expectation.subject()) &&
               now_.assertions_on_defined_values() > old_.assertions_on_defined_values()) {
      report(place, fmt::format("`{}` is never undefined, even if what it reads is missing. Assert its value, or use "
                                "toHaveAttribute() or toBeInTheDocument().",
                                last_member_of(now_.value_of(expectation.subject()))));
    } else if (query.verb == "query" && !query.all.empty() && expects_present) {
      report(place, "A query that finds nothing gives an empty list, which is truthy. Assert its length.");
    } else if (expects_present &&
               Regex(R"((\w+\.)?(container|baseElement)|document\.body)").matches(expectation.subject().text())) {
      report(place, "The container is there whatever is rendered. Assert on what is in it.");
    } else if (matcher == "toHaveTextContent" && !expectation.is_negated && js::string_value(expectation.matcher[0]) &&
               old_.calls_any({"text"}) &&
               old_.has_matcher({"toBe", "toEqual", "toStrictEqual"}, expectation.matcher[0])) {
      report(
          place,
          "toHaveTextContent with a string also takes any longer text, and the old comparison was exact. Use /^...$/.");
    }
    const bool expects_absent = expectation.is_negated
                                    ? is_one_of(matcher, {"toBeInTheDocument", "toBeTruthy"})
                                    : is_one_of(matcher, {"toBeNull", "toBeFalsy"}) ||
                                          (matcher == "toHaveLength" && expectation.matcher[0].text() == "0");
    if (query && expects_absent && can_never_match(query)) {
      report(place, fmt::format("Nothing that this file renders could match {}, so its absence shows nothing.",
                                query.call[0].text()));
    }
    if (query && !query.all.empty() && matcher == "toHaveLength" && !expects_absent && is_narrowed(query) &&
        counted_without_text(expectation.matcher[0])) {
      report(place,
             "Counting only those with this name misses an extra node, which the old test would have noticed. Count by "
             "role alone.");
    }
  }

  void check_call(const Call& call) {
    const QueryCall query = query_in(call);
    const std::string_view above = js::with_wrappers(call.node).parent().kind();
    if (query.verb == "find" &&
        (above == "expression_statement" ||
         (expectation_with_subject(call.node) && !contains(js::statement_around(call.node).text(), "await")))) {
      report(call.node, "findBy gives a promise, which nothing here waits for. Add await.");
    }
    if (CaseCode::lacks_matcher_call(call) && now_.uncalled_matchers() > old_.uncalled_matchers()) {
      report(call.node, "This matcher is never called, so it checks nothing.");
    }
    if (call.is("fireEvent", "change") && !call[1] && !contains(renderable_.code, "type=\"file\""))
      report(call.node, "A change to the same value fires nothing. Give the new value.");
    if (query.verb == "query" && !query.all.empty() && query.by != "Selector" && only_loops_over(call)) {
      report(call.node, "A loop over no elements asserts nothing. Use getAllBy, which fails when there are none.");
    }
  }

  bool only_loops_over(const Call& call) const {
    const Binding* binding = after_.binding_of(call.node.parent().field("name"));
    const Nodes uses = binding != nullptr ? binding->reads : Nodes{call.node};
    return !uses.empty() && std::ranges::all_of(uses, [](const Node& use) {
      const bool loops = js::call_on(use).name == "forEach" || use.parent().kind() == "for_in_statement";
      return loops && !expectations_in(js::statement_around(use)).empty();
    });
  }

  bool can_never_match(const QueryCall& query) const {
    const auto word = js::string_value(query.call[0]);
    if (!word || !is_one_of(query.by, {"Role", "TestId"})) return false;
    if (query.by == "TestId") {
      // An id that is built from parts may be anything.
      const Regex test_id(fmt::format(R"((?i)test-?id['"]?\s*[=:]\s*(['"]{}['"]|[^'"\s]))", Regex::escape(*word)));
      return !test_id.search(renderable_.code);
    }
    Strings tags = kTagsOfRole.contains(*word) ? kTagsOfRole.at(*word) : Strings();
    tags.push_back(Regex::escape(*word));
    return !renderable_.roles.contains(*word) &&
           !Regex(fmt::format(R"([<'"]({})[\s/>'"])", join(tags, "|"))).search(renderable_.code);
  }

  static bool is_narrowed(const QueryCall& query) {
    return query.by == "Text" || (query.by == "Role" && contains(query.call[1].text(), "name"));
  }

  // Whether the old test asserted the same count without filtering by props or text.
  bool counted_without_text(const Node& count) const {
    const auto narrows = [](const Call& call) {
      const bool by_props =
          is_one_of(call.name, {"find", "filter"}) && (call[0].kind() == "object" || contains(call[0].text(), "["));
      return by_props || is_one_of(call.name, {"findWhere", "filterWhere", "contains"}) || query_in(call);
    };
    const auto counts = [&](const Expectation& expectation) { return expectation.matcher[0].text() == count.text(); };
    return std::ranges::none_of(old_.calls, narrows) && std::ranges::any_of(old_.expectations, counts);
  }

  CaseCode old_, now_;
  const TestFile& after_;
  const RenderableNames& renderable_;
  Findings findings_;
};

}  // namespace

Findings check_vacuity(const TestFile& before, const Case& old, const TestFile& after, const Case& now,
                       const RenderableNames& renderable) {
  return VacuityCheck({before, old}, {after, now}, after, renderable).check(now);
}

}  // namespace regreen::enzyme
