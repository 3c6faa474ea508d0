#pragma once

#include "recipes/speedup/execution.h"
#include "recipes/speedup/state_traps.h"

namespace regreen::speedup {

// A let or a hook, together with its dependencies. Every run of the same Setup creates equivalent data.
struct Setup {
  std::string name;  // empty for a hook
  const Part* part = nullptr;
  std::vector<int> needs;  // indexes of its dependencies, which come earlier
  bool is_shared = false;
};

// One run of a Setup in one example. `setup` is an index into SetupIndex::setups().
struct Occurrence {
  int setup;
  const Step* step;
  const Part* part;
  std::string trap;  // why it must not be shared, worded to follow its label. Empty if it may be
};

// Groups the steps of a run into distinct set-ups, so that repeated work can be found.
class SetupIndex {
 public:
  // One example, and the set-ups that it ran.
  struct IndexedExample {
    Execution execution;
    std::map<int, Occurrence> occurrences;  // by setup
  };

  // For a changed spec, whose state is not traced, `original` supplies the traps.
  explicit SetupIndex(const SpecRun& run, const SetupIndex* original = nullptr);

  const StateTraps& state() const { return state_; }

  const std::vector<Setup>& setups() const { return setups_; }

  // The examples that got as far as their bodies.
  const std::vector<IndexedExample>& examples() const { return examples_; }

 private:
  class Indexer;

  StateTraps state_;
  std::vector<Setup> setups_;
  std::vector<IndexedExample> examples_;
  std::map<std::tuple<std::string, std::string, std::vector<int>>, int> known_;
};

}  // namespace regreen::speedup
