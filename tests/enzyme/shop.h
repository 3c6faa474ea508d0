#pragma once

// Projects that use the packages and settings of examples/shop.

#include "cli/program.h"

namespace regreen {

class Shop : public Sandbox {
 public:
  // The example's components, with `files` beside them, committed.
  explicit Shop(const FileTexts& files);

  Ran migrate(const Strings& more = {"src", "--model", "none"}) const;
  Ran verify(const std::string& path) const;

  // Whether Jest passes on the files that match.
  bool passes(const std::string& pattern = "") const;
};

std::string example_file(const std::string& path);

// Each as "check: message".
Strings reasons_of(const Json& task);

}  // namespace regreen
