#include "recipes/codemod/rules/codemod_text.h"

#include <fmt/core.h>

#include <set>

#include "base/assets.h"
#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::codemod {
namespace {

// Each file uses only those before it.
constexpr std::array kLibraryFiles = {"node",     "code",         "scopes",  "paths",   "references", "imports",
                                      "modules",  "entry_points", "tidy",    "moves",   "members",    "entries",
                                      "patterns", "forms",        "meaning", "rewrites"};

using ObjectFields = std::vector<std::pair<std::string, std::string>>;

// A field whose text is empty is left out.
std::string object_text(const ObjectFields& fields) {
  Strings parts;
  for (const auto& [key, text] : fields) {
    if (!text.empty()) parts.push_back(fmt::format("{}: {}", key, text));
  }
  return parts.empty() ? "" : "{ " + join(parts, ", ") + " }";
}

std::string text_of(const std::string& value) { return value.empty() ? "" : js::quoted(value, '"'); }
std::string text_of(bool flag) { return flag ? "true" : ""; }

std::string text_of(const Strings& keys) {
  Strings parts;
  for (const auto& key : keys) parts.push_back(text_of(key));
  return keys.empty() ? "" : "[" + join(parts, ", ") + "]";
}

std::string text_of(const Reference& to) {
  return object_text({{"module", text_of(to.module)},
                      {"name", text_of(to.name)},
                      {"local", text_of(to.local)},
                      {"namespace", text_of(to.namespace_name)},
                      {"place", text_of(to.place)}});
}

template <class Value>
std::string text_of(const std::map<std::string, Value>& values) {
  ObjectFields fields;
  for (const auto& [key, value] : values) fields.emplace_back(key, text_of(value));
  return object_text(fields);
}

std::string text_of(const ModuleRename& rename) {
  return object_text(
      {{"from", text_of(rename.from)}, {"to", text_of(rename.to)}, {"subpaths", text_of(rename.subpaths)}});
}

std::string text_of(const Move& move) {
  return object_text({{"from", text_of(move.from)},
                      {"to", text_of(move.to)},
                      {"renamesReexports", text_of(move.renames_reexports)},
                      {"renamesDeclarations", text_of(move.renames_declarations)}});
}

std::string text_of(const MemberRename& rename) {
  return object_text({{"from", text_of(rename.from)},
                      {"to", text_of(rename.to)},
                      {"renamesDefinitions", text_of(rename.renames_definitions)},
                      {"renamesVariables", text_of(rename.renames_variables)}});
}

std::string text_of(const EntryChange& change) {
  return object_text({{"of", text_of(change.of)},
                      {"argument", change.argument ? std::to_string(*change.argument) : ""},
                      {"from", text_of(change.from)},
                      {"to", text_of(change.to)},
                      {"value", change.value},
                      {"newValue", change.new_value}});
}

std::string text_of(const Rewrite& rewrite) {
  return object_text({{"from", text_of(rewrite.from)},
                      {"to", text_of(rewrite.to)},
                      {"names", rewrite.names.empty() ? "{}" : text_of(rewrite.names)},
                      {"kinds", text_of(rewrite.kinds)},
                      {"isRenamed", text_of(rewrite.is_renamed)}});
}

// A top-level declaration of the library, with its comment.
struct Declaration {
  std::string name;
  std::string text;
  Strings uses;
};

std::vector<Declaration> library_declarations() {
  std::vector<Declaration> declarations;
  for (const char* file : kLibraryFiles) {
    const Source source("library.ts", std::string(asset(fmt::format("codemod/templates/library/{}.ts", file))));
    std::size_t start = 0;
    for (const auto& statement : source.root().named_children()) {
      const Node inner = statement.field("declaration") ? statement.field("declaration") : statement;
      const std::string_view comment =
          trim(source.text({std::exchange(start, statement.span().end), statement.span().begin}));
      if (statement.kind() == "import_statement") continue;
      Declaration& declaration = declarations.emplace_back();
      for (const auto& name : js::names_in(inner)) declaration.uses.emplace_back(name.text());
      declaration.name = declaration.uses.front();
      declaration.text = fmt::format("{}{}{}\n", comment, comment.empty() ? "" : "\n", inner.text());
    }
  }
  return declarations;
}

std::string helpers_for(const std::string& code) {
  const std::vector<Declaration> declarations = library_declarations();
  const Source source("codemod.ts", code);
  std::set<std::string> needed;
  for (const auto& name : js::names_in(source.root())) needed.emplace(name.text());
  for (std::size_t known = 0; std::exchange(known, needed.size()) != needed.size();) {
    for (const auto& declaration : declarations) {
      if (needed.contains(declaration.name)) needed.insert(declaration.uses.begin(), declaration.uses.end());
    }
  }
  std::string text;
  for (const auto& declaration : declarations) {
    if (needed.contains(declaration.name)) text.append("\n").append(declaration.text);
  }
  return text;
}

}  // namespace

std::string codemod_text(const Changes& changes) {
  std::string tables, steps;
  const auto add = [&](const char* name, const char* type, const auto& items, std::string_view step) {
    if (items.empty()) return;
    tables += fmt::format("const {}: {}[] = [\n", name, type);
    for (const auto& item : items) tables += fmt::format("  {},\n", text_of(item));
    tables += "];\n\n";
    steps += fmt::format("    {},\n", step);
  };
  // The first steps find their code by its old names, so the names change last.
  add("ENTRY_CHANGES", "EntryChange", changes.entries, "...ENTRY_CHANGES.map(changeEntries)");
  add("REWRITES", "Rewrite", changes.rewrites, "...REWRITES.map(rewriteExpressions)");
  add("MEMBER_RENAMES", "MemberRename", changes.members, "renameMembers(MEMBER_RENAMES)");
  add("MOVES", "Move", changes.moves, "moveExports(MOVES)");
  add("MODULE_RENAMES", "ModuleRename", changes.modules, "renameModules(MODULE_RENAMES)");
  const bool may_orphan_imports = !changes.entries.empty() || !changes.rewrites.empty() || !changes.moves.empty();
  if (may_orphan_imports && !changes.keeps_unused_imports) steps += "    removeUnusedImports,\n";
  const auto changes_module = [](const Move& move) { return move.from.module != move.to.module; };
  if ((!changes.modules.empty() || std::ranges::any_of(changes.moves, changes_module)) && !changes.keeps_imports_apart)
    steps += "    joinImports,\n";
  const std::string code = fill(asset("codemod/templates/codemod.ts.txt"), {{"tables", tables}, {"steps", steps}});
  return fmt::format("{}\n{}{}", code, kHelpersHeading, helpers_for(code));
}

}  // namespace regreen::codemod
