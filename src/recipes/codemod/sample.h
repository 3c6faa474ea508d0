#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace regreen::codemod {

// What a file says, whatever its layout, as Babel reads it.
struct Outline {
  struct Binding {
    std::string name;
    std::string module;  // empty unless it is imported
    std::string origin;  // the export or member that it stands for, or else its own name

    auto operator<=>(const Binding&) const = default;
  };

  std::string error;  // if it does not parse
  std::string shape;
  Strings comments;
  std::vector<Binding> bindings;
  Strings free;       // names that nothing declares
  Strings templates;  // the fixed parts of template strings
};

enum class Origin {
  example,
  fixture,
  variation,   // in input-variations.md
  mechanical,  // made from the example's syntax tree
  corpus,
  bystander,  // a file of the project that has nothing to do with the change
};

// Code to try a codemod on.
struct Sample {
  Origin origin;
  std::string name;       // fit for a fixture's
  std::string extension;  // with its dot
  std::string text;
  std::optional<std::string> expected;  // its own text for one that must not change
  std::string path;                     // where it is written, from the project's root
  int line = 0;
  Outline outline, expected_outline;

  bool must_stay() const { return expected == text; }
};

using Samples = std::vector<Sample>;

}  // namespace regreen::codemod
