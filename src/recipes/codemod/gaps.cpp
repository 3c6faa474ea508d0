#include "recipes/codemod/gaps.h"

#include <set>

#include "base/regex.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/folder.h"
#include "syntax/javascript/expressions.h"
#include "syntax/source.h"

namespace regreen::codemod {

Strings names_without_sample(const std::string& description, const Samples& samples) {
  static const Regex quoted_name(R"((?s).*?`([\w$@][\w$@/.-]*)(?:\(\))?`(.*))");
  Strings names;
  std::string_view rest = description;
  for (std::string name; quoted_name.matches(rest, &name, &rest);) {
    // In code, `a.b` may be written through an alias or a destructuring.
    const std::string word = contains(name, "/") ? name : split(name, '.').back();
    const auto has_name = [&](const Sample& sample) {
      return is_authored(sample) && (has_word(sample.text, word) || has_word(sample.expected.value_or(""), word));
    };
    if (!has(names, name) && std::ranges::none_of(samples, has_name)) names.push_back(name);
  }
  return names;
}

Strings forms_in_corpus(const Samples& samples) {
  constexpr std::size_t kMaxForms = 12, kMaxFormBytes = 300;
  const ChangeKeywords keywords(samples.front());
  std::set<Strings> known;  // a word, and the kinds of the three nodes around it
  Strings forms;
  for (const auto& sample : samples) {
    if (sample.origin != Origin::example && sample.origin != Origin::corpus) continue;
    const Source source("input" + sample.extension, sample.text);
    for (const auto& token : source.root().tokens()) {
      Strings form = {js::string_value(token).value_or(std::string(token.text()))};
      if (!token.named() || !has(keywords.words(), form.front())) continue;
      for (Node above = token.parent(); above && form.size() <= 3; above = above.parent())
        form.emplace_back(above.kind());
      if (!known.insert(form).second || sample.origin == Origin::example || forms.size() == kMaxForms) continue;
      const Node statement = js::statement_around(token);
      const bool is_short = statement.span().size() <= kMaxFormBytes;
      const std::string_view code = is_short ? statement.text() : source.text(whole_lines(sample.text, token.span()));
      const std::string shown(trim(code.substr(0, kMaxFormBytes)));
      if (!has(forms, shown)) forms.push_back(shown);
    }
  }
  return forms;
}

}  // namespace regreen::codemod
