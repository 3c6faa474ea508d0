#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

struct TSLanguage;

namespace regreen {

// To add a language: compile its grammar in cmake/Grammars.cmake, give it an entry, and write its file of queries.
struct Language {
  std::string_view name;
  Strings extensions;
  const TSLanguage* (*grammar)();
  std::string_view queries;  // under assets/queries/, whose README says what to capture
  std::string_view failure;  // code that replaces an assertion ($0) and fails whenever it is reached
  bool dynamic = false;      // dynamically typed, so any two values can be compared
};

const std::vector<Language>& languages();

// The languages that the file may be in, the likeliest first.
std::vector<const Language*> languages_of(std::string_view path);

}  // namespace regreen
