#pragma once

#include "recipes/enzyme/rules/flow.h"

namespace regreen::enzyme {

// A component as a test file can name it.
struct Import {
  std::string name, module, exported;

  auto operator<=>(const Import&) const = default;
};

// What all the rewriting of one file has in common: its habits, and what is known of its project.
class RewriteContext {
 public:
  explicit RewriteContext(const Original& given);

  const Original original;
  const Flow flow;
  char quote = '\'';
  std::string semicolon = ";";
  std::string step = "  ";  // one level of indentation
  bool is_typed = false;

  std::string quoted(std::string_view text) const { return js::quoted(text, quote); }

  // What this file calls one of Testing Library's exports.
  std::string library(const std::string& name) const;

  // Whether the text will be the same on another day.
  bool is_steady(const std::string& text) const;

  // Where the component of this name is defined, going by how the project's files import it.
  std::optional<Import> import_of(const std::string& name) const;

 private:
  std::string sources_;
  bool reads_clock_ = false;
};

}  // namespace regreen::enzyme
