#pragma once

#include "recipes/codemod/sample.h"
#include "workspace/project.h"

namespace regreen::codemod {

// The words by which a file may have to do with the example: the names, strings and keywords that it removes, or
// else those around what it adds.
class Footprint {
 public:
  explicit Footprint(const Sample& example);

  const Strings& words() const { return words_; }
  int shared_with(std::string_view text) const;

  // Some of the project's files that have none of the words, outside `folder`.
  Result<Samples> bystanders(const Project& project, const std::string& folder) const;

  // The files at the user's `paths` that have most of them. They may lie outside the project.
  Result<Samples> corpus(const Project& project, const Strings& paths) const;

 private:
  Strings words_;
};

}  // namespace regreen::codemod
