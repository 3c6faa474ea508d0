#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace regreen::codemod {

// A file as Babel parses it, independent of formatting.
struct Outline {
  struct Binding {
    std::string name;
    std::string module;  // empty unless it is imported
    std::string origin;  // the export or member that it refers to, or else its own name

    auto operator<=>(const Binding&) const = default;
  };

  // Offsets are in bytes.
  struct Key {
    std::string name;  // empty for a computed key or a spread
    bool is_shorthand = false;
    bool is_imported = false;  // it is a shorthand for an imported name
    std::string module;        // if its pattern takes apart the default export of one
    std::size_t start = 0;
  };
  using Keys = std::vector<Key>;

  struct Export {
    std::string name;
    bool is_shorthand = false;  // as in `export { name }`
    std::size_t end = 0;
  };

  struct Import {
    std::string name;              // the local name, or "export NAME" if it is only passed on
    std::string kind;              // "type" or "typeof", and empty for a value
    bool is_marked_alone = false;  // as in `import { type Name }`
    bool is_in_braces = false;
    bool is_used_as_value = false;
    std::size_t start = 0;
    std::size_t keyword_end = 0;  // of its statement's `import` or `export`
  };

  std::string error;  // set if the file does not parse
  std::string shape;  // the syntax tree as text, without layout
  Strings comments;
  std::vector<Binding> bindings;
  Strings free;       // names that nothing declares
  Strings templates;  // the fixed parts of template strings
  Strings directives;

  // These three leave out objects that stand for a module, whose keys are its exports.
  std::vector<Keys> objects;  // literals and patterns
  Strings properties;         // their keys, and those of classes, types and JSX elements
  Strings members;            // names after a dot

  std::vector<Export> exports;
  std::vector<Import> imports;
};

enum class Origin {
  example,
  fixture,
  variation,   // in input-variations.md
  mechanical,  // made from the example's syntax tree
  corpus,      // a file from --corpus
  unrelated,   // a project file that the codemod must not change
};

// An input on which the codemod is tested.
struct Sample {
  Origin origin;
  std::string name;       // usable as a fixture's file name
  std::string extension;  // with its dot
  std::string text;
  std::optional<std::string> expected;  // equal to `text` if the sample must not change
  std::string path;                     // the file that contains it, from the project's root
  int line = 0;
  Outline outline, expected_outline;

  bool must_stay() const { return expected == text; }
};

using Samples = std::vector<Sample>;

}  // namespace regreen::codemod
