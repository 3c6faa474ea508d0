#include "recipes/codemod/obsolete_uses.h"

#include "recipes/codemod/local_modules.h"

namespace regreen::codemod {
namespace {

js::Nodes nodes_where(const ExampleFile& file, const std::function<bool(const Node&)>& test) {
  js::Nodes found;
  file.root().walk([&](const Node& node) {
    if (node.named() && test(node)) found.push_back(node);
    return true;
  });
  return found;
}

bool names_module(const ExampleFile& file, const Node& node, const std::string& module) {
  return node.kind() == "string" && is_same_module(file.path(), js::string_value(node).value_or(""), module) &&
         is_module_name(node);
}

// Where a file has the module's whole object: that object passed on, and the name on an object of unknown origin.
js::Nodes untraced_uses_of_export(const ExampleFile& file, const Move& move) {
  const js::Nodes loads = nodes_where(file, [&](const Node& node) {
    if (!names_module(file, node, move.from.module)) return false;
    const Node holder = node.parent().kind() == "import_statement" ? node.parent() : js::call_taking(node).node;
    return holder.kind() == "import_statement"
               ? contains(holder.text(), "*")
               : module_loaded_by(holder) && holder.parent().field("name").kind() != "object_pattern";
  });
  if (loads.empty() || move.from.name == "default") return {};
  return nodes_where(file, [&](const Node& node) {
    const Node parent = node.parent();
    if (std::ranges::count(loads, module_loaded_by(node)) > 0 && node.kind() == "call_expression")
      return parent.kind() == "spread_element" || parent.field("left").text() == "module.exports";
    if (node.kind() == "string") return js::string_value(node) == move.from.name && parent.kind() != "pair";
    const std::string name = is_member(node)                     ? member_name(node)
                             : parent.kind() == "object_pattern" ? js::key_of(node)
                                                                 : "";
    return name == move.from.name && !file.reference_at(node);
  });
}

}  // namespace

js::Nodes uses_of_export(const ExampleFile& file, const Move& move) {
  const auto is_old = [&](const Reference& found) {
    return found.name == move.from.name && is_same_module(file.path(), found.module, move.from.module);
  };
  const auto mocks = [&](const std::string& module) {
    return nodes_where(file, [&](const Node& node) {
      return names_module(file, node, module) && js::call_taking(node) && !module_loaded_by(js::call_taking(node).node);
    });
  };
  js::Nodes uses = nodes_where(file, [&](const Node& node) {
    const bool is_access = (is_member(node) || node.parent().kind() == "object_pattern");
    const std::optional<Reference> reference = is_access ? file.reference_at(node) : std::nullopt;
    return reference && is_old(*reference);
  });
  for (const auto& [what, statement, is_reexport] : file.imports()) {
    const bool exports_all = is_reexport && what.name == "*" && move.from.name != "default";
    if (is_old(what) || (exports_all && is_old({what.module, move.from.name}))) uses.push_back(statement);
  }
  append(uses, untraced_uses_of_export(file, move));
  const bool is_mocked_anew = move.from.module != move.to.module && !mocks(move.to.module).empty();
  for (const auto& mock : mocks(move.from.module)) {
    const js::Call call = js::call_taking(mock);
    const bool misses_it = !call[1] && move.from.module != move.to.module && file.count(move.to.name) > 0;
    if (!is_mocked_anew && (misses_it || has_word(call[1].text(), move.from.name))) uses.push_back(mock);
  }
  return uses;
}

js::Nodes uses_of_entry(const ExampleFile& file, const EntryChange& change, const std::vector<Reference>& owners) {
  return nodes_where(file, [&](const Node& entry) {
    const bool is_prop = entry.kind() == "jsx_attribute";
    if (is_prop == change.argument.has_value()) return false;
    const js::Nodes parts = is_prop ? entry.named_children() : js::Nodes();
    if ((is_prop ? std::string(parts.front().text()) : js::key_of(entry)) != change.from.front()) return false;
    const std::string json = !is_prop           ? literal_json(js::value_of(entry))
                             : parts.size() > 1 ? literal_json(parts.back())
                                                : "true";
    const Node holder = entry.parent();
    const js::Nodes arguments = is_prop ? js::Nodes() : holder.parent().named_children();
    const bool is_in_place = is_prop || (*change.argument < arguments.size() && arguments[*change.argument] == holder);
    const auto owner = file.reference_at(is_prop ? holder.field("name") : callee_of(holder.parent().parent()));
    return is_in_place && owner && (change.value.empty() || change.value == json) &&
           std::ranges::any_of(owners, [&](const Reference& known) { return known.is(*owner); });
  });
}

js::Nodes imports_from_related_package(const ExampleFile& file, const Move& move) {
  const std::string prefix = package_of(move.from.module) + "-";
  js::Nodes statements;
  for (const auto& [what, statement, is_reexport] : file.imports()) {
    if (what.name == move.from.name && what.module.starts_with(prefix)) statements.push_back(statement);
  }
  return statements;
}

js::Nodes possible_uses_of_entry(const ExampleFile& file, const EntryChange& change) {
  const auto is_spread = [](const Node& part) { return bare(part).kind() == "spread_element"; };
  const js::Nodes opaque_uses = nodes_where(file, [&](const Node& node) {
    const js::Nodes arguments = node.field("arguments").named_children();
    const bool is_given = change.argument && *change.argument < arguments.size();
    const Node holder = is_given                               ? arguments[*change.argument]
                        : change.argument || !js::is_jsx(node) ? Node()
                                                               : js::opening_of(node);
    const auto owner = holder ? file.reference_at(is_given ? callee_of(node) : holder.field("name")) : std::nullopt;
    return owner && owner->is(change.of) &&
           ((is_given && holder.kind() != "object") || std::ranges::any_of(holder.named_children(), is_spread));
  });
  return nodes_where(file, [&](const Node& node) {
    const bool is_assigned = is_member(node) && node.parent().field("left") == node;
    if (!opaque_uses.empty() && is_assigned && change.value.empty()) return member_name(node) == change.from.front();
    return !opaque_uses.empty() && node.parent().kind() == "object" && js::key_of(node) == change.from.front() &&
           (change.value.empty() || change.value == literal_json(js::value_of(node)));
  });
}

js::Nodes lines_with_all(const ExampleFile& file, const Strings& words, const Strings& new_names) {
  std::map<int, std::pair<Node, Strings>> lines;
  for (const auto& token : file.root().tokens()) {
    // A key and an exported name are kept on purpose, as in `{ old: fresh }` and `export { fresh as old }`.
    const Node parent = token.parent();
    const bool is_kept =
        (parent.kind() == "export_specifier" && parent.field("alias") == token) ||
        (parent.kind() == "pair" && parent.field("key") == token && has(new_names, parent.field("value").text()));
    if (is_kept) continue;
    auto& [first, on_line] = lines.try_emplace(token.line(), token, Strings()).first->second;
    on_line.push_back(js::string_value(token).value_or(std::string(token.text())));
  }
  js::Nodes found;
  for (const auto& [number, line] : lines) {
    if (std::ranges::all_of(words, [&, &on_line = line.second](const std::string& word) { return has(on_line, word); }))
      found.push_back(line.first);
  }
  return found;
}

js::Nodes uses_of_module(const ExampleFile& file, const ModuleRename& rename) {
  return nodes_where(file, [&](const Node& node) {
    const bool is_below = rename.subpaths && js::string_value(node).value_or("").starts_with(rename.from + "/");
    return names_module(file, node, rename.from) || (is_below && is_module_name(node));
  });
}

js::Nodes definitions_of_export(const ExampleFile& file, const Move& move) {
  const fs::path path = file.path();
  const auto is_module = [&](const std::string& written) {
    return is_same_module(file.path(), written, move.from.module);
  };
  if (!is_module("./" + path.stem().string()) && !is_module(".")) return {};
  js::Nodes found;
  for (const auto& statement : js::all_of_kind(file.root(), "export_statement")) {
    const Node declaration = statement.field("declaration");
    js::Nodes names = {declaration.field("name")};
    for (const auto& part : declaration.named_children()) names.push_back(part.field("name"));
    for (const auto& part : js::all_of_kind(statement, "export_specifier"))
      names.push_back(part.named_children().back());
    if (std::ranges::count(names, move.from.name, &Node::text) > 0) found.push_back(statement);
  }
  return found;
}

}  // namespace regreen::codemod
