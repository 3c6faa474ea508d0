#include "recipes/codemod/leftovers.h"

#include "base/regex.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/gaps.h"
#include "recipes/codemod/local_modules.h"
#include "recipes/codemod/mechanical.h"
#include "recipes/codemod/obsolete_uses.h"
#include "recipes/codemod/rules/codemod_text.h"
#include "recipes/codemod/rules/derivation.h"

namespace regreen::codemod {
namespace {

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

  for (const auto& move : changes.moves) old_modules_.insert(move.from.module);
  for (const auto& rename : changes.modules) old_modules_.insert(rename.from);
  for (const auto& change : changes.entries) old_modules_.insert(change.of.module);
  for (const auto& rewrite : changes.rewrites) {
    for (const auto& [hole, name] : rewrite.names) {
      if (has_word(rewrite.from, hole)) old_modules_.insert(name.module);
    }
  }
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
    const auto find = [rename](const ExampleFile& file) { return uses_of_module(file, rename); };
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
      obsolete_.push_back(
          {fmt::format("{} is still exported here, and its users are to import `{}`.", name, move.to.name),
           [move](const ExampleFile& file) {
             const bool is_kept_too = file.count(move.to.name) > 0 || move.from.module != move.to.module;
             return is_kept_too ? js::Nodes() : definitions_of_export(file, move);
           }});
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
  for (const auto& rename : changes.members) {
    if (!has_word(folder.example.text, word_of(rename.from))) groups.insert({word_of(rename.from)});
  }
  for (const auto line : lines_of(folder.example.text)) {
    Strings group;
    std::ranges::copy_if(words, std::back_inserter(group),
                         [&](const std::string& word) { return has_word(line, word); });
    if (!group.empty()) groups.insert(group);
  }
  for (const auto& group : groups) {
    obsolete_.push_back({fmt::format("`{}` is still there.", join(group, "` with `")),
                         [=](const ExampleFile& file) { return lines_with_all(file, group, new_names); }});
  }
}

bool Leftovers::may_concern(std::string_view text) const {
  return std::ranges::any_of(subjects_, [&](const std::string& word) { return has_word(text, word); });
}

Findings Leftovers::reported(const Strings& reports, const std::string& path) {
  static const Regex report_of_line(R"((?s)line (\d{1,9}): (.+))");
  Findings findings;
  for (const auto& report : reports) {
    int line = 0;
    if (std::string problem; report_of_line.matches(report, &line, &problem))
      findings.push_back({"leftover", fmt::format("The codemod says: {}.", problem), path, line});
  }
  return findings;
}

Findings Leftovers::find(const std::string& path, const std::string& text, const Strings& reports) const {
  std::map<int, std::string> lines;
  for (const auto& finding : reported(reports, path)) lines.emplace(finding.line, finding.message);
  const ExampleFile file(path, text);
  for (const auto& [message, find_in] : obsolete_) {
    for (const auto& node : find_in(file)) lines.emplace(node.line(), message);
  }
  Findings findings;
  for (const auto& [line, message] : lines) findings.push_back({"leftover", message, path, line});
  return findings;
}

}  // namespace regreen::codemod
