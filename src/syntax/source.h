#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "syntax/literal.h"
#include "syntax/query.h"

namespace regreen {

// A file with its syntax tree. Copies share the tree. Where no grammar fits, there is text and nothing matches.
class Source {
 public:
  // Throws std::range_error for text that is not small enough, or that nests beyond all reason.
  Source(std::string path, std::string text);

  // A tree takes memory by the token, and tree-sitter aborts when there is no more.
  static bool is_small_enough(std::string_view text);

  const std::string& path() const { return state_->path; }
  const std::string& text() const { return state_->text; }
  std::string_view text(Span span) const { return std::string_view(text()).substr(span.begin, span.size()); }
  const Language* language() const { return state_->language; }
  Node root() const { return state_->root; }

  // The roles are listed in assets/queries/README.md.
  const Matches& find(std::string_view role) const;

  // The innermost match of `role` around `span`.
  const Match* enclosing(std::string_view role, Span span) const;

  // The outermost node that covers just `span`, or else the innermost around it.
  Node node_at(Span span) const;

  // Whether a string only titles a group of tests or documents something.
  bool is_label(const Literal& literal) const;

  std::vector<Node> comments() const;

  const Literals& literals() const { return state_->literals; }
  Literals literals_in(Span span) const;

 private:
  struct State {
    std::string path;
    std::string text;
    const Language* language = nullptr;
    std::shared_ptr<TSTree> tree;
    Node root;
    MatchesByRole matches;
    std::map<std::string, std::vector<const Match*>, std::less<>> outer;  // for each match, the one around it
    Literals literals;
  };

  static void parse(State& state);
  Literals collect_literals() const;

  std::shared_ptr<const State> state_;
};

// A name as code spells it, or the text of a title in quotes.
std::string name_in(const Match& match);

}  // namespace regreen
