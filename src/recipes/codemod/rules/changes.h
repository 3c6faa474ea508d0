#pragma once

#include <optional>

#include "base/text.h"

namespace regreen::codemod {

// What an example changes, in terms that hold for any file. templates/library has a type of the same name for each of
// these, which describes its fields.

struct Reference {
  std::string module;
  std::string name;
  std::string local;
  std::string namespace_name;
  std::string place;

  bool is(const Reference& other) const { return module == other.module && name == other.name; }
  // Whether the name is that of an export or a global, and not of a member or a result.
  bool is_simple() const { return name.find_first_of(".(") == std::string::npos; }
  bool operator==(const Reference&) const = default;
};

struct ModuleRename {
  std::string from, to;
  bool subpaths = false;

  bool operator==(const ModuleRename&) const = default;
};

struct Move {
  Reference from, to;
  bool renames_reexports = false;
  bool renames_declarations = false;

  bool operator==(const Move&) const = default;
};

struct MemberRename {
  Reference from;
  std::string to;
  bool renames_definitions = false;
  bool renames_variables = false;

  bool operator==(const MemberRename&) const = default;
};

struct EntryChange {
  Reference of;
  std::optional<std::size_t> argument;
  Strings from, to;
  std::string value, new_value;
  std::string value_in_example;  // empty unless it is a literal

  bool is_about_the_same(const EntryChange& other) const {
    return of.is(other.of) && argument == other.argument && from == other.from;
  }
  bool changes_nothing() const { return from == to && new_value.empty(); }
  bool operator==(const EntryChange&) const = default;
};

struct Rewrite {
  std::string from, to;
  std::map<std::string, Reference> names;
  std::map<std::string, std::string> kinds;
  bool is_renamed = false;

  bool operator==(const Rewrite&) const = default;
};

struct Changes {
  std::vector<EntryChange> entries;
  std::vector<Rewrite> rewrites;
  std::vector<MemberRename> members;
  std::vector<Move> moves;
  std::vector<ModuleRename> modules;
  bool keeps_unused_imports = false;
  bool keeps_imports_apart = false;

  bool empty() const {
    return entries.empty() && rewrites.empty() && members.empty() && moves.empty() && modules.empty();
  }

  void add(const Changes& more) {
    append(entries, more.entries);
    append(rewrites, more.rewrites);
    append(members, more.members);
    append(moves, more.moves);
    append(modules, more.modules);
    keeps_unused_imports |= more.keeps_unused_imports;
    keeps_imports_apart |= more.keeps_imports_apart;
  }
};

}  // namespace regreen::codemod
