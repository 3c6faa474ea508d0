#include "syntax/exports.h"

#include "base/regex.h"

namespace regreen {
namespace {

void add_names_in(const Node& pattern, Strings& names) {
  for (const auto& token : pattern.tokens()) {
    if (token.named()) names.emplace_back(token.text());
  }
}

void add_members(const Node& object, Strings& names) {
  for (const auto& member : object.named_children())
    names.emplace_back((member.field("key")    ? member.field("key")
                        : member.field("name") ? member.field("name")
                                               : member)
                           .text());
}

Exports javascript_exports(const Source& source) {
  static const Regex named_export(R"((?:module\.)?exports\.(\w+))");
  static const Regex unlisted_exports(R"(export\s*\*\s*from|\((module\.)?exports\s*,|exports\[|\.\.\.require)");
  Exports exports{.has_unlisted_names = unlisted_exports.search(source.text())};
  Strings& names = exports.names;
  source.root().walk([&](const Node& node) {
    if (node.kind() == "export_specifier")
      names.emplace_back((node.field("alias") ? node.field("alias") : node.field("name")).text());
    const Node declaration = node.kind() == "export_statement" ? node.field("declaration") : Node();
    if (node.kind() == "export_statement" && std::ranges::count(node.children(), "default", &Node::kind) > 0) {
      names.emplace_back(kDefaultExport);
      if (node.field("value").kind() == "object") add_members(node.field("value"), names);
    } else if (declaration.field("name")) {
      names.emplace_back(declaration.field("name").text());
    } else {
      for (const auto& declarator : declaration.named_children()) add_names_in(declarator.field("name"), names);
    }
    const std::string_view assigned = node.kind() == "assignment_expression" ? node.field("left").text() : "";
    if (std::string name; named_export.matches(assigned, &name)) names.push_back(name);
    if (assigned == "module.exports" && node.field("right").kind() == "object") {
      add_members(node.field("right"), names);
    } else if (assigned == "module.exports") {
      names.emplace_back(kDefaultExport);
      exports.has_unlisted_names = true;
    }
    return true;
  });
  return exports;
}

Exports python_exports(const Source& source) {
  Exports exports;
  // Only a package's __init__.py is treated as re-exporting its imports.
  const bool reexports_imports = source.path().ends_with("__init__.py");
  source.root().walk([&](const Node& node) {
    const std::string_view kind = node.kind();
    if (kind == "function_definition" || kind == "class_definition") {
      exports.names.emplace_back(node.field("name").text());
      exports.has_unlisted_names |= exports.names.back() == "__getattr__";
      return false;
    }
    if (kind == "assignment" && node.field("left").kind() != "attribute")
      add_names_in(node.field("left"), exports.names);
    exports.has_unlisted_names |= kind == "wildcard_import";
    for (const auto& part :
         kind == "import_from_statement" && reexports_imports ? node.named_children() : std::vector<Node>()) {
      if (part != node.field("module_name"))
        exports.names.emplace_back((part.field("alias") ? part.field("alias") : part).text());
    }
    return true;
  });
  return exports;
}

}  // namespace

Exports exports_of(const Source& source) {
  if (source.language() == nullptr) return {};
  if (source.language()->name == "python") return python_exports(source);
  return source.language()->queries == "javascript.scm" ? javascript_exports(source) : Exports();
}

}  // namespace regreen
