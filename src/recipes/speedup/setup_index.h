#pragma once

#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// A let or a hook, together with its dependencies. Every run of the same Setup creates equivalent data.
struct Setup {
  std::string name;  // empty for a hook
  const Part* part = nullptr;
  std::vector<int> needs;  // indexes of its dependencies, which come earlier
  bool is_shared = false;
};

struct Occurrence {
  int setup;
  const Step* step;
  const Part* part;
  bool is_trapped;  // it, or a dependency, is unsafe to share
};

// Groups the steps of a run into distinct set-ups, so that repeated work can be found.
class SetupIndex {
 public:
  struct Member {
    Execution execution;
    std::map<int, Occurrence> occurrences;  // by setup
  };

  explicit SetupIndex(const SpecRun& run);

  const std::vector<Setup>& setups() const { return setups_; }

  // The examples that got as far as their bodies.
  const std::vector<Member>& members() const { return members_; }

 private:
  class Counter;

  std::vector<Setup> setups_;
  std::vector<Member> members_;
  std::map<std::tuple<std::string, std::string, std::vector<int>>, int> known_;
};

}  // namespace regreen::speedup
