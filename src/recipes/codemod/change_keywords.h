#pragma once

#include "recipes/codemod/sample.h"
#include "workspace/project.h"

namespace regreen::codemod {

// The words that suggest that a file needs the codemod: the names, strings and keywords that the example removes. If
// the example only adds code, they are the names around the addition.
class ChangeKeywords {
 public:
  explicit ChangeKeywords(const Sample& example);

  const Strings& words() const { return words_; }
  int shared_with(std::string_view text) const;

  // A sample of the project's files outside `folder` that contain none of the words, and that the change may
  // not concern in another way.
  Result<Samples> unrelated_files(const Project& project, const std::string& folder,
                                  const std::function<bool(std::string_view)>& may_concern) const;

  // The files under `paths` that contain the most of the words. They may be outside the project.
  Result<Samples> corpus(const Project& project, const Strings& paths) const;

 private:
  Strings words_;
};

}  // namespace regreen::codemod
