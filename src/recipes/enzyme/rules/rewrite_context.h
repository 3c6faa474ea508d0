#pragma once

#include "recipes/enzyme/rules/flow.h"

namespace regreen::enzyme {

// How a test file imports a component.
struct Import {
  std::string name, module, exported;

  auto operator<=>(const Import&) const = default;
};

// What every rewrite in one file needs to know: the file's code style, its recording and its project.
class RewriteContext {
 public:
  explicit RewriteContext(const Original& given);

  const Original original;
  const Flow flow;
  char quote = '\'';
  std::string semicolon = ";";
  std::string indent_unit = "  ";  // one level of indentation
  bool is_typed = false;

  std::string quoted(std::string_view text) const { return js::quoted(text, quote); }

  // The local name of a Testing Library export, prefixed with "rtl" if the file already uses that name.
  std::string library(const std::string& name) const;

  // False if the text may come from the clock or from a random value.
  bool is_deterministic(const std::string& text) const;

  // Finds the module of a component by looking at how the loaded files import it.
  std::optional<Import> import_of(const std::string& name) const;

 private:
  std::string sources_;
  bool reads_clock_ = false;
};

}  // namespace regreen::enzyme
