#pragma once

// A Python file, and the questions that all rules ask of its tree.

#include <map>

#include "base/text.h"
#include "syntax/source.h"

namespace regreen::pytest {

class Module {
 public:
  Module(std::string path, std::string text);

  const std::string& path() const { return source_.path(); }
  const std::string& text() const { return source_.text(); }
  Node root() const { return source_.root(); }

  // In source order.
  const std::vector<Node>& all(std::string_view kind) const;

  // The dotted name that each import binds. A relative one starts with dots.
  const std::map<std::string, std::string, std::less<>>& imports() const { return imports_; }
  const Strings& star_imports() const { return star_imports_; }

  // What a name stands for that an import binds, or a top-level assignment such as `skip = unittest.skip`. Or "".
  std::string meaning_of(std::string_view name) const;

  // For one of unittest's names that is imported by way of another module.
  void set_meaning(const std::string& name, std::string dotted) { meanings_[name] = std::move(dotted); }

  // The full name of an expression such as `ut.skip`, if it starts with an imported name.
  std::string full_name(const Node& node) const;

  // The X of an expression that stands for `unittest.X`, or "".
  std::string unittest_name(const Node& node) const;

  std::string indentation(const Node& node) const;
  std::string indentation_step(const Node& statement) const;
  bool has_own_lines(const Node& statement) const;

  // Where the statement starts, with the comments directly above it.
  std::size_t start_with_comments(Node statement) const;

  // Leaves `pass` if the block would be empty.
  Edit removal(const Node& statement) const;

  // `name`, with a number if the scope uses it already.
  static std::string unused_name(const Node& scope, const std::string& name);

 private:
  Source source_;
  std::map<std::string, std::string, std::less<>> imports_;
  std::map<std::string, std::string, std::less<>> meanings_;  // these outrank the imports
  Strings star_imports_;
  std::map<std::string_view, std::vector<Node>> by_kind_;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
Node enclosing(const Node& node, std::string_view kind);
bool holds_kind(const Node& node, std::initializer_list<std::string_view> kinds);

// Whether a function around the identifier defines a class or a function of that name.
bool is_defined_locally(const Node& name);

// Whether the name is `unittest`, or one of those that tests take from that module.
bool is_name_from_unittest(std::string_view name);

// Whether the assignment is at the top level, and gives one of unittest's names a home in this module.
bool is_alias_for_unittest(const Module& module, const Node& assignment);

bool is_docstring(const Node& statement);

// The definition with its decorators, if it has any.
Node with_decorators(const Node& definition);
std::vector<Node> decorators_of(const Node& definition);

// The statement that consists of this expression alone, or a null node.
Node statement_of(const Node& expression);

// A call's arguments in the order of `parameters`, with a null node for each that is not given. Nothing if the call has
// other arguments, or unpacks some.
std::optional<std::vector<Node>> bound_arguments(const Node& call, const Strings& parameters);

// Removes an item of a list with its comma. There must be other items.
Edit removal_of_item(const std::vector<Node>& items, std::size_t index);

// How tightly an operand must bind to need no parentheses.
enum class Tightness { any, negation, comparison, sum, primary };

// The expression's text, valid outside brackets.
std::string operand(const Node& node, Tightness needed = Tightness::any);

}  // namespace regreen::pytest
