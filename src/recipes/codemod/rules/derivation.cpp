#include "recipes/codemod/rules/derivation.h"

#include <fmt/core.h>

#include "recipes/codemod/rules/analogies.h"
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
  // A rewrite of `a.b.c` goes before that of `a.b`, which would take its object away.
  std::ranges::stable_sort(changes.rewrites, std::greater<>(), [](const Rewrite& rewrite) {
    const auto anchor = rewrite.names.find(rewrite.from.substr(0, rewrite.from.find_first_of(".(")));
    return anchor != rewrite.names.end() ? std::ranges::count(anchor->second.name, '.') : 0;
  });
  merge_items(changes.members, [](MemberRename& known, const MemberRename& item) {
    if (known.from != item.from) return false;
    known.renames_definitions |= item.renames_definitions;
    known.renames_variables |= item.renames_variables;
    return true;
  });
  std::erase_if(changes.moves, [](const Move& move) { return move.from == move.to; });
  merge_items(changes.moves, [](Move& known, const Move& item) {
    if (!known.from.is(item.from)) return false;
    // The example may first show a name that its file chose, and only then the usual name.
    if (known.to.is(item.to) && known.from.local.empty() && known.to.local.empty())
      std::tie(known.from.local, known.to.local) = std::tie(item.from.local, item.to.local);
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
  const auto learn_from = [&](const Sample& pair) {
    const ExampleFile before("input" + pair.extension, pair.text), after("output" + pair.extension, *pair.expected);
    Comparison comparison(before, after, reading);
    derivation.changes.add(comparison.changes());
    return comparison.unexplained().empty() ? 0 : comparison.unexplained().front().line();
  };
  const Sample& example = samples.front();
  if (const int line = learn_from(example))
    derivation.obstacle = fmt::format("no rule covers the change at line {}", line);
  Changes of_example = derivation.changes;
  merge(of_example);
  for (const auto& sample : samples) {
    if (&sample != &example && sample.expected) learn_from(sample);
  }
  const std::vector<Analogy> analogies = analogies_in(description, example, of_example);
  Strings names;
  for (const auto& [name, new_name, pair, input] : analogies)
    names.push_back(name == new_name ? fmt::format("`{}`", name) : fmt::format("`{}` to `{}`", name, new_name));
  if (!analogies.empty() &&
      reading.takes_wide({.wide = "the description's other names change as the example's do: " + join(names, ", "),
                          .narrow = "only the example's names change",
                          .input = analogies.front().input,
                          .is_wide = true})) {
    for (const auto& analogy : analogies) learn_from(analogy.pair);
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
