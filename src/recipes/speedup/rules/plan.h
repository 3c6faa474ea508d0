#pragma once

#include <set>

#include "recipes/speedup/setup_index.h"

namespace regreen::speedup {

// What a group is to declare under one name, be it in place of its own declaration or in addition.
struct Entry {
  int setup = 0;
  const Part* part = nullptr;  // the original's let or hook, whose code it has
  bool is_shared = true;       // if not, it gives the group its original let back
  Refresh modifier = Refresh::none;
};

// By a let's name, or a hook's key.
using Entries = std::map<std::string, Entry>;

struct Plan {
  std::map<const Part*, Entries> groups;
  std::set<const Part*> merged;  // lets that give way to an equal one further out
  std::set<const Part*> eager;   // lets that an outer let! has forced, and that must now force themselves

  bool empty() const { return groups.empty(); }
};

// What trials have shown, by an example's id and a setup.
struct Lessons {
  using Key = std::pair<std::string, int>;

  std::set<Key> unshared;   // the example must run it itself
  std::set<Key> kept_away;  // it must not even be shared with others of the example's groups
  std::map<Key, Refresh> wear;
  std::map<int, Refresh> most_modifier;

  bool operator==(const Lessons&) const = default;
};

inline std::string key_of(const Part& part) {
  return part.role == Role::let ? part.name : fmt::format("hook at {}", part.call.span().begin);
}

}  // namespace regreen::speedup
