#include "recipes/enzyme/mutant_selection.h"

#include <algorithm>
#include <ranges>

#include "recipes/enzyme/case_vocabulary.h"
#include "recipes/enzyme/class_choice.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {
namespace {

// A case gets kMinMutants, and two more for each assertion, up to kMaxMutants.
constexpr std::size_t kMinMutants = 8;
constexpr std::size_t kMaxMutants = 24;
constexpr int kMaxOfAKind = 3;  // further mutants of the same kind get a lower score

// For each word that a rewrite drops, the best kAimedOfAKind mutants of each kind are tried too.
constexpr int kAimedOfAKind = 2;
constexpr std::size_t kMaxAimedMutants = 16;

constexpr std::size_t kMaxSnapshotMutants = 100;

bool intersect(const WordSet& some, const WordSet& others) {
  return std::ranges::any_of(some, [&](const std::string& word) { return others.contains(word); });
}

// What the probe saw of the elements that one site made.
struct ElementFacts {
  int site = 0;
  Strings tags, classes, texts, props;
  Strings leaves, functions;              // the paths of the innermost values of its props
  std::map<std::string, WordSet> values;  // by prop, the words of its strings and numbers
  WordSet names;                          // its tags, components and classes

  explicit ElementFacts(const SiteCoverage& covered) : site(covered.site) {
    const std::map<std::string, Strings*> lists = {{"tag", &tags},   {"class", &classes}, {"text", &texts},
                                                   {"prop", &props}, {"leaf", &leaves},   {"function", &functions}};
    for (const auto& fact : covered.seen) {
      const std::string kind = fact.substr(0, fact.find(':')), rest = fact.substr(kind.size() + 1);
      if (lists.contains(kind)) lists.at(kind)->push_back(rest);
      if (js::is_one_of(kind, {"tag", "component", "class"})) names.insert(rest);
      if (kind == "value") values[rest.substr(0, rest.find('='))].merge(words_in(rest.substr(rest.find('='))));
    }
  }

  bool is_host() const { return !tags.empty(); }
  WordSet values_of(const std::string& prop) const { return values.contains(prop) ? values.at(prop) : WordSet(); }
};

// Ranks mutants by how likely the case is to kill them. The scores are heuristic, and only their order matters: a
// mutant gains points if the case mentions its code, selects its element, or asserts on what it changes.
class MutantRanking {
 public:
  using IsClassChosen = std::function<bool(int site, const std::string& name)>;

  MutantRanking(const CaseVocabulary& vocabulary, const std::vector<ElementFacts>& elements, bool renders_nothing,
                const IsClassChosen& is_chosen)
      : vocabulary_(vocabulary), elements_(elements) {
    const auto is_counted = [&](const ElementFacts& element) { return matches(element, vocabulary_.counted); };
    const bool counts_children = vocabulary_.counts > 0 && vocabulary_.names_any({"children"});
    // What the case counts may be made by a package, in which case only an element above it can be doubled.
    const bool doubles_any =
        reads_markup() || counts_children || (vocabulary_.counts > 0 && std::ranges::none_of(elements, is_counted));
    for (const auto& element : elements) {
      site_ = element.site;
      const bool is_selected = matches(element, vocabulary_.selected);
      const int bonus = is_selected ? 5 : vocabulary_.selected.empty() ? 2 : 0;
      // Removing an element that renders nothing leaves the DOM unchanged, although Enzyme's html() then returns null
      // instead of "".
      if (is_selected || !renders_nothing) add(2 + bonus, "removed", element.names);
      if (doubles_any || is_counted(element)) add(1 + bonus, "doubled", element.names);
      // Enzyme counts a text among the children, and the DOM's `children` does not.
      if (counts_children && element.is_host()) add(1 + bonus, "stray_text", element.names);
      add_tag_and_text(element, bonus);
      add_classes(element, bonus, is_chosen);
      for (const auto& name : element.props) add_prop(element, name, bonus);
    }
  }

  // For a switch that is not an element.
  void add_code(const SiteCoverage& covered, const Switch& place, bool is_rarely_covered) {
    site_ = covered.site;
    const WordSet words = words_in(place.code + " " + place.context);
    const bool is_mentioned = vocabulary_.is_mentioned_in(place.code + " " + place.context) ||
                              intersect(words_in(place.context), vocabulary_.selected);
    const int bonus = is_mentioned ? 4 : 0;
    if (place.kind == Switch::Kind::condition) {
      for (const auto& outcome : covered.seen)
        add(2 + bonus + (is_rarely_covered ? 3 : 0), outcome == "true" ? "never" : "always", words);
    } else if (place.kind == Switch::Kind::call) {
      add(3 + bonus + (is_rarely_covered ? 2 : 0), "never", words);
    } else if (place.kind == Switch::Kind::argument) {
      const bool reads_arguments =
          vocabulary_.names_any({"toHaveBeenCalledWith", "toBeCalledWith", "calls", "getState"});
      add(1 + bonus + (reads_arguments ? 4 : 0), "argument", words);
    } else {
      const bool is_positional = vocabulary_.names_any({"at", "first", "last", "childAt", "map"});
      if (has(covered.seen, "one") || has(covered.seen, "several"))
        add(counts_nodes() || is_positional ? 6 : 1, "shorter", words);
      if (has(covered.seen, "several") && is_positional) add(5, "reversed", words);
    }
  }

  std::vector<SwitchMutant> best(const WordSet& dropped) {
    // Many mutants of one kind would crowd out the rest.
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::score);
    std::map<std::string, int> taken;
    for (auto& candidate : candidates_) candidate.score -= 3 * (taken[candidate.mutant.kind]++ / kMaxOfAKind);
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::score);

    const std::size_t count = std::min(kMinMutants + 2 * vocabulary_.assertions, kMaxMutants);
    std::vector<SwitchMutant> mutants;
    std::multimap<int, SwitchMutant> aimed;  // by how many better mutants of its kind its word has
    std::map<std::pair<std::string, std::string>, int> by_word_and_kind;
    for (const auto& [score, mutant, words] : candidates_) {
      int rank = kAimedOfAKind;
      for (const auto& word : words) {
        if (dropped.contains(word)) rank = std::min(rank, by_word_and_kind[{word, mutant.kind}]++);
      }
      if (mutants.size() < count)
        mutants.push_back(mutant);
      else if (rank < kAimedOfAKind)
        aimed.emplace(rank, mutant);
    }
    for (const auto& [rank, mutant] : aimed | std::views::take(kMaxAimedMutants)) mutants.push_back(mutant);
    return mutants;
  }

 private:
  struct Candidate {
    int score = 0;
    SwitchMutant mutant;
    WordSet words;  // those by which a test would refer to what the mutant changes
  };

  void add(int score, std::string kind, WordSet words, std::string detail = "") {
    candidates_.push_back({score, {site_, std::move(kind), std::move(detail)}, std::move(words)});
  }
  bool counts_nodes() const { return vocabulary_.names_any({"length", "toHaveLength", "toContainMatchingElements"}); }
  bool reads_markup() const {
    return vocabulary_.names_any({"html", "toHaveHTML", "toMatchSnapshot", "toMatchInlineSnapshot"});
  }

  bool matches_by_prop(const ElementFacts& element, const std::string& prop, const WordSet& selector) const {
    return vocabulary_.selected_props.contains(prop) && intersect(element.values_of(prop), selector);
  }

  bool matches(const ElementFacts& element, const WordSet& selector) const {
    return intersect(element.names, selector) || std::ranges::any_of(element.props, [&](const std::string& prop) {
             return matches_by_prop(element, prop, selector);
           });
  }

  void add_tag_and_text(const ElementFacts& element, int bonus) {
    const bool compares_elements = vocabulary_.names_any(
        {"contains", "equals", "matchesElement", "containsMatchingElement", "toContainReact", "toMatchElement"});
    const WordSet tags(element.tags.begin(), element.tags.end());
    if (intersect(tags, vocabulary_.selected) || intersect(tags, vocabulary_.quoted) ||
        (compares_elements && intersect(tags, vocabulary_.named)) || (reads_markup() && element.is_host()))
      add(6, "tag", tags);

    const bool is_quoted =
        std::ranges::any_of(element.texts, [&](const std::string& text) { return has(vocabulary_.texts, text); });
    const bool reads_text = reads_markup() || compares_elements ||
                            vocabulary_.names_any({"text", "textContent", "toHaveText", "toIncludeText"});
    if (element.texts.empty() || (!is_quoted && !reads_text)) return;
    const int score = (is_quoted ? 5 : 2) + bonus + (reads_text ? 2 : 0);
    const WordSet words = words_in(join(element.texts, " "));
    add(score, "text", words);
    if (vocabulary_.names_any({"toContain", "toMatch", "contains", "includes", "toIncludeText"}))
      add(score, "other_text", words);
  }

  void add_classes(const ElementFacts& element, int bonus, const IsClassChosen& is_chosen) {
    for (const auto& name : element.classes) {
      const bool finds_node = vocabulary_.selected.contains(name);
      if (vocabulary_.classes.contains(name) ||
          (finds_node ? is_chosen(site_, name) : vocabulary_.quoted.contains(name)))
        add(6 + bonus, "class_lost", {name}, name);
    }
    for (const auto& name : element.classes.empty() ? WordSet() : vocabulary_.classes) {
      if (!has(element.classes, name)) add(2 + bonus, "class_added", {name}, name);
    }
  }

  // Whether the case finds `element` by this prop, in a way that a migrated case has to keep.
  bool is_found_by(const ElementFacts& element, const std::string& prop) const {
    // An attribute that exists only for tests says nothing about the component.
    if (!vocabulary_.selected_props.contains(prop) || prop.starts_with("data-test")) return false;
    const bool has_value = matches_by_prop(element, prop, vocabulary_.selected);
    if (!has_value && !vocabulary_.selected.contains(prop)) return false;
    // Under `mount`, a selector matches each component that passes the prop on, and the DOM shows only the element.
    const auto is_matching_host = [&](const ElementFacts& other) {
      return other.is_host() && has(other.props, prop) && intersect(other.values_of(prop), element.values_of(prop));
    };
    return element.is_host() || intersect(element.names, vocabulary_.selected) ||
           std::ranges::none_of(elements_, is_matching_host);
  }

  void add_prop(const ElementFacts& element, const std::string& name, int bonus) {
    if (name == "className") return;
    const bool is_fired = name.starts_with("on") && vocabulary_.quoted.contains(lowercase(name.substr(2)));
    const bool is_asserted = vocabulary_.asserted.contains(lowercase(name));
    const bool is_read = is_fired || (name == "autoFocus" && vocabulary_.asserted.contains("activeelement"));
    const bool is_found = is_found_by(element, name);
    const bool is_quoted = vocabulary_.quoted.contains(name) || vocabulary_.expected.contains(name);
    const int score = is_found || is_asserted || is_read ? 7 : is_quoted ? 5 : vocabulary_.named.contains(name) ? 1 : 0;
    if (score == 0) return;
    WordSet words = element.values_of(name);
    words.insert(name);
    add(score + bonus, "prop", words, name);
    if (score < 5) return;

    const bool asks_for_presence =
        vocabulary_.names_any({"toBeDefined", "toBeUndefined", "toBeTruthy", "toHaveProp", "toHaveProperty"});
    if (asks_for_presence || (is_found && !matches_by_prop(element, name, vocabulary_.selected)))
      add(score + bonus, "prop_lost", words, name);
    for (const auto& path : element.leaves) {
      if (!path.starts_with(name + ".")) continue;
      const std::string key = path.substr(path.rfind('.') + 1);
      const bool is_named = vocabulary_.expected.contains(key) || vocabulary_.asserted.contains(lowercase(key));
      add((is_named ? 6 : 0) + bonus, "prop", {name, key}, path);
    }
  }

  const CaseVocabulary& vocabulary_;
  const std::vector<ElementFacts>& elements_;
  int site_ = 0;
  std::vector<Candidate> candidates_;
};

// A mutant for each value that a snapshot of a wrapper shows. Those that the DOM is least likely to show come first.
std::vector<SwitchMutant> mutants_of_shown_props(const std::vector<ElementFacts>& elements,
                                                 std::string_view snapshots) {
  std::vector<SwitchMutant> mutants;
  const auto add = [&](const ElementFacts& element, const Strings& paths, const char* kind) {
    for (const auto& path : paths) {
      if (contains(snapshots, path.substr(0, path.find('.')) + "=") && mutants.size() < kMaxSnapshotMutants)
        mutants.push_back({element.site, kind, path});
    }
  };
  // A snapshot shows all functions alike, so it only notices their loss.
  for (const auto& element : elements) add(element, element.functions, "prop_lost");
  for (const bool is_host : {false, true}) {
    for (const auto& element : elements)
      add(element, element.is_host() == is_host ? element.leaves : Strings(), "prop");
  }
  return mutants;
}

}  // namespace

bool is_about_classes(const Case& test) { return contains(lowercase(test.call[0].text()), "class"); }

MutantSelection::MutantSelection(const TestFile& before, const RunResult& recording, const MutantSchemata& schemata)
    : before_(before),
      recording_(recording),
      schemata_(schemata),
      stored_snapshots_(before.reader()(snapshot_path_of(before.path())).value_or("")) {
  for (const auto& covered : recording.coverage) {
    if (schemata.at(covered.site).kind != Switch::Kind::element)
      ++cases_with_same_coverage_[{covered.site, covered.seen}];
  }
}

bool MutantSelection::renders_nothing(const Case& test) const {
  std::set<std::string> rendered_html;
  for (const auto& use : recording_.uses) {
    if (use.index == test.index)
      rendered_html.insert(use.problem.empty() && use.dom_snapshot < std::ssize(recording_.dom_snapshots)
                               ? recording_.dom_snapshots[use.dom_snapshot].html
                               : "");
  }
  return rendered_html == std::set<std::string>{"<div></div>"};
}

bool MutantSelection::has_chosen_class(int site, const std::string& name) {
  // The runner refuses a mutant whose source has changed, and so reports that change.
  if (!schemata_.is_live(site)) return true;
  const Switch& place = schemata_.at(site);
  if (!sources_.contains(place.path)) sources_.emplace(place.path, schemata_.source_of(site));
  return is_class_chosen(sources_.at(place.path), place.span, name);
}

std::vector<SwitchMutant> MutantSelection::for_rewrite(const Case& old, const TestFile& after, const Case& now) {
  CaseVocabulary vocabulary(before_, old);
  // Assertions in another style than Jest's are not told apart from the other uses of a selector.
  const WordSet& sought = vocabulary.assertions > 0 ? vocabulary.sought : vocabulary.selected;
  if (is_about_classes(old)) vocabulary.classes.insert(sought.begin(), sought.end());

  std::vector<ElementFacts> elements;
  std::vector<const SiteCoverage*> code;
  std::set<int> sites;
  for (const int index : {old.index, -1}) {
    for (const auto& covered : recording_.coverage) {
      if (covered.index != index || !sites.insert(covered.site).second) continue;
      if (schemata_.at(covered.site).kind == Switch::Kind::element)
        elements.emplace_back(covered);
      else
        code.push_back(&covered);
    }
  }
  MutantRanking ranking(vocabulary, elements, renders_nothing(old),
                        [this](int site, const std::string& name) { return has_chosen_class(site, name); });
  for (const SiteCoverage* covered : code) {
    // Code that few other cases run is probably what this case is meant to test.
    ranking.add_code(*covered, schemata_.at(covered->site),
                     2 * cases_with_same_coverage_[{covered->site, covered->seen}] <= before_.cases().size());
  }
  std::vector<SwitchMutant> mutants = ranking.best(vocabulary.dropped_by({after, now}));

  const bool takes_snapshot =
      std::ranges::any_of(vocabulary.named, [](const std::string& name) { return name.ends_with("Snapshot"); });
  if (!takes_snapshot) return mutants;
  for (const auto& mutant : mutants_of_shown_props(elements, stored_snapshots_ + std::string(old.node().text()))) {
    if (std::ranges::find(mutants, mutant) == mutants.end()) mutants.push_back(mutant);
  }
  return mutants;
}

}  // namespace regreen::enzyme
