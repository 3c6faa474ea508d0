#pragma once

#include "engine/recipe.h"
#include "recipes/codemod/folder.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// All the samples on which a codemod is tested.
class SampleSet {
 public:
  SampleSet(const Project& project, const Folder& folder, WarmNode& node)
      : project_(project), folder_(folder), node_(node) {}

  // Collects every sample except the variations. Fails, naming the file, if the example is unusable.
  Result<> gather(const Strings& corpus);

  // Replaces the current variations with those in the text of an input-variations.md.
  Result<> take_variations(const std::string& markdown);

  // Asks the model for variations, and returns the text for input-variations.md.
  Result<std::string> ask_for_variations(const Ask& ask);

  const Samples& samples() const { return samples_; }
  const Sample& example() const { return samples_.front(); }
  const Strings& dropped() const { return dropped_; }  // locations of variations that do not parse

 private:
  const Project& project_;
  const Folder& folder_;
  WarmNode& node_;
  Samples samples_;
  Strings dropped_;
};

// The folder's example with its outlines filled in. Fails, naming the file, if it does not parse or shows no change.
Result<Sample> checked_example(const Project& project, const Folder& folder, WarmNode& node);

// The description and the example, for a prompt.
std::string task_section(const Folder& folder);

}  // namespace regreen::codemod
