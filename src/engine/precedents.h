#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "journal/records.h"

namespace regreen {

// The changes that a run has accepted, as examples for the files that come later. Threads may share it.
class Precedents {
 public:
  void add(const ChangeSet& change, const std::string& diff);

  // For a first message: the diffs of the files most like `text`, in `room` bytes at most.
  std::string section_for(std::string_view text, std::size_t room) const;

 private:
  struct Precedent {
    std::vector<std::size_t> words;  // hashed and sorted
    std::string diff;
  };

  mutable std::mutex mutex_;
  std::deque<Precedent> precedents_;
};

}  // namespace regreen
