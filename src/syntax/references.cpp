#include "syntax/references.h"

#include <filesystem>

#include "base/regex.h"
#include "syntax/exports.h"

namespace regreen {
namespace {

using Path = std::filesystem::path;

struct Import {
  Node statement;
  std::string module;     // with slashes, and from the project's root if it was relative
  bool is_exact = false;  // `module` is a whole path, and not only the end of a path
};

Path without_index(const Path& path) {
  const Path stem = path.parent_path() / path.stem();
  return stem.filename() == "index" || stem.filename() == "__init__" ? stem.parent_path() : stem;
}

Import javascript_import(const Node& statement, const Node& quoted, const Path& folder) {
  static const Regex extension(R"((/index)?(\.[cm]?[jt]sx?)?/?$)");
  static const Regex alias(R"(^[@~#$]\w*/)");
  std::string module(quoted.text().substr(1, quoted.text().size() - 2));
  const bool is_relative = module.starts_with('.');
  // A bare word is a package, such as "util".
  if (!is_relative && !contains(module, "/")) return {statement, "node_modules/" + module, true};
  if (is_relative) module = (folder / module).lexically_normal();
  extension.replace_first(module, "");
  alias.replace_first(module, "");
  return {statement, module == "." || module == "index" ? "" : module, is_relative};
}

Import python_import(const Node& statement, std::string_view dotted, Path folder) {
  const std::size_t dots = std::min(dotted.find_first_not_of('.'), dotted.size());
  const std::string module = replace_all(dotted.substr(dots), ".", "/");
  for (std::size_t up = 1; up < dots; ++up) folder = folder.parent_path();
  return {statement, dots == 0 ? module : (module.empty() ? folder : folder / module).string(), dots > 0};
}

std::vector<Import> imports_in(const Source& source) {
  const Path folder = Path(source.path()).parent_path();
  std::vector<Import> imports;
  source.root().walk([&](const Node& node) {
    const std::string_view callee = node.field("function").text();
    if (node.field("source").kind() == "string")
      imports.push_back(javascript_import(node, node.field("source"), folder));
    if (const auto arguments = node.field("arguments").named_children();
        (callee == "require" || callee == "import") && !arguments.empty() && arguments[0].kind() == "string") {
      Node statement = node.parent().kind() == "await_expression" ? node.parent().parent() : node.parent();
      if (statement.kind() == "member_expression") statement = statement.parent();
      imports.push_back(javascript_import(statement, arguments[0], folder));
    }
    return true;
  });
  if (source.language()->name != "python") return imports;
  for (const auto& import : source.find("import"))
    imports.push_back(python_import(import.node, import["module"].text(), folder));
  return imports;
}

bool resolves_to(const Import& import, const std::string& path) {
  const std::string module = without_index(path);
  return module == import.module || (!import.is_exact && module.ends_with("/" + import.module));
}

// `from shop import cart` imports the module shop/cart.
bool imports_as_member(const Import& import, const std::string& path) {
  const std::string name = module_name(path);
  return import.statement.kind() == "import_from_statement" && has_word(import.statement.text(), name) &&
         resolves_to({{}, (Path(import.module) / name).string(), import.is_exact}, path);
}

// The object or scope before a name, as `cart` is in `cart.total` and `cart::total`.
Node qualifier_of(const Node& mention) {
  const Node parent = mention.parent();
  for (const char* part :
       {"object", "receiver", "operand", "scope", "path", "package", "module", "value", "argument"}) {
    const Node qualifier = parent.field(part);
    if (qualifier && qualifier.span().end < mention.span().begin) return qualifier;
  }
  return {};
}

// Whether the mention is the exported name, and not a part of the module's path, or a name of the importer's choice, as
// in `import Cart from`.
bool is_imported_name(const Node& mention, const Node& statement) {
  const Node parent = mention.parent();
  if (parent.kind() == "dotted_name")
    return statement.kind() == "import_from_statement" && !statement.field("module_name").holds(mention);
  return !has({"import_clause", "namespace_import", "variable_declarator"}, parent.kind()) &&
         parent.field("alias") != mention && parent.field("value") != mention;
}

// `import Cart from` and `const cart = require` take the default export.
bool imports_default(const Node& statement) {
  static const Regex by_default(R"(^import\s+(type\s+)?[\w$]+\s*(,|from\b)|[{,]\s*default\b)");
  return statement.kind() == "variable_declarator" ? statement.field("name").kind() == "identifier"
                                                   : by_default.search(statement.text());
}

// Whether a call's receiver looks like an instance of `type`, as `self.cart` does of Cart.
bool is_named_after(const Node& receiver, std::string_view type) {
  return !type.empty() && replace_all(lowercase(receiver.text()), "_", "").ends_with(lowercase(type));
}

// Whether `super().name` at this place stops at a Python class of the same file, before any from elsewhere.
bool stops_at_own_class(const Node& mention, const Source& source) {
  const Definitions definitions = definitions_in(source);
  Node heir = mention;
  while (heir && heir.kind() != "class_definition") heir = heir.parent();
  // `super(Other, self)` starts after another class.
  const std::vector<Node> arguments = qualifier_of(mention).field("arguments").named_children();
  if (!arguments.empty() && arguments[0].text() != heir.field("name").text()) return false;
  while (heir) {
    const std::vector<Node> bases = heir.field("superclasses").named_children();
    Node base;
    for (const auto& type : definitions) {
      if (bases.size() == 1 && type.name == bases[0].text() && type.node.parent() == source.root() &&
          type.node.span().end <= heir.span().begin)
        base = type.node;
    }
    const auto is_member = [&](const Definition& other) { return other.name == mention.text() && other.owner == base; };
    if (base && std::ranges::any_of(definitions, is_member)) return true;
    heir = base;
  }
  return false;
}

Node use_through_imports(const Definition& definition, const Strings& providers, const Source& importer) {
  const std::vector<Node> mentions = mentions_of(definition.name, importer);
  for (const auto& import : imports_in(importer)) {
    const auto is_provider = [&](auto test) {
      return std::ranges::any_of(providers, [&](const auto& path) { return test(import, path); });
    };
    const bool is_direct = is_provider(resolves_to);
    if (!is_direct && !is_provider(imports_as_member)) continue;
    if (definition.name == kDefaultExport) {
      if (resolves_to(import, providers.front()) && imports_default(import.statement)) return import.statement;
      continue;
    }
    const std::string_view statement = import.statement.text();
    const bool is_wildcard =
        is_direct && import.statement.kind() == "import_from_statement" && contains(statement, "*");
    for (const auto& mention : mentions) {
      const Node qualifier = qualifier_of(mention);
      if (import.statement.holds(mention)) {
        if (is_direct && is_imported_name(mention, import.statement)) return mention;
      } else if (qualifier ? has_word(statement, qualifier.text()) : is_wildcard) {
        return mention;
      }
    }
  }
  return {};
}

}  // namespace

bool has_modules(const Language* language) {
  return language != nullptr && (language->name == "python" || language->queries == "javascript.scm");
}

std::string module_name(const std::string& path) { return without_index(path).filename(); }

Node import_of(const std::string& path, const Source& importer) {
  for (const auto& import : has_modules(importer.language()) ? imports_in(importer) : std::vector<Import>()) {
    if (resolves_to(import, path) || imports_as_member(import, path)) return import.statement;
  }
  return {};
}

bool reexports_all(const std::string& path, const Source& importer) {
  static const Regex all(R"(export\s*\*\s*from|from\s+\S+\s+import\s+\*|module\.exports\s*=\s*require|\.\.\.require)");
  if (!has_modules(importer.language()) || !all.search(importer.text())) return false;
  return std::ranges::any_of(imports_in(importer), [&](const Import& import) {
    return resolves_to(import, path) && all.search(import.statement.text());
  });
}

Node use_of(const Definition& definition, const Strings& providers, bool is_unique, const Source& importer) {
  if (has_modules(importer.language()) && !definition.owner)
    return use_through_imports(definition, providers, importer);
  const bool defines_same_name = std::ranges::count(definitions_in(importer), definition.name, &Definition::name) > 0;

  // Without types, a name alone may mean any definition, so the file must also mention this definition's type or
  // module.
  const Path provider = providers.front();
  const bool is_same_package =
      importer.language()->name == "go" && provider.parent_path() == Path(importer.path()).parent_path();
  const bool mentions_owner =
      has_word(importer.text(), trim(replace_all(definition.owner_name(), "*", ""))) ||
      (!definition.owner && (is_same_package || has_word(importer.text(), provider.stem().string()))) ||
      import_of(provider, importer);
  for (const auto& mention : mentions_of(definition.name, importer)) {
    const Node qualifier = qualifier_of(mention);
    if (defines_same_name && !(mentions_owner && qualifier.text().starts_with("super"))) continue;
    if (defines_same_name && stops_at_own_class(mention, importer)) continue;
    // A method's name may also belong to any library's type, such as `close`.
    const bool is_unambiguous = is_unique && (!definition.owner || is_named_after(qualifier, definition.owner_name()));
    if (!mentions_owner && !is_unambiguous) continue;
    const Match* function = importer.enclosing("function", mention.span());
    const auto declares_name = [&](const Match& local) {
      return local.node.text() == definition.name && function->node.holds(local.node);
    };
    if (!qualifier && function != nullptr && std::ranges::any_of(importer.find("local"), declares_name)) continue;
    if (!qualifier && has_modules(importer.language())) continue;
    const std::string_view receiver = qualifier.text().substr(0, qualifier.text().find('.'));
    // Within a Go package, `x.Name` is a method or a field, never the package's top-level Name.
    if (qualifier && !definition.owner && importer.language()->name == "go" && is_same_package) continue;
    // A member of something that comes from elsewhere, such as ReactDOM.render or strings.Split.
    const auto imports_qualifier = [&](const Match& import) {
      const std::string_view statement = import.node.text();
      return has_word(statement, receiver) && !has_word(statement, module_name(provider)) &&
             !has_word(statement, provider.parent_path().filename().string());
    };
    if (!std::ranges::any_of(importer.find("import"), imports_qualifier)) return mention;
  }
  return {};
}

}  // namespace regreen
