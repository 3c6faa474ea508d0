#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace regreen {

// The names and other words in a text, as they are spelled.
std::set<std::string, std::less<>> names_in(std::string_view text);

// How often each term occurs. A name gives itself and its words, in lower case and without endings: "parseLines" gives
// "parseline", "pars" and "lin".
using TermCounts = std::map<std::string, int>;
TermCounts terms_in(std::string_view text);

// How rare each term is among some texts: its inverse document frequency.
class TermRarity {
 public:
  void add(const TermCounts& text);

  // From near 0, for a term that every text has, to 1.
  double of(const std::string& term) const;

 private:
  int texts_ = 0;
  TermCounts texts_with_;
};

}  // namespace regreen
