#pragma once

#include "recipes/codemod/sample.h"

namespace regreen::codemod {

// What a codemod may have to handle and no sample shows. A codemod tends to leave such code unchanged.

// The names that the description has in backticks, and that no sample has.
Strings names_without_sample(const std::string& description, const Samples& samples);

// Statements of the corpus that have the example's words, one for each form that the example lacks.
Strings forms_in_corpus(const Samples& samples);

}  // namespace regreen::codemod
