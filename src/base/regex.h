#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "base/result.h"

namespace re2 {
class RE2;
}

namespace regreen {

// A pattern in RE2's syntax, which matches in linear time. RE2's own string type differs from release to release, and
// its header is slow to compile, so only regex.cpp sees it.
class Regex {
 public:
  enum Encoding { utf8, bytes };

  // Where to store a capture group. The match fails if the destination is a number and the group is not.
  using Capture = std::variant<std::string*, std::string_view*, int*, long*, long long*, std::size_t*, double*>;

  explicit Regex(std::string_view pattern, Encoding encoding = utf8);

  // For a pattern that a user or a model wrote.
  static Result<Regex> parse(std::string_view pattern, Encoding encoding = utf8);

  // A pattern that matches `text` literally.
  static std::string escape(std::string_view text);

  const std::string& pattern() const;

  template <class... Captures>
  bool search(std::string_view text, Captures*... captures) const {
    return sizeof...(captures) == 0 ? has_match(Anchor::none, text) : match(Anchor::none, text, {captures...});
  }

  // Whether the whole text matches.
  template <class... Captures>
  bool matches(std::string_view text, Captures*... captures) const {
    return sizeof...(captures) == 0 ? has_match(Anchor::both, text) : match(Anchor::both, text, {captures...});
  }

  // Both functions move `rest` past the match, which for consume() must be at the start.
  template <class... Captures>
  bool find_next(std::string_view& rest, Captures*... captures) const {
    return match(Anchor::none, rest, {captures...});
  }
  template <class... Captures>
  bool consume(std::string_view& rest, Captures*... captures) const {
    return match(Anchor::start, rest, {captures...});
  }

  // The first match at or after `from`. Earlier text still counts for ^ and \b.
  bool search_from(std::string_view text, std::size_t from, std::string_view& found) const;

  // In `replacement`, \1 is the first group.
  bool replace_first(std::string& text, std::string_view replacement) const;
  int replace_all(std::string& text, std::string_view replacement) const;

 private:
  enum class Anchor { none, start, both };

  Regex(std::string_view pattern, Encoding encoding, bool logs_errors);
  bool has_match(Anchor anchor, std::string_view text) const;  // faster, since no position is needed
  bool match(Anchor anchor, std::string_view& text, std::initializer_list<Capture> captures) const;

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace regreen
