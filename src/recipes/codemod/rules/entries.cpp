#include "recipes/codemod/rules/comparison.h"

namespace regreen::codemod {
namespace {

// A prop of an element or a property of an object, with the keys that lead to it.
struct Entry {
  Strings path;
  Node node;
  Node value;  // null for a prop without a value

  std::string json() const { return value ? literal_json(value) : "true"; }
  bool has_value_of(const Entry& other) const {
    return value && other.value ? is_same_code(value, other.value) : json() == other.json();
  }
};

// Spreads and computed keys go to `others`.
std::vector<Entry> entries_in(const Node& holder, const Strings& above, js::Nodes& others) {
  std::vector<Entry> entries;
  for (const auto& child : holder.named_children()) {
    if (child == holder.field("name") || child == holder.field("type_arguments")) continue;
    Entry entry{above, child};
    const js::Nodes parts = child.named_children();
    if (child.kind() == "jsx_attribute") {
      entry.path.emplace_back(parts.front().text());
      entry.value = parts.size() > 1 ? bare(parts.back()) : Node();
    } else if (child.kind() == "method_definition") {
      entry.path.emplace_back(child.field("name").text());
      entry.value = child.field("body");
    } else {
      entry.path.push_back(js::key_of(child));
      entry.value = bare(js::value_of(child));
    }
    entry.path.back().empty() ? others.push_back(child) : entries.push_back(std::move(entry));
  }
  return entries;
}

// What differs between two objects, at any depth.
struct EntryDifferences {
  std::vector<std::pair<Entry, Entry>> common;  // with one path
  std::vector<Entry> lost, gained;
  js::Nodes old_others, new_others;

  void collect(const Node& from, const Node& to, const Strings& above) {
    const std::vector<Entry> old_entries = entries_in(from, above, old_others);
    const std::vector<Entry> new_entries = entries_in(to, above, new_others);
    for (const auto& entry : old_entries) {
      const auto same = std::ranges::find(new_entries, entry.path, &Entry::path);
      const bool is_object = same != new_entries.end() && same->value.kind() == "object";
      if (is_object && entry.value.kind() == "object") {
        collect(entry.value, same->value, entry.path);
      } else if (same != new_entries.end() && !is_object) {
        common.emplace_back(entry, *same);
      } else {
        lost.push_back(entry);
        if (is_object) gained.push_back(*same);
      }
    }
    for (const auto& entry : new_entries) {
      if (std::ranges::count(old_entries, entry.path, &Entry::path) == 0) gained.push_back(entry);
    }
  }

  // Takes out the lost and gained entries that belong together.
  template <class Test>
  std::vector<std::pair<Entry, Entry>> take_pairs(const Test& belong_together) {
    std::vector<std::pair<Entry, Entry>> pairs;
    std::erase_if(lost, [&](const Entry& entry) {
      const auto partner =
          std::ranges::find_if(gained, [&](const Entry& other) { return belong_together(entry, other); });
      if (partner == gained.end()) return false;
      pairs.emplace_back(entry, *partner);
      gained.erase(partner);
      return true;
    });
    return pairs;
  }

  // Replaces each lost and gained object by its entries. Says whether there was any.
  bool open_objects() {
    const auto open = [](std::vector<Entry>& entries, js::Nodes& others) {
      bool has_opened = false;
      for (const auto& entry : std::exchange(entries, {})) {
        const bool is_object = entry.value.kind() == "object";
        append(entries, is_object ? entries_in(entry.value, entry.path, others) : std::vector{entry});
        has_opened |= is_object;
      }
      return has_opened;
    };
    // With nothing gained, a lost object is removed whole.
    return open(gained, new_others) || (!gained.empty() && open(lost, old_others));
  }
};

}  // namespace

Comparison::Explained Comparison::compare_entries(const Node& from, const Node& to, const EntryChange& place) {
  EntryDifferences differences;
  differences.collect(from, to, {});
  std::vector<std::pair<Entry, Entry>> pairs = differences.common;
  do {
    append(pairs, differences.take_pairs([](const Entry& a, const Entry& b) {
      return a.has_value_of(b) && lowercase(a.path.back()) == lowercase(b.path.back());
    }));
    append(pairs, differences.take_pairs([](const Entry& a, const Entry& b) { return a.has_value_of(b); }));
    append(pairs, differences.take_pairs([&](const Entry& a, const Entry& b) {
      const bool is_compound = js::is_jsx(a.value) || js::is_function(a.value) || a.value.kind() == "statement_block";
      return is_compound && a.value.kind() == b.value.kind();
    }));
  } while (differences.open_objects());
  append(pairs,
         differences.take_pairs([](const Entry& a, const Entry& b) { return !a.json().empty() && !b.json().empty(); }));
  append(pairs,
         differences.take_pairs([](const Entry& a, const Entry& b) { return a.value.kind() == b.value.kind(); }));

  Explained changes = compare_all(differences.old_others, differences.new_others);
  if (!changes) return std::nullopt;
  const auto add = [&](const Strings& old_path, const Strings& new_path, const std::string& json) -> EntryChange& {
    return changes->entries.emplace_back(EntryChange{place.of, place.argument, old_path, new_path, "", "", json});
  };
  for (const auto& [was, now] : pairs) {
    const bool are_literals = !was.json().empty() && !now.json().empty();
    const bool is_variable = is_variable_name(was.value) && is_variable_name(now.value);
    const Explained of_value = are_literals  ? Changes()
                               : is_variable ? compare_references(was.value, now.value)
                                             : compare(was.value, now.value);
    if (!of_value) return std::nullopt;
    changes->add(*of_value);
    // An entry that stays is recorded too, since it shows that a change to the same key depends on the value.
    EntryChange& change = add(was.path, now.path, was.json());
    if (are_literals && was.json() != now.json())
      std::tie(change.value, change.new_value) = std::pair(was.json(), now.json());
  }
  for (const auto& entry : differences.lost) add(entry.path, {}, entry.json());
  for (const auto& entry : differences.gained) {
    if (entry.json().empty()) return std::nullopt;
    add({}, entry.path, "").new_value = entry.json();
  }
  return changes;
}

}  // namespace regreen::codemod
