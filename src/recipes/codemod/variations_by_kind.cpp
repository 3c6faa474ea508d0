#include "recipes/codemod/variations_by_kind.h"

#include <fmt/core.h>

namespace regreen::codemod {
namespace {

using NamedInputs = std::vector<std::pair<const char*, std::string>>;

// An import that the example changes.
const Imported* changed_import(const ExampleFile& file, const Changes& changes) {
  const auto found = std::ranges::find_if(file.imports(), [&](const Imported& imported) {
    const auto moves_it = [&](const Move& move) { return move.from.is(imported.what); };
    return imported.what.name != "*" && !imported.is_reexport &&
           (std::ranges::any_of(changes.moves, moves_it) ||
            std::ranges::count(changes.modules, imported.what.module, &ModuleRename::from) > 0);
  });
  return found != file.imports().end() ? &*found : nullptr;
}

void add_import_forms(const Reference& what, bool has_types, NamedInputs& inputs) {
  const std::string &name = what.name, &local = what.local;
  const std::string module = js::quoted(what.module, '"');
  const std::string specifier = name == local ? name : fmt::format("{} as {}", name, local);
  const std::string clause = name == "default" ? local : "{ " + specifier + " }";
  inputs.emplace_back("re-export", fmt::format("export {{ {} }} from {};\n", specifier, module));
  inputs.emplace_back(
      "shorthand-and-export",
      fmt::format("import {0} from {1};\n\nexport const all = {{ {2} }};\nexport {{ {2} }};\n", clause, module, local));
  inputs.emplace_back("dynamic-import", fmt::format("export async function load() {{\n  const {{ {}: loaded }} = await "
                                                    "import({});\n  return loaded;\n}}\n",
                                                    name, module));
  if (has_types)
    inputs.emplace_back("type-import", fmt::format("import type {} from {};\n\nexport type Type = typeof {};\n", clause,
                                                   module, local));
}

// The example with each node for which `replace` gives a text replaced.
template <class Replace>
void add_rewritten(const char* name, const ExampleFile& file, NamedInputs& inputs, const Replace& replace) {
  inputs.emplace_back(name, file.root().rewritten(replace));
}

}  // namespace

NamedInputs variations_by_kind(const Sample& example, const Changes& changes) {
  using Text = std::optional<std::string>;
  const ExampleFile file("input" + example.extension, example.text);
  NamedInputs inputs;
  if (const Imported* imported = changed_import(file, changes))
    add_import_forms(imported->what, contains(example.extension, "ts"), inputs);
  if (!changes.members.empty()) {
    const std::string name = split(changes.members.front().from.name, '.').back();
    const auto is_renamed = [&](const Node& node) {
      return node.kind() == "member_expression" && member_name(node) == name;
    };
    add_rewritten("optional-member", file, inputs, [&](const Node& node) {
      return is_renamed(node) ? Text(fmt::format("{}?.{}", object_of(node).text(), name)) : Text();
    });
    add_rewritten("computed-member", file, inputs, [&](const Node& node) {
      return is_renamed(node) ? Text(fmt::format("{}[\"{}\"]", object_of(node).text(), name)) : Text();
    });
  }
  if (!changes.rewrites.empty()) {
    add_rewritten("compound-arguments", file, inputs, [](const Node& node) {
      const bool is_argument = node.kind() == "identifier" && node.parent().kind() == "arguments";
      return is_argument ? Text(fmt::format("/* A remark. */ {0} ?? [{0}][0]", node.text())) : Text();
    });
  }
  if (!changes.entries.empty() || !changes.moves.empty()) {
    add_rewritten("jsx-text", file, inputs, [](const Node& node) {
      const bool is_empty = node.kind() == "jsx_self_closing_element";
      if (!is_empty && node.kind() != "jsx_closing_element") return Text();
      const std::string_view start = is_empty ? trim(node.text().substr(0, node.text().size() - 2)) : "";
      return Text(fmt::format("{}{}{{1}} of {{2}} <b>words</b> &amp; more</{}>", start, is_empty ? ">" : "",
                              node.field("name").text()));
    });
  }
  return inputs;
}

std::string from_another_package(const Sample& example, const Derivation& derivation) {
  const Changes& changes = derivation.changes;
  const auto is_tied = [](const Reference& reference) { return !reference.module.empty(); };
  const auto has_tied_name = [&](const Rewrite& rewrite) {
    return std::ranges::any_of(
        rewrite.names, [&](const auto& name) { return has_word(rewrite.from, name.first) && is_tied(name.second); });
  };
  if (!derivation.obstacle.empty() || !std::ranges::all_of(changes.moves, is_tied, &Move::from) ||
      !std::ranges::all_of(changes.members, is_tied, &MemberRename::from) ||
      !std::ranges::all_of(changes.entries, is_tied, &EntryChange::of) ||
      !std::ranges::all_of(changes.rewrites, has_tied_name))
    return "";
  const ExampleFile file("input" + example.extension, example.text);
  return file.root().rewritten([](const Node& node) {
    return is_module_name(node) ? std::optional<std::string>("\"another-package\"") : std::nullopt;
  });
}

}  // namespace regreen::codemod
