#include "recipes/codemod/rules/derivation.h"

#include <fmt/core.h>

#include "recipes/codemod/rules/comparison.h"

namespace regreen::codemod {
namespace {

// Keeps the first of the items that `merge` finds to be about the same thing.
template <class Item, class Merge>
void merge_items(std::vector<Item>& items, const Merge& merge) {
  for (Item& item : std::exchange(items, {})) {
    if (std::ranges::none_of(items, [&](Item& known) { return merge(known, item); })) items.push_back(std::move(item));
  }
}

// Where one key has two fates, its value decides between them.
void narrow_entries(std::vector<EntryChange>& entries) {
  const std::vector<EntryChange> all = entries;
  for (auto& entry : entries) {
    const auto has_other_fate = [&](const EntryChange& other) {
      return other.is_about_the_same(entry) && other.to != entry.to && other.value.empty();
    };
    if (!entry.from.empty() && entry.value.empty() && std::ranges::any_of(all, has_other_fate))
      entry.value = entry.value_in_example;
  }
  std::erase_if(entries, [](const EntryChange& entry) { return entry.changes_nothing(); });
  for (auto& entry : entries) entry.value_in_example.clear();
  merge_items(entries, std::equal_to<>());
  // A change for one value goes before the change for all others, and an addition last.
  std::ranges::stable_sort(entries, {}, [](const EntryChange& e) {
    return e.from.empty() ? 2 : e.value.empty() ? 1 : 0;
  });
}

// A pattern with its holes numbered, so that their names make no difference.
std::string numbered(const Rewrite& rewrite) {
  const Source source("pattern.js", fmt::format("[{}, {}]", rewrite.from, rewrite.to));
  Strings holes;
  return source.root().rewritten([&](const Node& node) -> std::optional<std::string> {
    const std::string hole(node.text());
    if (!is_variable_name(node) || !hole.starts_with('$')) return std::nullopt;
    if (!has(holes, hole)) holes.push_back(hole);
    const auto name = rewrite.names.find(hole);
    if (name != rewrite.names.end()) return name->second.module + name->second.name;
    return std::to_string(std::ranges::find(holes, hole) - holes.begin());
  });
}

void merge(Changes& changes) {
  narrow_entries(changes.entries);
  merge_items(changes.rewrites,
              [](const Rewrite& known, const Rewrite& item) { return numbered(known) == numbered(item); });
  merge_items(changes.members, [](MemberRename& known, const MemberRename& item) {
    if (known.from != item.from) return false;
    known.renames_definitions |= item.renames_definitions;
    known.renames_variables |= item.renames_variables;
    return true;
  });
  std::erase_if(changes.moves, [](const Move& move) { return move.from == move.to; });
  merge_items(changes.moves, [](Move& known, const Move& item) {
    if (!known.from.is(item.from)) return false;
    if (known.to.is(item.to) && known.to.local.empty()) known.to.local = item.to.local;
    known.renames_reexports |= item.renames_reexports;
    return true;
  });
  merge_items(changes.modules,
              [](const ModuleRename& known, const ModuleRename& item) { return known.from == item.from; });
}

// A path that the new code imports and the old did not, whose spelling depends on the importing file's folder.
std::string relative_target_in(const Changes& changes) {
  std::vector<std::pair<std::string, std::string>> modules;
  for (const auto& move : changes.moves) modules.emplace_back(move.from.module, move.to.module);
  for (const auto& rename : changes.modules) modules.emplace_back(rename.from, rename.to);
  for (const auto& rewrite : changes.rewrites) {
    for (const auto& [hole, name] : rewrite.names) {
      if (!has_word(rewrite.from, hole)) modules.emplace_back("", name.module);
    }
  }
  const auto place_of = [](const std::string& module) { return module.substr(0, module.find_first_not_of("./")); };
  for (const auto& [from, to] : modules) {
    if (to.starts_with('.') && place_of(from) != place_of(to)) return to;
  }
  return "";
}

}  // namespace

Derivation derive(const Samples& samples, const std::string& description, const std::set<std::string>& reversed) {
  Derivation derivation;
  Reading reading(description, reversed);
  for (const auto& sample : samples) {
    if (!sample.expected) continue;
    const ExampleFile before("input" + sample.extension, sample.text),
        after("output" + sample.extension, *sample.expected);
    Comparison comparison(before, after, reading);
    derivation.changes.add(comparison.changes());
    if (sample.origin == Origin::example && !comparison.unexplained().empty())
      derivation.obstacle =
          fmt::format("no rule covers the change at line {}", comparison.unexplained().front().line());
  }
  merge(derivation.changes);
  derivation.choices = reading.choices();
  if (const std::string path = relative_target_in(derivation.changes); !path.empty()) {
    derivation.obstacle = fmt::format("the path to `{}` depends on where each file is", path);
    derivation.changes = {};
  }
  if (derivation.changes.empty() && derivation.obstacle.empty()) derivation.obstacle = "no rule covers its change";
  return derivation;
}

}  // namespace regreen::codemod
