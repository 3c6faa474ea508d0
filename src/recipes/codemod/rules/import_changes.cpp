#include "recipes/codemod/rules/import_changes.h"

#include <fmt/core.h>

namespace regreen::codemod {
namespace {

std::vector<const Imported*> missing_from(const ExampleFile& file, const ExampleFile& other) {
  std::vector<const Imported*> missing;
  for (const auto& imported : file.imports()) {
    const auto is_same = [&](const Imported& known) {
      return known.what == imported.what && known.is_reexport == imported.is_reexport;
    };
    if (std::ranges::none_of(other.imports(), is_same)) missing.push_back(&imported);
  }
  return missing;
}

bool is_used(const ExampleFile& file, const Imported& imported) {
  const js::Binding* binding = file.bindings().visible(imported.what.local, file.root());
  return !imported.is_reexport && binding != nullptr && !binding->reads.empty();
}

bool has_no_name(const Reference& reference) { return reference.name == "default" || reference.name == "*"; }

}  // namespace

ImportChanges::ImportChanges(const ExampleFile& before, const ExampleFile& after)
    : before_(before), after_(after), lost_(missing_from(before, after)), gained_(missing_from(after, before)) {
  pair_if([](const Reference& a, const Reference& b) { return a.local == b.local && a.name == b.name; });
  pair_if([](const Reference& a, const Reference& b) { return a.local == b.local; });
  pair_if([](const Reference& a, const Reference& b) { return a.name == b.name && !has_no_name(a); });
}

void ImportChanges::pair_if(const std::function<bool(const Reference&, const Reference&)>& belong_together) {
  for (const Imported* from : std::vector(lost_)) {
    const auto to = std::ranges::find_if(gained_, [&](const Imported* gained) {
      return gained->is_reexport == from->is_reexport && belong_together(from->what, gained->what);
    });
    if (to == gained_.end()) continue;
    moves_.push_back(move_between(*from, **to));
    gained_.erase(to);
    std::erase(lost_, from);
  }
}

bool ImportChanges::is_lost(const Imported* imported) const { return std::ranges::count(lost_, imported) > 0; }

Reference ImportChanges::moved(const Reference& reference) const {
  const std::string first = reference.name.substr(0, reference.name.find_first_of(".("));
  for (const auto& [from, to, reexports, declarations] : moves_) {
    if (from.module == reference.module && from.name == first)
      return {to.module, (to.name == "*" ? "default" : to.name) + reference.name.substr(first.size())};
  }
  return reference;
}

Reference ImportChanges::imported_as(const Imported& imported, const std::string& old_module) const {
  Reference reference = imported.what;
  if (reference.local == reference.name) reference.local.clear();
  const auto& all = after_.imports();
  const auto old = std::ranges::find(all, old_module, [](const Imported& other) { return other.what.module; });
  const auto is_old_module = [&](const Imported& other) { return other.what.module == reference.module; };
  if (std::ranges::any_of(before_.imports(), is_old_module)) return reference;
  if (old != all.end() && imported.statement.span().begin < old->statement.span().begin) reference.place = "before";
  const bool has_others = std::ranges::any_of(before_.imports(), [&](const Imported& other) {
    return other.statement == before_.imports().front().statement && other.what.module != old_module;
  });
  if (has_others && imported.statement == all.front().statement) reference.place = "top";
  return reference;
}

Move ImportChanges::move_between(const Imported& from, const Imported& to) const {
  Move move{from.what, imported_as(to, from.what.module)};
  const bool keeps_local = from.what.local == to.what.local;
  move.renames_reexports = from.is_reexport && !keeps_local;
  // A name that the file chose says nothing about what other files call the export.
  const bool is_own_name = keeps_local && (from.what.local != from.what.name || from.is_reexport);
  if (is_own_name) move.to.local = has_no_name(to.what) && !has_no_name(from.what) ? from.what.name : "";
  if (is_own_name || from.what.local == from.what.name) move.from.local.clear();
  return move;
}

// No code shows what became of an import that nothing uses, so such imports are paired in their order.
std::vector<Move> ImportChanges::moves_of_unused(const Changes& changes) const {
  std::vector<const Imported*> lost = lost_, gained = gained_;
  const auto is_explained = [&](const Imported* imported, Reference Move::* side) {
    return std::ranges::any_of(changes.moves, [&](const Move& move) { return (move.*side).is(imported->what); });
  };
  std::erase_if(lost, [&](const Imported* item) { return is_used(before_, *item) || is_explained(item, &Move::from); });
  std::erase_if(gained, [&](const Imported* item) { return is_used(after_, *item) || is_explained(item, &Move::to); });
  std::vector<Move> moves;
  for (std::size_t i = 0; lost.size() == gained.size() && i < lost.size(); ++i)
    moves.push_back(move_between(*lost[i], *gained[i]));
  return moves;
}

void ImportChanges::add_to(Changes& changes, Reading& reading) const {
  changes.moves.insert(changes.moves.begin(), moves_.begin(), moves_.end());
  append(changes.moves, moves_of_unused(changes));
  std::set<std::string> modules;
  for (const auto& move : changes.moves) modules.insert(move.from.module);
  modules.erase("");
  for (const auto& module : modules) generalize(module, changes, reading);
  changes.keeps_imports_apart = std::ranges::any_of(missing_from(after_, before_), [&](const Imported* added) {
    return std::ranges::any_of(after_.imports(), [&](const Imported& other) {
      return other.what.module == added->what.module && other.is_reexport == added->is_reexport &&
             other.statement != added->statement && !has_no_name(other.what) && !has_no_name(added->what) &&
             other.statement.text().starts_with("import type") == added->statement.text().starts_with("import type");
    });
  });
  changes.keeps_unused_imports = std::ranges::any_of(after_.imports(), [&](const Imported& kept) {
    const auto was_used = [&](const Imported& old) { return old.what == kept.what && is_used(before_, old); };
    return !is_used(after_, kept) && std::ranges::any_of(before_.imports(), was_used);
  });
}

void ImportChanges::generalize(const std::string& module, Changes& changes, Reading& reading) const {
  std::set<std::string> targets;
  Strings names;
  bool moves_whole = std::ranges::count(changes.modules, module, &ModuleRename::from) > 0;
  for (const auto& move : changes.moves) {
    if (move.from.module != module) continue;
    if (has_no_name(move.from) != has_no_name(move.to)) return;
    targets.insert(move.to.module);
    moves_whole |= move.from.name == "*";
    if (!has_no_name(move.from)) names.push_back(move.from.name);
  }
  const auto is_from_module = [&](const Imported& imported) { return imported.what.module == module; };
  if (targets.size() != 1 || targets.contains(module)) return;
  if (!moves_whole && std::ranges::any_of(after_.imports(), is_from_module)) return;

  const std::string& target = *targets.begin();
  const auto is_mentioned = [&](const std::string& name) { return reading.mentions(name); };
  const std::string shown = names.empty() ? "the default export" : "`" + join(names, "`, `") + "`";
  // A module below the old one, or one that the file had already, seldom takes all of the old module's exports.
  const bool is_part = target.starts_with(module + "/") && !names.empty();
  const bool guess = std::ranges::none_of(names, is_mentioned) && !is_part;
  if (!moves_whole &&
      !reading.takes_wide({.wide = fmt::format("every export of `{}` moves to `{}`", module, target),
                           .narrow = fmt::format("of the exports of `{}`, only {} moves", module, shown),
                           .input = fmt::format("import {{ other }} from {};\n\nother();\n", js::quoted(module, '"')),
                           .is_wide = guess}))
    return;
  changes.modules.push_back(module_rename(module, target, reading));
  // The moves of a subpath's names stay, for the files that import them from the package's root.
  if (changes.modules.back().from != package_of(module) && !package_of(module).empty()) return;
  std::erase_if(changes.moves, [&](const Move& move) {
    return move.from.module == module && move.from.name == move.to.name && move.from.local == move.to.local;
  });
}

ModuleRename module_rename(const std::string& from, const std::string& to, Reading& reading) {
  const std::string old_package = package_of(from), new_package = package_of(to);
  if (old_package.empty() || old_package == new_package) return {from, to};
  const std::string path = from.substr(old_package.size());
  if (path.empty()) return {from, to, to == new_package};
  if (!to.ends_with(path)) return {from, to};
  const std::string prefix = to.substr(0, to.size() - path.size());
  const bool is_wide = reading.takes_wide(
      {.wide = fmt::format("every module of `{}` moves to `{}`", old_package, prefix),
       .narrow = fmt::format("of the modules of `{}`, only those in the example move", old_package),
       .input = fmt::format("import other from {};\n\nother();\n", js::quoted(old_package + "/other", '"')),
       .is_wide = reading.mentions(old_package) && !reading.mentions(path.substr(path.rfind('/') + 1))});
  return is_wide ? ModuleRename{old_package, prefix, true} : ModuleRename{from, to};
}

}  // namespace regreen::codemod
