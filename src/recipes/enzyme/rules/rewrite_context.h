#pragma once

#include "recipes/enzyme/rules/wrapper_uses.h"

namespace regreen::enzyme {

constexpr std::string_view kTestingLibrary = "@testing-library/react";
constexpr std::string_view kHelpersModule = "componentHelpers";

std::string capitalised(std::string name);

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
  const WrapperUses uses;
  char quote = '\'';
  std::string semicolon = ";";
  std::string indent_unit = "  ";    // one level of indentation
  bool has_trailing_commas = false;  // after the last argument of a call
  std::size_t line_width = 100;      // or that of the file's longest line
  bool is_typed = false;

  std::string quoted(std::string_view text) const { return js::quoted(text, quote); }

  // The local name of a Testing Library export, prefixed with "rtl" if the file already uses that name.
  std::string library(const std::string& name) const;

  // The same for an export of the helpers' module.
  std::string local_name_of_helper(const std::string& name) const;

  // Whether the code makes or uses a wrapper, itself or through a function of this file.
  bool touches_wrappers(const Node& code) const;

  // False if the text may come from the clock or from a random value.
  bool is_deterministic(const std::string& text) const;

  // Finds the module of a component by looking at how the loaded files import it.
  std::optional<Import> import_of(const std::string& name) const;

 private:
  std::string local_name(const std::string& name, std::string_view module) const;

  std::string sources_;
  bool reads_clock_ = false;
};

}  // namespace regreen::enzyme
