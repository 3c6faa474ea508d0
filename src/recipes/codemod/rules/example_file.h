#pragma once

#include "recipes/codemod/rules/changes.h"
#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::codemod {

// A name that a file imports, requires or re-exports.
struct Imported {
  Reference what;  // the name is "*" for the whole module, and `local` is empty if the file gives it no name
  Node statement;
  bool is_reexport = false;
};

// A file whose names are resolved through its imports.
class ExampleFile {
 public:
  ExampleFile(const std::string& path, const std::string& text);

  const std::string& path() const { return source_.path(); }
  Node root() const { return source_.root(); }
  const js::Bindings& bindings() const { return bindings_; }
  const std::vector<Imported>& imports() const { return imports_; }

  // The top-level statements, apart from those in imports().
  js::Nodes statements() const;

  // Follows an expression, or a property of a pattern, through variables to an import or a global. The object of a
  // module has the name "default".
  std::optional<Reference> reference_at(const Node& expression) const;

  // The import that an identifier names.
  const Imported* import_of(const Node& identifier) const;

  // How often a word stands in the code.
  std::size_t count(std::string_view word) const;

 private:
  void read_imports(const Node& statement);
  std::optional<Reference> follow(const Node& expression, int depth) const;
  std::optional<Reference> given_to(const Node& target, int depth) const;

  Source source_;
  js::Bindings bindings_;
  std::vector<Imported> imports_;
};

bool is_variable_name(const Node& node);

// `a.b`, as a value, a type or a JSX tag.
bool is_member(const Node& node);
Node object_of(const Node& member);
std::string member_name(const Node& member);

// The function of a call, or the class of a `new`.
Node callee_of(const Node& node);

// The expression without parentheses and JSX braces.
Node bare(Node expression);

// The string in `require("x")` or `import("x")`.
Node module_loaded_by(const Node& node);

// Whether a string names a module: in an import, a `require` or a mock.
bool is_module_name(const Node& node);

// Empty for a relative module.
std::string package_of(const std::string& module);

// Whether two nodes differ in layout at most.
bool is_same_code(const Node& a, const Node& b);

// A literal as JSON, or "" for other code.
std::string literal_json(const Node& expression);

}  // namespace regreen::codemod
