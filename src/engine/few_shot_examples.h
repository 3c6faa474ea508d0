#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "journal/records.h"

namespace regreen {

// The changes that a run has accepted, as examples for the files that come later. Threads may share it.
class FewShotExamples {
 public:
  void add(const ChangeSet& change, const std::string& diff);

  // A section for a model's first message: the diffs of the files most like `text`, in `byte_budget` bytes at most.
  std::string section_for(std::string_view text, std::size_t byte_budget) const;

 private:
  struct Example {
    std::vector<std::size_t> words;  // hashed and sorted
    std::string diff;
  };

  mutable std::mutex mutex_;
  std::deque<Example> examples_;
};

}  // namespace regreen
