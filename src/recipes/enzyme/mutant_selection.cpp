#include "recipes/enzyme/mutant_selection.h"

#include <algorithm>
#include <set>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;
using Words = std::set<std::string, std::less<>>;

constexpr std::size_t kLeastFaults = 8;
constexpr std::size_t kMostFaults = 24;
constexpr int kMostOfAKind = 3;

Words words_in(std::string_view text) {
  static const Regex word(R"(([\w-]+))");
  Words words;
  std::string_view rest = text;
  for (std::string found; word.find_next(rest, &found);) words.insert(found);
  return words;
}

// What a case talks about.
struct Interests {
  Words selected;  // tags, classes and components that it finds nodes by
  Words quoted;    // the words of its other strings
  Words named;     // its variables, members and attributes
  Words asserted;  // the words in what it hands to `expect`, in lower case
  Words classes;   // those that it asks about
  Strings texts;
  std::size_t assertions = 0;

  Interests(const Case& test, const TestFile& script) {
    for (const auto& part : script.code_of(test)) {
      if (part.kind() == "import_statement") continue;
      for (const auto& expectation : expectations_in(part)) {
        ++assertions;
        asserted.merge(words_in(lowercase(expectation.subject().text())));
      }
      part.walk([&](const Node& node) { return node != test.call[0] && take(node); });
    }
    if (is_about_classes(test)) classes.insert(selected.begin(), selected.end());
  }

  bool take(const Node& node) {
    const bool is_string = node.named() && is_one_of(node.kind(), {"string", "template_string"});
    if (!is_string && !node.kind().ends_with("identifier") && node.kind() != "jsx_text") return true;
    const std::string_view callee = js::call_taking(node).name;
    const Words words = words_in(node.text());
    const bool selects = is_one_of(callee, {"find", "filter", "exists", "closest", "children", "querySelector",
                                            "querySelectorAll", "getElementsByClassName"});
    (selects ? selected : is_string ? quoted : named).insert(words.begin(), words.end());
    if (is_one_of(callee, {"hasClass", "is"})) classes.insert(words.begin(), words.end());
    if (is_string && !selects) texts.push_back(js::string_value(node).value_or(""));
    return node.kind() == "template_string";
  }

  bool names_any(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [&](std::string_view word) { return named.contains(word); });
  }

  bool is_mentioned_in(std::string_view code) const {
    return std::ranges::any_of(words_in(code), [&](const std::string& word) {
      return !is_one_of(word, {"props", "length", "map"}) && (named.contains(word) || quoted.contains(word));
    });
  }
};

class MutantSelector {
 public:
  MutantSelector(const Case& test, const TestFile& script, bool renders_nothing)
      : interests_(test, script), renders_nothing_(renders_nothing) {}

  void consider(const Covered& covered, const Switch& place, bool is_unusual) {
    site_ = covered.site;
    const int mentioned = interests_.is_mentioned_in(place.code + " " + place.context) ? 4 : 0;
    switch (place.kind) {
      case Switch::Kind::condition:
        for (const auto& outcome : covered.seen)
          offer(2 + mentioned + (is_unusual ? 3 : 0), outcome == "true" ? "never" : "always");
        break;
      case Switch::Kind::call:
        offer(3 + mentioned + (is_unusual ? 2 : 0), "never");
        break;
      case Switch::Kind::argument:
        offer(1 + mentioned +
                  (interests_.names_any({"toHaveBeenCalledWith", "toBeCalledWith", "calls", "getState"}) ? 4 : 0),
              "argument");
        break;
      case Switch::Kind::list:
        if (has(covered.seen, "one") || has(covered.seen, "several"))
          offer(counts() || is_positional() ? 6 : 1, "shorter");
        if (has(covered.seen, "several") && is_positional()) offer(5, "reversed");
        break;
      case Switch::Kind::element:
        consider_element(covered.seen);
    }
  }

  std::vector<SwitchMutant> best() {
    // Many faults of one kind would crowd out the rest.
    std::ranges::stable_sort(offers_, std::greater(), &Offer::score);
    std::map<std::string, int> taken;
    for (auto& offer : offers_) offer.score -= 3 * (taken[offer.mutant.kind]++ / kMostOfAKind);
    std::ranges::stable_sort(offers_, std::greater(), &Offer::score);
    offers_.resize(std::min({offers_.size(), kLeastFaults + 2 * interests_.assertions, kMostFaults}));
    std::vector<SwitchMutant> mutants;
    for (const auto& offer : offers_) mutants.push_back(offer.mutant);
    return mutants;
  }

 private:
  struct Offer {
    int score = 0;
    SwitchMutant mutant;
  };

  void offer(int score, std::string kind, std::string detail = "") {
    offers_.push_back({score, {site_, std::move(kind), std::move(detail)}});
  }
  bool counts() const { return interests_.names_any({"length", "toHaveLength"}); }
  bool is_positional() const { return interests_.names_any({"at", "first", "last", "childAt", "map"}); }

  void consider_element(const Strings& seen) {
    std::map<std::string, Strings> facts;
    for (const auto& fact : seen) facts[fact.substr(0, fact.find(':'))].push_back(fact.substr(fact.find(':') + 1));
    const auto any_in = [&](const std::string& kind, const Words& words) {
      return std::ranges::any_of(facts[kind], [&](const std::string& word) { return words.contains(word); });
    };
    const Words& selected = interests_.selected;
    const bool is_selected = any_in("tag", selected) || any_in("component", selected) || any_in("class", selected);
    const int focus = is_selected ? 5 : selected.empty() ? 2 : 0;
    const bool reads_markup = interests_.names_any({"html", "toMatchSnapshot"});

    // To remove what renders nothing is no fault, though Enzyme's html() then gives null in place of "".
    if (is_selected || !renders_nothing_) offer(2 + focus, "removed");
    if (counts() || reads_markup) offer(1 + focus, "doubled");
    if (any_in("tag", selected) || any_in("tag", interests_.quoted) || (reads_markup && !facts["tag"].empty()))
      offer(6, "tag");
    if (!facts["text"].empty()) {
      const bool is_quoted =
          std::ranges::any_of(facts["text"], [&](const std::string& text) { return has(interests_.texts, text); });
      const bool reads_text = reads_markup || interests_.names_any({"text", "textContent"});
      const int score = (is_quoted ? 5 : 2) + focus + (reads_text ? 2 : 0);
      if (is_quoted || reads_text) offer(score, "text");
      if (interests_.names_any({"toContain", "toMatch", "contains", "includes"}) && (is_quoted || reads_text))
        offer(score, "other_text");
    }
    for (const auto& name : facts["class"]) {
      if (interests_.classes.contains(name) || (interests_.quoted.contains(name) && !selected.contains(name)))
        offer(6 + focus, "class_lost", name);
    }
    for (const auto& name : facts["class"].empty() ? Words() : interests_.classes) {
      if (!has(facts["class"], name)) offer(2 + focus, "class_added", name);
    }
    for (const auto& name : facts["prop"]) {
      const bool is_fired = name.starts_with("on") && interests_.quoted.contains(lowercase(name.substr(2)));
      const bool is_read = is_fired || interests_.asserted.contains(lowercase(name)) ||
                           (name == "autoFocus" && interests_.asserted.contains("activeelement"));
      const int score = is_read ? 7 : interests_.quoted.contains(name) ? 5 : interests_.named.contains(name) ? 1 : 0;
      if (name != "className" && score > 0) offer(score + focus, "prop", name);
    }
  }

  Interests interests_;
  bool renders_nothing_;
  int site_ = 0;
  std::vector<Offer> offers_;
};

}  // namespace

bool is_about_classes(const Case& test) { return contains(lowercase(test.call[0].text()), "class"); }

std::vector<SwitchMutant> select_mutants(const Case& test, const TestFile& script, const RunResult& survey,
                                         const MutantSchemata& schemata) {
  std::map<std::pair<int, Strings>, std::size_t> cases_alike;
  for (const auto& covered : survey.coverage) ++cases_alike[{covered.site, covered.seen}];

  std::set<std::string> pages;
  for (const auto& use : survey.uses) {
    if (use.index == test.index)
      pages.insert(use.problem.empty() && use.scene < std::ssize(survey.scenes) ? survey.scenes[use.scene].html : "");
  }
  MutantSelector aim(test, script, pages == std::set<std::string>{"<div></div>"});
  std::set<int> considered;
  for (const int index : {test.index, -1}) {
    for (const auto& covered : survey.coverage) {
      if (covered.index != index || !considered.insert(covered.site).second) continue;
      // What few other cases do is likely what this one is for.
      aim.consider(covered, schemata.at(covered.site),
                   2 * cases_alike[{covered.site, covered.seen}] <= script.cases().size());
    }
  }
  return aim.best();
}

}  // namespace regreen::enzyme
