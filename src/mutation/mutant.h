#pragma once

#include <optional>
#include <string>
#include <vector>

#include "syntax/source.h"

namespace regreen {

enum class MutantKind { condition, operation, literal, return_value, dropped_call, dropped_raise };

// A small edit to a source file, which a good test notices.
struct Mutant {
  MutantKind kind;
  std::string path;
  Edit edit;
  int line = 0;
  std::pair<int, int> statement_lines;  // the first and the last. Coverage may report any one of them
  std::string original;                 // the code that `edit` replaces
  std::string function;                 // the name of the innermost function around it, if there is any
};

using Mutants = std::vector<Mutant>;

// The mutants that the language's file in assets/queries/mutators defines, in source order.
Mutants mutants_in(const Source& source);

// The place of the mutant in `text`, and its lines before and after.
std::string diff_of(const Mutant& mutant, std::string_view text);

// The same mutants in a later version of their file. Gives nothing for a mutant whose lines have changed.
std::vector<std::optional<Edit>> carry_over(const Mutants& mutants, std::string_view before, std::string_view after);

}  // namespace regreen
