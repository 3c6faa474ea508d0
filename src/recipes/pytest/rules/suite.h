#pragma once

// Modules and their classes, with inheritance followed across files.

#include <deque>
#include <functional>
#include <set>

#include "recipes/pytest/rules/module.h"

namespace regreen::pytest {

struct Class;
using Classes = std::vector<const Class*>;

struct Class {
  const Module* module = nullptr;  // null for unittest's TestCase
  Node node;
  std::string name;
  std::map<std::string, Node, std::less<>> members;  // methods, and assignments to class attributes
  Classes lookup_order;                              // starts with the class itself
  std::vector<Node> unknown_bases;                   // those from outside the project

  bool is_test_case() const;
  bool has_tests() const;
  bool is_local() const { return static_cast<bool>(enclosing(node, "function_definition")); }

  // Whether pytest takes tests from it.
  bool is_collected() const { return has_tests() && (is_test_case() || name.starts_with("Test")); }
};

// Gives nothing for a file that does not exist.
using ReadModule = std::function<std::optional<std::string>(const std::string& path)>;

class Suite {
 public:
  // Other modules are read as far as the classes in `paths` need them.
  // Of the modules that `earlier` has read, only those in `paths` may have changed. The rest are not parsed again.
  Suite(const Strings& paths, ReadModule read, std::unique_ptr<Suite> earlier = nullptr);
  Suite(const Suite&) = delete;

  // Null if there is no such file.
  const Module* module(const std::string& path);
  std::vector<const Module*> modules(const Strings& paths);  // those that exist
  Classes classes_in(const Module& module);

  // What a dotted name from one of the imports of `from` stands for, or null.
  const Module* imported_module(const Module& from, const std::string& dotted);
  const Class* imported_class(const Module& from, const std::string& dotted, int depth = 0);

  // The class that an expression names, or null.
  const Class* class_named(const Module& module, const Node& name);

  // The class whose instance `self` is at this place, or null.
  const Class* class_around(const Module& module, const Node& node);

  // The class and its subclasses.
  Classes heirs_of(const Class& base) const;
  bool serves_tests(const Class& base) const;

  // A mixin of a TestCase that pytest collects by itself because of its name, which unittest never did.
  bool is_mixin_named_as_test(const Class& base) const;

  // Whether the project's own code defines this member for some instance of the class.
  bool defines(const Class& base, std::string_view member) const;

  // The same for any class, where an object's class is not known.
  bool has_override_of(std::string_view member) const;

 private:
  void follow_reexports(Module& module);
  const Class* class_of(const Module& module, const Node& definition);
  const Class* class_in(const Module& module, const std::string& name, int depth);

  ReadModule read_;
  std::map<std::string, std::optional<Module>> modules_;
  std::deque<Class> classes_;
  std::map<std::pair<const Module*, std::size_t>, const Class*> by_place_;
  Class test_case_;
};

}  // namespace regreen::pytest
