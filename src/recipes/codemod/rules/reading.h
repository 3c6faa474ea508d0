#pragma once

#include <set>

#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {

// A point on which the example can be read in two ways.
struct Choice {
  std::string wide, narrow;  // each reading, as a clause
  std::string input;         // code that only the wide reading changes
  bool is_wide = false;

  const std::string& taken() const { return is_wide ? wide : narrow; }
  const std::string& other() const { return is_wide ? narrow : wide; }
};

// A way to read the example: as its description suggests, but for the choices that are reversed.
class Reading {
 public:
  Reading(std::string description, std::set<std::string> reversed)
      : description_(std::move(description)), reversed_(std::move(reversed)) {}

  // Records the choice, whose `is_wide` is the guess, and says whether the wide reading is taken.
  bool takes_wide(Choice choice);

  // Whether the description has `name`, other than as part of a longer name or a path.
  bool mentions(std::string_view name) const;

  // What a member stands for: the member of that particular object, or the member of any object.
  Reference member_reference(const ExampleFile& file, const Node& member);

  const std::vector<Choice>& choices() const { return choices_; }

 private:
  std::string description_;
  std::set<std::string> reversed_;  // each choice's `wide`
  std::vector<Choice> choices_;
};

}  // namespace regreen::codemod
