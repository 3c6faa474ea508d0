#include "recipes/codemod/leftovers.h"

#include "base/regex.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/gaps.h"
#include "recipes/codemod/mechanical.h"
#include "recipes/codemod/rules/codemod_text.h"
#include "recipes/codemod/rules/derivation.h"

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

// A module's name without what differs from file to file: the way up to a relative module, and `node:`.
std::string canonical(const std::string& module) {
  if (module.starts_with("node:")) return module.substr(module.find(':') + 1);
  return module.starts_with('.') ? "./" + module.substr(std::min(module.size(), module.find_first_not_of("./")))
                                 : module;
}

bool names_module(const Node& node, const std::string& module, bool with_subpaths = false) {
  if (node.kind() != "string") return false;
  const std::string written = canonical(js::string_value(node).value_or(""));
  return (written == canonical(module) || (with_subpaths && written.starts_with(module + "/"))) && is_module_name(node);
}

// The imports of an export, its uses as a member, and the statements that take it along without naming it.
js::Nodes uses_of_export(const ExampleFile& file, const Move& move) {
  const auto is_old = [&](const Reference& found) {
    return found.name == move.from.name && canonical(found.module) == canonical(move.from.module);
  };
  const auto mocks = [&](const std::string& module) {
    return nodes_where(file, [&](const Node& node) {
      return names_module(node, module) && js::call_taking(node) && !module_loaded_by(js::call_taking(node).node);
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

// A package whose name extends that of the old module, such as its paid edition, may pass the old export on.
js::Nodes imports_from_related_package(const ExampleFile& file, const Move& move) {
  const std::string prefix = package_of(move.from.module) + "-";
  js::Nodes statements;
  for (const auto& [what, statement, is_reexport] : file.imports()) {
    if (what.name == move.from.name && what.module.starts_with(prefix)) statements.push_back(statement);
  }
  return statements;
}

// The properties of that name in any object, if the owner gets an object that is not written in its place.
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

// The word that a file must have in order to refer to it.
std::string word_of(const Reference& reference) {
  if (reference.name == "default" || reference.name == "*")
    return reference.module.substr(reference.module.rfind('/') + 1);
  return split(replace_all(reference.name, "()", ""), '.').back();
}

}  // namespace

Leftovers::Leftovers(const Folder& folder) {
  Samples pairs = {folder.example};
  append(pairs, folder.fixtures);
  const Samples meant = without_mechanical_fixtures(pairs, folder.description);
  const Derivation likeliest = derive(meant, folder.description);
  // What the narrowest reading changes is old under any reading.
  std::set<std::string> wide_choices;
  for (const auto& choice : likeliest.choices) {
    if (choice.is_wide) wide_choices.insert(choice.wide);
  }
  Changes changes = derive(meant, folder.description, wide_choices).changes;
  changes.add(likeliest.changes);
  for (const auto& name : names_without_sample(folder.description, {})) subjects_.push_back(word_of({"", name}));

  Strings explained;
  add_imports(changes, explained);
  add_entries(changes, explained);
  add_words(folder, changes, explained);
  for (const auto& rename : changes.members) subjects_.push_back(word_of(rename.from));
  for (const auto& rewrite : changes.rewrites) {
    for (const auto& [hole, name] : rewrite.names) {
      if (has_word(rewrite.from, hole)) subjects_.push_back(word_of(name));
    }
  }
  for (const auto& pair : pairs) {
    const ExampleFile output("output" + pair.extension, *pair.expected);
    std::erase_if(obsolete_, [&](const Obsolete& obsolete) { return !obsolete.find(output).empty(); });
  }
}

void Leftovers::add_imports(const Changes& changes, Strings& explained) {
  for (const auto& rename : changes.modules) {
    const auto find = [rename](const ExampleFile& file) {
      return nodes_where(file, [&](const Node& node) { return names_module(node, rename.from, rename.subpaths); });
    };
    obsolete_.push_back({fmt::format("The module `{}` is still used.", rename.from), find});
    subjects_.push_back(word_of({rename.from, "*"}));
  }
  for (const auto& move : changes.moves) {
    subjects_.push_back(word_of(move.from));
    if (move.from.module.empty() || move.from.is(move.to)) continue;
    const std::string name = move.from.name == "default" ? "The default export" : "`" + move.from.name + "`";
    obsolete_.push_back({fmt::format("{} of `{}` is still used.", name, move.from.module),
                         [move](const ExampleFile& file) { return uses_of_export(file, move); }});
    if (move.from.name != move.to.name && move.from.name != "default") {
      obsolete_.push_back({fmt::format("{} may be that of `{}`.", name, move.from.module),
                           [move](const ExampleFile& file) { return imports_from_related_package(file, move); }});
    }
    subjects_.push_back(word_of({move.from.module, "*"}));
    append(explained, {move.from.name, move.from.local, move.from.module});
  }
}

void Leftovers::add_entries(const Changes& changes, Strings& explained) {
  for (const auto& change : changes.entries) {
    subjects_.push_back(word_of(change.of));
    append(explained, change.from);
    if (change.value.starts_with('"')) explained.push_back(change.value.substr(1, change.value.size() - 2));
    if (change.from.size() != 1) continue;
    std::vector<Reference> owners = {change.of};
    for (const auto& move : changes.moves) {
      if (move.from.is(change.of)) owners.push_back(move.to);
    }
    obsolete_.push_back({fmt::format("`{}` still gets `{}{}`.", word_of(change.of), change.from.front(),
                                     change.value.empty() ? "" : " = " + change.value),
                         [change, owners](const ExampleFile& file) { return uses_of_entry(file, change, owners); }});
    obsolete_.push_back({fmt::format("This `{}` may be given to `{}`.", change.from.front(), word_of(change.of)),
                         [change](const ExampleFile& file) { return possible_uses_of_entry(file, change); }});
  }
}

// For the rest, a line is a leftover if it has words that the example removes and that the codemod looks for by name.
void Leftovers::add_words(const Folder& folder, const Changes& changes, const Strings& explained) {
  const std::string whole = folder.codemod.value_or("");
  const std::string codemod = whole.substr(0, whole.find(trim(kHelpersHeading)));
  Strings words = ChangeKeywords(folder.example).words();
  std::erase_if(words, [&](const std::string& word) {
    const auto output_has_word = [&](const Sample& sample) { return has_word(*sample.expected, word); };
    const auto renames_word = [&](const MemberRename& rename) { return word_of(rename.from) == word; };
    const bool is_named = contains(codemod, js::quoted(word, '"')) || contains(codemod, js::quoted(word, '\'')) ||
                          std::ranges::any_of(changes.members, renames_word);
    return !is_named || has(explained, word) || output_has_word(folder.example) ||
           std::ranges::any_of(folder.fixtures, output_has_word);
  });
  // Words on the same line of the example, as in console.log, are a leftover only together.
  Strings new_names;
  for (const auto& move : changes.moves) new_names.push_back(move.to.name);
  std::set<Strings> groups;
  for (const auto line : lines_of(folder.example.text)) {
    Strings group;
    std::ranges::copy_if(words, std::back_inserter(group),
                         [&](const std::string& word) { return has_word(line, word); });
    if (group.empty() || !groups.insert(group).second) continue;
    obsolete_.push_back({fmt::format("`{}` is still there.", join(group, "` with `")),
                         [=](const ExampleFile& file) { return lines_with_all(file, group, new_names); }});
  }
}

bool Leftovers::may_concern(std::string_view text) const {
  return std::ranges::any_of(subjects_, [&](const std::string& word) { return has_word(text, word); });
}

Findings Leftovers::among(const Strings& reports, const std::string& path) {
  static const Regex report_of_line(R"((?s)line (\d{1,9}): (.+))");
  Findings findings;
  for (const auto& report : reports) {
    int line = 0;
    if (std::string problem; report_of_line.matches(report, &line, &problem))
      findings.push_back({"leftover", fmt::format("The codemod says: {}.", problem), path, line});
  }
  return findings;
}

Findings Leftovers::in(const std::string& path, const std::string& text, const Strings& reports) const {
  std::map<int, std::string> lines;
  for (const auto& finding : among(reports, path)) lines.emplace(finding.line, finding.message);
  const ExampleFile file(path, text);
  for (const auto& [message, find] : obsolete_) {
    for (const auto& node : find(file)) lines.emplace(node.line(), message);
  }
  Findings findings;
  for (const auto& [line, message] : lines) findings.push_back({"leftover", message, path, line});
  return findings;
}

}  // namespace regreen::codemod
