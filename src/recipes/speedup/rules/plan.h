#pragma once

#include <set>

#include "recipes/speedup/literal_lets.h"
#include "recipes/speedup/setup_index.h"

namespace regreen::speedup {

// A let or hook that the plan puts in a group, either replacing the group's own declaration or as a new declaration.
struct Entry {
  int setup = 0;                        // an index into SetupIndex::setups()
  const Part* part = nullptr;           // the original let or hook that provides the code
  bool is_shared = true;                // false to restore the per-example let in this group
  Refresh modifier = Refresh::none;     // the weakest that undoes what the examples change
  LiteralLets literals;                 // written in place of the lets that it reads
  Refresh strongest = Refresh::refind;  // the strongest that loses nothing
  Refresh by_default = Refresh::none;   // what the project applies unless the let says otherwise
};

// By a let's name, or a hook's key.
using Entries = std::map<std::string, Entry>;

struct Plan {
  std::map<const Part*, Entries> groups;  // an example stands for a new group around it
  std::set<const Part*> merged;           // lets replaced by an identical let in an outer group, or by their literal
  std::set<const Part*> eager;            // lets that relied on an outer let!, and must become let!

  std::map<const Part*, Strings> defaults;  // by group: the factories whose associations get one shared record
  std::set<const Part*> stubbed;            // lets whose `create` becomes `build_stubbed`

  bool empty() const { return groups.empty() && defaults.empty() && stubbed.empty(); }
};

// What earlier trials ruled out. A key is an example's id and an index into SetupIndex::setups().
struct Constraints {
  using Key = std::pair<std::string, int>;

  std::set<Key> unshared;              // the example must run this set-up itself
  std::set<Key> excluded_from_groups;  // no group around the example may share this set-up
  std::map<Key, Refresh> needed_refresh;
  std::map<int, Refresh> strongest_modifier;
  std::set<std::pair<std::string, std::string>> without_default;  // an example's id, and a factory
  std::set<std::string> without_stubs;                            // examples' ids
  bool adds_no_lines = false;                                     // only declarations that are there may be edited

  bool operator==(const Constraints&) const = default;
};

// The name of the let that holds a factory's default.
inline std::string default_name(const std::string& factory) { return "default_" + factory; }

// A saving or a cost as a fraction of a file's creates and SQL statements.
inline double cost_fraction(const Trace& trace, double creates, double statements) {
  return trace.creates > 0 ? (creates / trace.creates + statements / std::max(trace.sql, 1)) / 2
                           : statements / std::max(trace.sql, 1);
}

inline std::string key_of(const Part& part) {
  return part.role == Role::let ? part.name : fmt::format("hook at {}", part.call.span().begin);
}

}  // namespace regreen::speedup
