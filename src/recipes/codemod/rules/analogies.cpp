#include "recipes/codemod/rules/analogies.h"

#include "base/regex.h"
#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {
namespace {

// Code in backticks that commas, "and" or "or" join, and the text that follows it.
struct CodeList {
  Strings items;
  std::string following;
};

std::vector<CodeList> code_lists_in(std::string_view text) {
  static const Regex span(R"((?s)[^`]*`([^`\n]+)`([^`]*)(.*))");
  static const Regex joins(R"(\s*(,|,?\s*(and|or)|\n\s*[-*])\s*)");
  std::vector<CodeList> lists;
  for (std::string code, following; span.matches(text, &code, &following, &text);) {
    if (lists.empty() || !joins.matches(lists.back().following)) lists.emplace_back();
    lists.back().items.push_back(code);
    lists.back().following = following;
  }
  return lists;
}

// A module's path is one name.
Strings names_in_code(std::string code) {
  static const Regex path(R"([@\w.-]+(/[\w.-]+)+)");
  if (path.matches(code)) return {code};
  Regex(R"([^\w$-]+)").replace_all(code, " ");
  return split(code, ' ');
}

// The name that a piece of code is about: `b` in `a.b(c)`.
std::string subject_of_code(const std::string& code) {
  const Strings names = names_in_code(code.substr(0, code.find('(')));
  return names.empty() ? "" : names.back();
}

struct NamePair {
  std::string from, to;
  bool is_stated = false;  // the description gives the new name too

  bool is(const NamePair& other) const { return from == other.from && to == other.to; }
};

NamePair pair_between(const std::string& old_code, const std::string& new_code) {
  const std::string name = subject_of_code(old_code);
  return {name, has(names_in_code(new_code), name) ? name : subject_of_code(new_code), true};
}

// Each name that the changes are about, with what it becomes.
std::vector<NamePair> pairs_in(const Changes& changes) {
  std::vector<NamePair> pairs;
  const auto name_of = [](const Reference& reference) {
    const bool has_name = reference.name != "default" && reference.name != "*";
    return has_name ? subject_of_code(replace_all(reference.name, "()", ""))
                    : reference.module.substr(reference.module.rfind('/') + 1);
  };
  const auto unquoted = [](const std::string& json) { return replace_all(json, "\"", ""); };
  for (const auto& move : changes.moves) pairs.push_back({name_of(move.from), name_of(move.to)});
  for (const auto& rename : changes.modules) pairs.push_back({rename.from, rename.to});
  for (const auto& rename : changes.members) pairs.push_back({name_of(rename.from), rename.to});
  for (const auto& entry : changes.entries) {
    pairs.push_back({name_of(entry.of), name_of(entry.of)});
    if (!entry.value.empty()) pairs.push_back({unquoted(entry.value), unquoted(entry.new_value)});
    if (!entry.from.empty())
      pairs.push_back({entry.from.back(), entry.to.empty() ? entry.from.back() : entry.to.back()});
  }
  for (const auto& rewrite : changes.rewrites) {
    const std::string anchor = subject_of_code(rewrite.from);
    const std::string name = rewrite.names.contains(anchor) ? name_of(rewrite.names.at(anchor)) : anchor;
    pairs.push_back({name, name});
  }
  return pairs;
}

std::string with_names_replaced(const std::string& text, const std::string& extension,
                                const std::vector<NamePair>& pairs) {
  const Source source("example" + extension, text);
  Edits edits;
  for (const auto& token : source.root().tokens()) {
    const std::optional<std::string> value = js::string_value(token);
    const std::string word = value.value_or(std::string(token.text()));
    for (const auto& [from, to, is_stated] : pairs) {
      if (word != from && !(value && word.ends_with("/" + from))) continue;
      const std::string replaced = word.substr(0, word.size() - from.size()) + to;
      edits.push_back({token.span(), value ? js::quoted(replaced, '"') : replaced});
    }
  }
  return apply_edits(text, edits);
}

bool is_capitalized(const std::string& name) { return std::isupper(static_cast<unsigned char>(name.front())) != 0; }

// Adds a sentence's pairs to the first group, and each of its lists as a further group.
void add_groups(const std::string& sentence, std::vector<std::vector<NamePair>>& groups) {
  static const Regex leads_to(R"((?:[^.;:]*\b(?:to|becomes?|now|with|by|as|named|called)|\s*(?:→|-+>|=>))\s*)");
  static const Regex says_change(R"((?i)renam|replac|becom|\bnow\b|\bmov|chang|→|-+>|=>)");
  const std::vector<CodeList> lists = code_lists_in(sentence);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const Strings& items = lists[i].items;
    if (i + 1 < lists.size() && says_change.search(sentence) && leads_to.matches(lists[i].following)) {
      // In "`a` to `b`, `c` to `d`", the list in the middle has an end of each pair.
      const Strings& next = lists[i + 1].items;
      const bool ends_a_pair = i > 0 && leads_to.matches(lists[i - 1].following);
      const bool starts_a_pair = i + 2 < lists.size() && leads_to.matches(lists[i + 1].following) && next.size() > 1;
      const Strings from(items.begin() + (ends_a_pair && items.size() > 1 ? 1 : 0), items.end());
      const std::size_t new_names = starts_a_pair ? 1 : next.size();
      for (std::size_t k = 0; k < from.size() && (new_names == 1 || new_names == from.size()); ++k)
        groups.front().push_back(pair_between(from[k], next[new_names == 1 ? 0 : k]));
    }
    groups.emplace_back();
    for (const auto& item : items) groups.back().push_back({subject_of_code(item), ""});
  }
}

// The description's pairs and lists, each as the names that it treats alike.
std::vector<std::vector<NamePair>> groups_in(std::string description) {
  static const Regex says_no(R"((?i)\b(not|no|never|unlike|except|but|only|stays?|keeps?|remains?|unchanged)\b|n't)");
  Regex(R"([.;]\s+|\n\s*\n)").replace_all(description, "\f");
  std::vector<std::vector<NamePair>> groups(1);
  for (const auto& sentence : split(description, '\f')) {
    if (!says_no.search(sentence)) add_groups(sentence, groups);
  }
  for (auto& group : groups) std::erase_if(group, [](const NamePair& pair) { return pair.from.empty(); });
  return groups;
}

}  // namespace

std::vector<Analogy> analogies_in(const std::string& description, const Sample& example, const Changes& changes) {
  const std::vector<NamePair> shown = pairs_in(changes);
  std::vector<std::vector<NamePair>> groups = groups_in(description);
  // In "`a` moves to `b`", b is a module and no new name.
  std::erase_if(groups.front(), [&](const NamePair& pair) {
    const auto is_target = [&](const Move& move) { return move.to.module == pair.to; };
    return js::is_identifier(pair.from) &&
           (!js::is_identifier(pair.to) || std::ranges::any_of(changes.moves, is_target));
  });
  const auto model_for = [&](const NamePair& pair, const std::vector<NamePair>& group) -> const NamePair* {
    const auto is_like = [&](const NamePair& known) {
      if (is_capitalized(known.from) != is_capitalized(pair.from) ||
          contains(known.from, "/") != contains(pair.from, "/"))
        return false;
      // A list gives no new names, so they must follow from the old ones.
      if (!pair.is_stated)
        return contains(known.to, known.from) && std::ranges::count(group, known.from, &NamePair::from) > 0;
      const auto is_stated_too = [&](const NamePair& other) { return other.is(known); };
      const auto is_in_a_list_with_it = [&](const std::vector<NamePair>& list) {
        return std::ranges::count(list, known.from, &NamePair::from) > 0 &&
               std::ranges::count(list, pair.from, &NamePair::from) > 0;
      };
      return (std::ranges::any_of(group, is_stated_too) && (known.from != known.to || pair.from == pair.to)) ||
             (known.from != known.to && std::any_of(groups.begin() + 1, groups.end(), is_in_a_list_with_it));
    };
    const auto found = std::ranges::find_if(shown, is_like);
    return found != shown.end() ? &*found : nullptr;
  };
  const ExampleFile input("input" + example.extension, example.text),
      output("output" + example.extension, *example.expected);
  std::vector<Analogy> analogies;
  for (const auto& group : groups) {
    for (const auto& pair : group) {
      const NamePair* model = model_for(pair, group);
      const bool is_new_name = std::ranges::count(groups.front(), pair.from, &NamePair::to) > 0 && !pair.is_stated;
      const bool is_in_example = input.count(pair.from) + output.count(pair.from) > 0;
      if (model == nullptr || is_new_name || is_in_example ||
          std::ranges::count(analogies, pair.from, &Analogy::name) > 0)
        continue;
      const std::string new_name = pair.is_stated ? pair.to : replace_all(model->to, model->from, pair.from);
      Sample copy = example;
      copy.text = with_names_replaced(example.text, example.extension, {{model->from, pair.from}});
      copy.expected =
          with_names_replaced(*example.expected, example.extension, {{model->to, new_name}, {model->from, pair.from}});
      // The example's other changes would hide whether this one is made, unless the example has no others.
      std::string probe = shown.size() <= 2 ? copy.text : "";
      analogies.push_back({pair.from, new_name, std::move(copy), std::move(probe)});
    }
  }
  return analogies;
}

}  // namespace regreen::codemod
