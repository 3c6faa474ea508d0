#include "recipes/fix/terms.h"

#include <cctype>
#include <cmath>

#include "base/text.h"

namespace regreen {
namespace {

bool is_lower(char byte) { return std::islower(static_cast<unsigned char>(byte)) != 0; }
bool is_upper(char byte) { return std::isupper(static_cast<unsigned char>(byte)) != 0; }
bool is_in_name(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

template <class Take>
void for_each_name(std::string_view text, Take take) {
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && is_in_name(text[end])) ++end;
    if (end > begin) take(text.substr(begin, end - begin));
  }
}

// "HTTPServer_name2" has "http", "server" and "name".
Strings words_of_name(std::string_view name) {
  Strings words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_letter = is_lower(name[i]) || is_upper(name[i]);
    const bool starts_word =
        i > 0 && is_upper(name[i]) && (is_lower(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if ((!is_letter || starts_word) && !words.back().empty()) words.emplace_back();
    if (is_letter) words.back() += name[i];
  }
  std::erase(words, "");
  return words;
}

std::string stem_of(std::string_view word) {
  constexpr std::size_t kShortestStem = 3;
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + kShortestStem)
      return lowercase(word.substr(0, word.size() - ending.size()));
  }
  return lowercase(word);
}

}  // namespace

std::set<std::string, std::less<>> names_in(std::string_view text) {
  std::set<std::string, std::less<>> names;
  for_each_name(text, [&](std::string_view name) { names.emplace(name); });
  return names;
}

TermCounts terms_in(std::string_view text) {
  TermCounts terms;
  for_each_name(text, [&](std::string_view name) {
    const Strings words = words_of_name(name);
    if (words.size() > 1) ++terms[stem_of(join(words, ""))];
    for (const auto& word : words) {
      if (word.size() > 1) ++terms[stem_of(word)];
    }
  });
  return terms;
}

void TermRarity::add(const TermCounts& text) {
  ++texts_;
  for (const auto& [term, count] : text) ++texts_with_[term];
}

double TermRarity::of(const std::string& term) const {
  const auto found = texts_with_.find(term);
  return found == texts_with_.end() ? 1 : std::log((texts_ + 1.0) / found->second) / std::log(texts_ + 1.0);
}

}  // namespace regreen
