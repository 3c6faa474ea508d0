#pragma once

#include "engine/recipe.h"
#include "recipes/codemod/folder.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// All the code that a codemod is tried on.
class TrialSet {
 public:
  TrialSet(const Project& project, const Folder& folder, WarmNode& node)
      : project_(project), folder_(folder), node_(node) {}

  // All but the variations. Fails, naming the file, for an example that is of no use.
  Result<> gather(const Strings& corpus);

  // Puts those of an input-variations.md in place of any before.
  Result<> take_variations(const std::string& markdown);

  // The text for that file.
  Result<std::string> ask_for_variations(const Ask& ask);

  const Samples& samples() const { return samples_; }
  const Sample& example() const { return samples_.front(); }
  const Strings& dropped() const { return dropped_; }  // the places of a person's variations that do not parse

 private:
  const Project& project_;
  const Folder& folder_;
  WarmNode& node_;
  Samples samples_;
  Strings dropped_;
};

// With its outlines. Fails, naming the file, for one that does not parse or shows no change.
Result<Sample> checked_example(const Project& project, const Folder& folder, WarmNode& node);

// The description and the example, for a prompt.
std::string task_section(const Folder& folder);

}  // namespace regreen::codemod
