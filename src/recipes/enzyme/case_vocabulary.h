#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

using WordSet = std::set<std::string, std::less<>>;

// The runs of letters, digits, `_` and `-`.
WordSet words_in(std::string_view text);

// The words that a case uses, with its hooks and helpers and without its title.
class CaseVocabulary {
 public:
  CaseVocabulary(const TestFile& file, const Case& test);

  bool names_any(std::initializer_list<std::string_view> words) const;

  // Whether the case names or quotes a word of `code`.
  bool is_mentioned_in(std::string_view code) const;

  // The words of selectors, strings and assertions that `rewritten` has fewer of.
  WordSet dropped_by(const CaseVocabulary& rewritten) const;

  WordSet selected;        // tags, classes, components, props and values that it finds nodes by
  WordSet selected_props;  // the props among those, and `id` for a selector with `#`
  WordSet counted;         // the words of the selectors whose matches it counts
  WordSet sought;          // the words of the selectors whose matches it counts, or says are there or not there
  WordSet quoted;          // the words of its other strings
  WordSet named;           // its variables, members and attributes
  WordSet asserted;        // the words in what it hands to `expect`, in lower case and without selectors
  WordSet expected;        // the words in what it hands to matchers
  WordSet classes;         // the CSS classes that it asserts on
  Strings texts;
  std::size_t assertions = 0;
  int counts = 0;  // how often it reads a length, other than to assert that the length is 0

 private:
  void add_expectation(const Expectation& expectation);
  void add_last_selector(const Node& expression, WordSet& words, int depth = 0);
  void add_selector(const Node& selector);
  bool add_node(const Node& node);
  Nodes with_values(const Node& expression) const;

  const TestFile& file_;
  std::map<std::string, int> occurrences_;
};

}  // namespace regreen::enzyme
