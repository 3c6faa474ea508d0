#include "recipes/enzyme/vacuity.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The tags that give a role without its being spelled.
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

// A call of `getAllByRole` and its kin.
struct Query {
  Call call;
  std::string verb, all, by;

  explicit operator bool() const { return !by.empty(); }
};

Query query_in(const Call& call) {
  static const Regex name("(get|query|find)(All|)By([A-Z]\\w+)");
  Query query{call};
  name.matches(call.name, &query.verb, &query.all, &query.by);
  if (is_one_of(call.name, {"querySelector", "querySelectorAll"}))
    query = {call, "query", call.name.ends_with("All") ? "All" : "", "Selector"};
  return query;
}

// One case, as far as these checks go.
class Reading {
 public:
  Reading(const TestFile& script, const Case& test) : script_(script) {
    for (const auto& part : script.code_of(test)) {
      append(calls, js::calls_in(part));
      append(expectations, expectations_in(part));
    }
  }

  // The query whose result an expression is, directly or through a variable.
  Query query_of(const Node& expression) const {
    const Binding* binding = script_.binding_of(expression);
    return query_in(
        js::call_at(binding != nullptr && binding->values().size() == 1 ? binding->values().front() : expression));
  }

  // Whether an assertion here has this subject too, and as the result of a query.
  bool query_like(const Node& subject) const {
    return std::ranges::any_of(expectations, [&](const Expectation& one) {
      return one.subject().text() == subject.text() && query_of(one.subject());
    });
  }

  bool calls_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(calls, [&](const Call& call) { return is_one_of(call.name, names); });
  }

  bool has_matcher(std::initializer_list<std::string_view> names, const Node& argument) const {
    return std::ranges::any_of(expectations, [&](const Expectation& one) {
      return is_one_of(one.matcher.name, names) && js::string_value(one.matcher[0]) == js::string_value(argument);
    });
  }

  std::size_t uncalled_matchers() const { return std::ranges::count_if(calls, is_left_hanging); }

  static bool is_left_hanging(const Call& call) {
    Node chain = call.node;
    while (js::member_on(chain)) chain = js::member_on(chain);
    return call.is("", "expect") && chain.parent().kind() == "expression_statement";
  }

  // Assertions that say what the one before them has just said.
  std::size_t repetitions() const {
    std::size_t count = 0;
    for (const auto& expectation : expectations) {
      Node statement = js::statement_around(expectation.matcher.node);
      const std::string said = canonical(statement);
      bool repeats = false;
      while ((statement = statement.previous()) &&
             (statement.is_comment() || statement.text().starts_with("expect("))) {
        repeats |= canonical(statement) == said;
      }
      count += repeats ? 1 : 0;
    }
    return count;
  }

  std::vector<Call> calls;
  std::vector<Expectation> expectations;

 private:
  const TestFile& script_;
};

class Vacuity {
 public:
  Vacuity(Reading old, Reading now, const TestFile& after, const Vocabulary& vocabulary)
      : old_(std::move(old)), now_(std::move(now)), after_(after), vocabulary_(vocabulary) {}

  Findings check(const Case& test) {
    // What the old test said in the same words is not the change's fault.
    std::set<std::string> inherited;
    for (const auto& call : old_.calls) inherited.insert(canonical(call.node));
    for (const auto& expectation : now_.expectations) {
      const bool is_inherited =
          inherited.contains(canonical(expectation.matcher.node)) && old_.query_like(expectation.subject());
      if (!is_inherited) check_expectation(expectation);
    }
    for (const auto& call : now_.calls) {
      if (!inherited.contains(canonical(call.node))) check_call(call);
    }
    const bool fires = std::ranges::any_of(now_.calls, [](const Call& call) {
      return Regex(R"(fireEvent|[uU]ser|Simulate|dispatchEvent|\.(click|focus|blur)$)").search(call.callee.text());
    });
    const auto denies_a_call = [](const Expectation& one) {
      return one.is_negated && contains(one.matcher.name, "Called");
    };
    if (old_.calls_any({"simulate"}) && !fires && std::ranges::any_of(now_.expectations, denies_a_call)) {
      object(test.node(),
             "No event is fired, so of course nothing is called. Fire the one that the old test simulated.");
    }
    check_plain_expectations_are_kept(test);
    check_props_are_kept(test);
    if (now_.repetitions() > old_.repetitions())
      object(test.node(), "An assertion only repeats another, so what the old one said is lost.");
    const auto insists = [](const Call& call) { return is_one_of(query_in(call).verb, {"get", "find"}); };
    if (now_.expectations.empty() && !old_.expectations.empty() && std::ranges::none_of(now_.calls, insists)) {
      object(test.node(), "This test no longer asserts anything.");
    }
    return findings_;
  }

 private:
  void object(const Node& place, std::string message) {
    findings_.push_back({"vacuous", std::move(message), after_.path(), place.line()});
  }

  // One on a spy or a global owes nothing to Enzyme, and no planted fault may bear on it.
  void check_plain_expectations_are_kept(const Case& test) {
    for (const auto& old : old_.expectations) {
      const std::string_view subject = old.subject().text();
      const bool is_plain =
          contains(old.matcher.name, "Called") || Regex(R"((document|window|global)[.\w]+)").matches(subject);
      const auto is_the_same = [&](const Expectation& one) {
        return one.is_negated == old.is_negated && one.matcher.name == old.matcher.name &&
               literals_of(one) == literals_of(old);
      };
      if (!is_plain || std::ranges::any_of(now_.expectations, is_the_same)) continue;
      object(test.node(),
             fmt::format("`{}` on `{}` is gone or says something else. Keep it as it was.", old.matcher.name, subject));
    }
  }

  void check_props_are_kept(const Case& test) {
    Strings given;
    for (const auto& part : after_.code_of(test)) {
      for (const auto& attribute : js::all_of_kind(part, "jsx_attribute")) given.push_back(in_any_style(attribute));
    }
    for (const auto& call : old_.calls) {
      for (const auto& attribute :
           is_one_of(call.name, {"mount", "shallow"}) ? js::all_of_kind(call[0], "jsx_attribute") : Nodes()) {
        if (js::names_in(attribute).empty() && !has(given, in_any_style(attribute)))
          object(test.node(),
                 fmt::format("The component no longer gets `{}`. Give it the props that it had.", attribute.text()));
      }
    }
  }

  // Prettier changes quotes, commas and parentheses.
  static std::string in_any_style(const Node& code) {
    std::string text = canonical(code);
    std::erase_if(text, [](char letter) { return contains("'\"\\,;() ", {&letter, 1}); });
    return text;
  }

  static std::string literals_of(const Expectation& one) {
    std::string text;
    for (const auto& token : one.matcher.node.field("arguments").tokens()) {
      if (is_one_of(token.kind(), {"string", "number", "true", "false", "null"})) text += in_any_style(token) + " ";
    }
    return text;
  }

  void check_expectation(const Expectation& one) {
    const auto is_the_same = [&](const Expectation& old) { return old.subject().text() == one.subject().text(); };
    if (is_one_of(one.subject().kind(), {"string", "number", "true", "false", "null"}) &&
        std::ranges::none_of(old_.expectations, is_the_same))
      object(one.matcher.node, "A constant is the same whatever the component does.");
    const Query query = now_.query_of(one.subject());
    const std::string_view matcher = one.matcher.name;
    const bool says_defined = matcher == (one.is_negated ? "toBeUndefined" : "toBeDefined");
    const bool says_there = says_defined || (one.is_negated ? matcher == "toBeNull"
                                                            : is_one_of(matcher, {"toBeTruthy", "toBeInTheDocument"}));
    const Node place = one.matcher.node;
    if (query.verb == "query" && query.all.empty() && says_defined) {
      object(place, "A query that finds nothing gives null, which is defined. Use toBeInTheDocument().");
    } else if (query.verb == "query" && !query.all.empty() && says_there) {
      object(place, "A query that finds nothing gives an empty list, which is truthy. Assert its length.");
    } else if (says_there && Regex(R"((\w+\.)?(container|baseElement)|document\.body)").matches(one.subject().text())) {
      object(place, "The container is there whatever is rendered. Assert on what is in it.");
    } else if (matcher == "toHaveTextContent" && !one.is_negated && js::string_value(one.matcher[0]) &&
               old_.calls_any({"text"}) && old_.has_matcher({"toBe", "toEqual", "toStrictEqual"}, one.matcher[0])) {
      object(
          place,
          "toHaveTextContent with a string also takes any longer text, and the old comparison was exact. Use /^...$/.");
    }
    const bool says_absent = one.is_negated ? is_one_of(matcher, {"toBeInTheDocument", "toBeTruthy"})
                                            : is_one_of(matcher, {"toBeNull", "toBeFalsy"}) ||
                                                  (matcher == "toHaveLength" && one.matcher[0].text() == "0");
    if (query && says_absent && never_existed(query)) {
      object(place, fmt::format("Nothing that this file renders could match {}, so its absence shows nothing.",
                                query.call[0].text()));
    }
    if (query && !query.all.empty() && matcher == "toHaveLength" && !says_absent && is_narrowed(query) &&
        counted_without_text(one.matcher[0])) {
      object(place,
             "Counting only those with this name misses an extra node, which the old test would have noticed. Count by "
             "role alone.");
    }
  }

  void check_call(const Call& call) {
    const Query query = query_in(call);
    const std::string_view above = js::dressed(call.node).parent().kind();
    if (query.verb == "find" &&
        (above == "expression_statement" ||
         (expectation_on(call.node) && !contains(js::statement_around(call.node).text(), "await")))) {
      object(call.node, "findBy gives a promise, which nothing here waits for. Add await.");
    }
    if (Reading::is_left_hanging(call) && now_.uncalled_matchers() > old_.uncalled_matchers()) {
      object(call.node, "This matcher is never called, so it checks nothing.");
    }
    if (call.is("fireEvent", "change") && !call[1] && !contains(vocabulary_.code, "type=\"file\""))
      object(call.node, "A change to the same value fires nothing. Give the new value.");
    if (query.verb == "query" && !query.all.empty() && query.by != "Selector" && only_loops_over(call)) {
      object(call.node, "A loop over no elements asserts nothing. Use getAllBy, which fails when there are none.");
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

  bool never_existed(const Query& query) const {
    const auto word = js::string_value(query.call[0]);
    if (!word || !is_one_of(query.by, {"Role", "TestId"})) return false;
    if (query.by == "TestId") {
      // An id that is built from parts may be anything.
      const Regex spelled(fmt::format(R"((?i)test-?id['"]?\s*[=:]\s*(['"]{}['"]|[^'"\s]))", Regex::escape(*word)));
      return !spelled.search(vocabulary_.code);
    }
    Strings tags = kTagsOfRole.contains(*word) ? kTagsOfRole.at(*word) : Strings();
    tags.push_back(Regex::escape(*word));
    return !vocabulary_.roles.contains(*word) &&
           !Regex(fmt::format(R"([<'"]({})[\s/>'"])", join(tags, "|"))).search(vocabulary_.code);
  }

  static bool is_narrowed(const Query& query) {
    return query.by == "Text" || (query.by == "Role" && contains(query.call[1].text(), "name"));
  }

  // Whether the old test had this count too, with nothing in its selectors that tells nodes of one kind apart.
  bool counted_without_text(const Node& count) const {
    const auto narrows = [](const Call& call) {
      const bool by_props =
          is_one_of(call.name, {"find", "filter"}) && (call[0].kind() == "object" || contains(call[0].text(), "["));
      return by_props || is_one_of(call.name, {"findWhere", "filterWhere", "contains"}) || query_in(call);
    };
    const auto counts = [&](const Expectation& one) { return one.matcher[0].text() == count.text(); };
    return std::ranges::none_of(old_.calls, narrows) && std::ranges::any_of(old_.expectations, counts);
  }

  Reading old_, now_;
  const TestFile& after_;
  const Vocabulary& vocabulary_;
  Findings findings_;
};

}  // namespace

Findings check_vacuity(const TestFile& before, const Case& old, const TestFile& after, const Case& now,
                       const Vocabulary& vocabulary) {
  return Vacuity({before, old}, {after, now}, after, vocabulary).check(now);
}

}  // namespace regreen::enzyme
